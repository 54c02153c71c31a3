import { setTimeout as sleep } from "node:timers/promises";
import type { Ticket } from "../ledger/entries.ts";
import { ChaosJob, type Kind } from "./kind.ts";

type Drawn = { ms: number; heedsSignal: boolean };

/** Some outlast a deploy's `shutdownTimeout`. */
class SlowJob extends ChaosJob {
  static jobName = "chaos.slow";

  protected override work({ ms, heedsSignal }: Ticket<Drawn>) {
    return sleep(ms, undefined, heedsSignal ? { signal: this.signal } : {});
  }
}

export const slow: Kind<Drawn> = {
  name: "slow",
  job: SlowJob,
  share: 500,
  ending: "succeeded",
  draw: (random) => ({ ms: random.between(100, 1500), heedsSignal: random.between(0, 1) === 1 }),
};
