import { setTimeout as sleep } from "node:timers/promises";
import { type Evidence, tell } from "../checks/evidence.ts";
import { groupedBy } from "../checks/order.ts";
import type { Ticket } from "../ledger/entries.ts";
import type { Story } from "../ledger/history.ts";
import { ChaosJob, type Kind } from "./kind.ts";

/** Each stretch of this many tickets has keys of its own, so that a backlog does not drop nearly all. */
const STRETCH = 1000;
const KEYS = 8;
type Drawn = { key: number; ms: number };

class UniqueJob extends ChaosJob {
  static jobName = "chaos.unique";
  static {
    this.uniqueBy((ticket) => (ticket as Ticket<Drawn>).key);
  }

  protected override work({ ms }: Ticket<Drawn>) {
    return sleep(ms);
  }
}

const idOf = ({ ticket, runs }: Story, { deadJobs }: Evidence) => runs[0]?.id ?? deadJobs.get(ticket.seq)?.id;

/** When it surely held its key. */
function spanOf({ enqueue, answered = 0, runs }: Story) {
  const succeeded = runs.filter(({ outcome }) => outcome === "succeeded");
  const last = succeeded.find(({ stored }) => stored !== undefined) ?? succeeded[0];
  return (
    last && { from: Math.min(enqueue === "acknowledged" ? answered : last.start, last.start), to: last.end as number }
  );
}

export const unique: Kind<Drawn> = {
  name: "unique",
  job: UniqueJob,
  share: 2000,
  ending: { of: ({ holder }) => (holder ? "optional" : "succeeded") },
  isTracked: true,
  draw: (random, seq) => ({
    key: Math.floor(seq / STRETCH) * KEYS + random.between(1, KEYS),
    ms: random.between(1, 40),
  }),
  *check(all, evidence) {
    for (const stories of groupedBy(all, ({ key }) => key).values()) {
      for (const story of stories.filter(({ holder }) => holder)) {
        const holder = stories.find((other) => idOf(other, evidence) === story.holder);
        const hadLeft = holder?.runs.some(({ stored = story.asked }) => stored < story.asked);
        if (story.runs.length > 0) yield `${tell(story, evidence)} ran, but was dropped.`;
        else if (!holder || hadLeft)
          yield `Job ${story.ticket.seq} was dropped for ${story.holder}, which did not hold its key.`;
      }
      for (const [index, one] of stories.entries()) {
        for (const other of stories.slice(index + 1)) {
          const [a, b] = [spanOf(one), spanOf(other)];
          if (a && b && a.from < b.to && b.from < a.to)
            yield `${tell(one, evidence)} and ${tell(other, evidence)} held one key together.`;
        }
      }
    }
  },
};
