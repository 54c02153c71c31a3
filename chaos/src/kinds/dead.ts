import { ChaosJob, type Kind, PlannedError } from "./kind.ts";

const ATTEMPTS = 3;

class DeadJob extends ChaosJob {
  static jobName = "chaos.dead";
  static {
    this.retryOn(PlannedError, { wait: "100ms", attempts: ATTEMPTS });
  }

  protected override work() {
    throw new PlannedError();
  }
}

export const dead: Kind = {
  name: "dead",
  job: DeadJob,
  share: 1000,
  ending: { dead: "PlannedError" },
  *check(stories, { deadJobs }) {
    for (const { ticket, runs } of stories) {
      const errors = deadJobs.get(ticket.seq)?.errors;
      if (errors?.at(-1) !== "PlannedError") continue;
      const attempts = new Set(runs.flatMap((run) => (run.outcome === "failed" ? run.execution : []))).size;
      if (attempts === ATTEMPTS && errors.length === ATTEMPTS) continue;
      yield `Job ${ticket.seq} is dead after ${attempts} attempts, with ${errors.length} errors. It had ${ATTEMPTS}.`;
    }
  },
};
