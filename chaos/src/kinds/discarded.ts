import { ChaosJob, type Kind, PlannedError } from "./kind.ts";

class DiscardedJob extends ChaosJob {
  static jobName = "chaos.discarded";
  static {
    this.discardOn(PlannedError);
  }

  protected override work() {
    throw new PlannedError();
  }
}

export const discarded: Kind = {
  name: "discarded",
  job: DiscardedJob,
  share: 2000,
  ending: "discarded",
  *check(stories) {
    for (const { ticket, runs } of stories) {
      if (runs.some(({ execution }) => execution > 1)) yield `Job ${ticket.seq} was retried, not discarded.`;
    }
  },
};
