import { setTimeout as sleep } from "node:timers/promises";
import { workflow } from "@jobwright/core";
import { tell } from "../checks/evidence.ts";
import { groupedBy, wasOverBy } from "../checks/order.ts";
import type { Ticket } from "../ledger/entries.ts";
import type { Story } from "../ledger/history.ts";
import { witnessNote } from "../witness.ts";
import { type Kind, PlannedError } from "./kind.ts";
import { failedCalls, MemberJob } from "./member.ts";

const SIZE = 8;
type Drawn = { group: number; parents: number[]; failsOnce: boolean };

/** A job of a workflow. Its result is its `seq`. */
class DependentJob extends MemberJob {
  static jobName = "chaos.dependent";

  protected override async work({ seq, parents, failsOnce }: Ticket<Drawn>) {
    await this.call(async () => {
      const results = await this.parentResults<Record<string, number>>();
      witnessNote(this, { read: parents.map((parent) => results[parent]) });
    });
    await sleep(seq % 20);
    if (failsOnce && this.executions === 1) throw new PlannedError();
  }
}

export const dependent: Kind<Drawn> = {
  name: "dependent",
  job: DependentJob,
  share: 4000,
  ending: "succeeded",
  isTracked: true,
  holdsOthers: true,
  draw: (random, seq, group) => ({
    parents: Array.from({ length: seq - group }, (_, index) => group + index).filter(() => random.between(0, 2) === 0),
    failsOnce: random.between(0, 9) === 0,
  }),
  group: {
    size: SIZE,
    enqueue(tickets) {
      const nodes = tickets.map((ticket) => [
        ticket.seq,
        { job: DependentJob.build(ticket), after: ticket.parents.map(String) },
      ]);
      return workflow(Object.fromEntries(nodes), { description: String(tickets[0]?.group) });
    },
  },
  *check(all, evidence) {
    for (const story of all) {
      const { ticket, runs } = story;
      for (const parent of ticket.parents.map((seq) => evidence.stories.get(seq) as Story)) {
        if (runs[0] && !wasOverBy(parent.runs, runs[0].start, evidence)) {
          yield `${tell(story, evidence)} did not wait for its parent, ${tell(parent, evidence)}.`;
        }
      }
      for (const note of runs.flatMap(({ notes }) => notes)) {
        if ("read" in note && note.read.join() !== ticket.parents.join()) {
          yield `Job ${ticket.seq} read the results [${note.read}], and not [${ticket.parents}].`;
        }
      }
      yield* failedCalls(story, evidence);
    }
    // One whose enqueue failed runs whole or not at all.
    for (const [group, stories] of groupedBy(all, ({ group }) => group)) {
      if (stories.every(({ enqueue, runs }) => enqueue !== "acknowledged" && runs.length === 0)) continue;
      const status = evidence.statuses.get(group);
      const isWhole =
        status?.state === "succeeded" && status.total === SIZE && stories.every(({ runs }) => runs.length > 0);
      if (!isWhole) yield `Workflow ${group} did not succeed whole. Its status is ${JSON.stringify(status)}.`;
    }
  },
};
