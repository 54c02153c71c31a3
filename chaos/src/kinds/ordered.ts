import { setTimeout as sleep } from "node:timers/promises";
import { tell } from "../checks/evidence.ts";
import { groupedBy, wasOverBy } from "../checks/order.ts";
import type { Ticket } from "../ledger/entries.ts";
import type { Story } from "../ledger/history.ts";
import { ChaosJob, type Kind, PlannedError } from "./kind.ts";

/** Each stretch of this many tickets has keys of its own, so that no line outlasts the storm. */
const STRETCH = 1000;
const KEYS = 3;
type Drawn = { key: number; ms: number; failsOnce: boolean };

class OrderedJob extends ChaosJob {
  static jobName = "chaos.ordered";
  static {
    this.orderedBy((ticket) => (ticket as Ticket<Drawn>).key);
    this.retryOn(PlannedError, { wait: "100ms" });
  }

  protected override async work({ ms, failsOnce }: Ticket<Drawn>) {
    await sleep(ms);
    if (failsOnce && this.executions === 1) throw new PlannedError();
  }
}

/** It was earlier in the same call, or acknowledged before the other was asked for. */
const wasStoredBefore = (one: Story, other: Story) =>
  one.enqueue === "acknowledged" &&
  (one.asked === other.asked ? one.ticket.seq < other.ticket.seq : (one.answered as number) < other.asked);

export const ordered: Kind<Drawn> = {
  name: "ordered",
  job: OrderedJob,
  share: 2000,
  ending: "succeeded",
  isTracked: true,
  holdsOthers: true,
  draw: (random, seq) => ({
    key: Math.floor(seq / STRETCH) * KEYS + random.between(1, KEYS),
    ms: random.between(1, 20),
    failsOnce: random.between(0, 9) === 0,
  }),
  *check(all, evidence) {
    for (const stories of groupedBy(all, ({ key }) => key).values()) {
      for (const story of stories) {
        const start = story.runs[0]?.start;
        if (start === undefined) continue;
        const isAhead = (other: Story) => wasStoredBefore(other, story) || (other.runs[0]?.start ?? start) < start;
        const passed = stories.find((other) => isAhead(other) && !wasOverBy(other.runs, start, evidence));
        if (passed) yield `${tell(story, evidence)} did not wait for ${tell(passed, evidence)}.`;
      }
    }
  },
};
