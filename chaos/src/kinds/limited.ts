import { setTimeout as sleep } from "node:timers/promises";
import { heldUntil } from "../checks/leases.ts";
import type { Ticket } from "../ledger/entries.ts";
import type { Run } from "../ledger/history.ts";
import { ChaosJob, type Kind } from "./kind.ts";

const LIMIT = 2;
const KEYS = 8;
type Drawn = { key: number; ms: number };

class LimitedJob extends ChaosJob {
  static jobName = "chaos.limited";
  static {
    this.limitsConcurrency({ key: (ticket) => (ticket as Ticket<Drawn>).key, to: LIMIT });
  }

  protected override work({ ms }: Ticket<Drawn>) {
    return sleep(ms, undefined, { signal: this.signal });
  }
}

export const limited: Kind<Drawn> = {
  name: "limited",
  job: LimitedJob,
  share: 5000,
  ending: "succeeded",
  isTracked: true,
  // The long ones are there to hold a slot when a fault strikes.
  draw: (random) => ({ key: random.between(1, KEYS), ms: random.between(0, 49) ? random.between(1, 20) : 500 }),
  *check(stories, evidence) {
    for (let key = 1; key <= KEYS; key++) {
      const runs = stories.flatMap(({ ticket, runs }) => (ticket.key === key ? runs : []));
      let holders: { run: Run; until: number }[] = [];
      for (const run of runs.sort((a, b) => a.start - b.start)) {
        holders = [...holders, { run, until: heldUntil(run, evidence) }].filter(({ until }) => until > run.start);
        if (holders.length <= LIMIT) continue;
        const names = holders.map(({ run }) => `job ${run.seq} in process ${run.process.pid}`).join(", ");
        yield `Key ${key} allows ${LIMIT} at once, but at ${evidence.time(run.start)} these ran: ${names}.`;
      }
    }
  },
};
