import type { Ticket } from "../ledger/entries.ts";
import { ChaosJob, type Kind, PlannedError } from "./kind.ts";

const ATTEMPTS = 3;
type Drawn = { failures: number };

/** One that fails twice needs every attempt, so it dies if a fault takes one. */
class RetriedJob extends ChaosJob {
  static jobName = "chaos.retried";
  static {
    this.retryOn(PlannedError, { wait: "100ms", attempts: ATTEMPTS });
  }

  protected override work({ failures }: Ticket<Drawn>) {
    if (this.executions <= failures) throw new PlannedError();
  }
}

export const retried: Kind<Drawn> = {
  name: "retried",
  job: RetriedJob,
  share: 5000,
  ending: "succeeded",
  draw: (random) => ({ failures: random.between(1, ATTEMPTS - 1) }),
};
