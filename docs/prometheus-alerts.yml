# Example alerts for the metrics in monitoring.md. Set the thresholds to suit your queues.
#
# Every endpoint reports the whole app, so each rule takes `max` over endpoints before anything else. If one Prometheus
# scrapes several apps or environments, add the label that tells them apart to every `by` and `on`.
groups:
  - name: jobwright
    rules:
      - alert: JobwrightMetricsMissing
        expr: absent(jobwright_up)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No process serves Jobwright's metrics, so no other alert can fire.

      - alert: JobwrightBackendDown
        expr: max(jobwright_up) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No process can read the job backend.

      - alert: JobwrightQueueLate
        expr: max by (queue) (jobwright_queue_latency_seconds) > 300 unless max by (queue) (jobwright_queue_paused) == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "A job in {{ $labels.queue }} has waited for {{ $value | humanizeDuration }}."

      - alert: JobwrightQueueWithoutWorker
        expr: |
          max by (queue) (jobwright_queue_jobs{state="ready"}) > 0
            and max by (queue) (jobwright_queue_workers) == 0
            unless max by (queue) (jobwright_queue_paused) == 1
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.queue }} has {{ $value }} ready jobs, and no worker takes them."

      - alert: JobwrightQueueLeftPaused
        expr: max by (queue) (jobwright_queue_paused) == 1
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.queue }} has been paused for an hour."

      - alert: JobwrightDeadJobs
        # It counts stored jobs, so it also sees those that died without a run, and ends when they are retried or deleted.
        expr: max by (queue) (jobwright_queue_jobs{state="dead"}) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.queue }} has {{ $value }} dead jobs."

      - alert: JobwrightManyRetries
        expr: sum(max by (queue) (jobwright_queue_retrying_jobs)) > 500
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "At least {{ $value }} jobs are waiting for a retry."

      - alert: JobwrightClassFailing
        expr: |
          sum by (job_name) (max by (job_name, outcome) (rate(jobwright_runs_total{outcome=~"retried|dead"}[10m])))
            / sum by (job_name) (max by (job_name, outcome) (rate(jobwright_runs_total[10m])))
            > 0.25
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of the runs of {{ $labels.job_name }} fail."

      - alert: JobwrightClassSlow
        expr: histogram_quantile(0.95, max by (job_name, le) (rate(jobwright_run_duration_seconds_bucket[10m]))) > 250
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "One in twenty runs of {{ $labels.job_name }} takes over {{ $value | humanizeDuration }}."

      - alert: JobwrightJobStuck
        expr: max by (job_name) (jobwright_longest_running_job_seconds) > 3600
        labels: { severity: warning }
        annotations:
          summary: "A job of {{ $labels.job_name }} has run for {{ $value | humanizeDuration }}."

      - alert: JobwrightPoolHeld
        expr: max by (pool, job_name) (jobwright_pool_held_workers) and on (pool) max by (pool) (jobwright_pool_held) == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Long-running jobs, among them {{ $labels.job_name }}, hold every slot of the pool {{ $labels.pool }}."
