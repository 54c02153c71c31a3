// The application behind the dashboard's scenario.
import { setTimeout as sleep } from "node:timers/promises";
import { batch, configure, Job, performAllLater, workflow } from "@jobwright/core";
import { serveDashboard } from "@jobwright/dashboard";

const QUEUES = 10;
const SHARES = { dead: 0.1, retrying: 0.05, blocked: 0.15, scheduled: 0.2, ready: 0.5 };
const NOTE = "x".repeat(100);

class PlainJob extends Job {
  static jobName = "plain";
  perform() {}
}

const failing = (jobName, options) =>
  class extends Job {
    static jobName = jobName;
    static {
      this.retryOn(Error, options);
    }
    perform({ n }) {
      throw new Error(`${["Card", "Address", "Account"][n % 3]} ${n} was refused.`);
    }
  };
const DyingJob = failing("dying", { attempts: 1 });
const RetryingJob = failing("retrying", { wait: "1d", attempts: 2 });

class LimitedJob extends PlainJob {
  static jobName = "limited";
  static {
    this.limitsRate({ key: () => "all", to: 1, per: "1h" });
  }
}

function* many(count, job, options) {
  const queues = Array.from({ length: QUEUES }, (_, n) => job.set({ queue: `queue-${n}`, ...options }));
  for (let n = 0; n < count; n++) yield queues[n % QUEUES].build({ n, note: NOTE });
}

export async function open({ url, namespace }) {
  const quiet = { debug() {}, info() {}, warn() {}, error() {} };
  const app = configure({ url, namespace, logger: quiet, jobs: [PlainJob, DyingJob, RetryingJob, LimitedJob] });
  let server;

  async function fillEveryState({ jobs }) {
    const [dead, retrying, blocked, scheduled, ready] = Object.values(SHARES).map((share) => Math.round(jobs * share));
    await performAllLater(many(dead, DyingJob));
    await performAllLater(many(retrying, RetryingJob));
    await performAllLater(many(blocked, LimitedJob));
    const worker = await app.work({ concurrency: 200 });
    const isSettled = ({ totals }) => totals.dead === dead && totals.ready + totals.running === 0;
    while (!isSettled(await app.stats())) await sleep(1000);
    await worker.stop();
    await performAllLater(many(scheduled, PlainJob, { wait: "12h" }));
    await performAllLater(many(ready, PlainJob));

    for (let n = 0; n < 60; n++) await batch({}, many(10, PlainJob));
    const nodeOf = (job, n) => [`n${n}`, { job, after: n === 0 ? [] : [`n${Math.floor((n - 1) / 3)}`] }];
    const flow = await workflow(Object.fromEntries([...many(500, PlainJob)].map(nodeOf)));
    for (let n = 0; n < 100; n++)
      await app.recurring.add(`task-${n}`, { schedule: "0 0 1 1 *", job: PlainJob.build() });

    const [job] = (await app.jobs.list({ state: "dead", limit: 1 })).jobs;
    const { latencyMs: _, ...counts } = (await app.stats()).totals;
    const lists = [...Object.keys(SHARES), "running", "finished"].map((state) => [state, `jobs?state=${state}`]);
    const plain = ["overview", "queues", "workers", "recurring", "batches", "metrics", "stats", "stats/queues"];
    return {
      jobs: Object.values(counts).reduce((sum, count) => sum + count),
      pages: {
        ...Object.fromEntries([...plain.map((page) => [page, page]), ...lists]),
        "one queue": "jobs?state=ready&queue=queue-7",
        "one error": `jobs?${new URLSearchParams({ state: "dead", errorGroup: job.errorGroup })}`,
        "an absent class": "jobs?jobName=absent",
        "a batch's jobs": `jobs?batchId=${flow.id}`,
        job: `job?id=${job.id}`,
        workflow: `batch?id=${flow.id}`,
        confirmation: "confirm?do=bulk.delete&state=dead",
      },
    };
  }

  /** A new server has nothing cached. */
  async function serveAfresh() {
    await server?.close();
    server = await serveDashboard(app, { port: 0, credentials: "" });
    return server.url;
  }

  return { actions: { fillEveryState, serveAfresh } };
}
