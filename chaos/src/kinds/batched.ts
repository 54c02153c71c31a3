import { setTimeout as sleep } from "node:timers/promises";
import { batch } from "@jobwright/core";
import { type Evidence, tell } from "../checks/evidence.ts";
import { groupedBy, wasOverBy } from "../checks/order.ts";
import type { GroupTicket } from "../ledger/entries.ts";
import type { Run, Story } from "../ledger/history.ts";
import { witnessNote } from "../witness.ts";
import { type Kind, PlannedError } from "./kind.ts";
import { failedCalls, MemberJob } from "./member.ts";

const MEMBERS = 4;
const CALLBACKS = ["onSuccess", "onFinish", "onDiscard"] as const;
/** In the order of a batch's tickets. Each member adds the job that is `MEMBERS` further on. */
const ROLES = [...Array<"member">(MEMBERS).fill("member"), ...Array<"added">(MEMBERS).fill("added"), ...CALLBACKS];
type Drawn = { group: number };
type Part = Story<Drawn>;

const roleOf = ({ seq, group }: GroupTicket) => ROLES[seq - group];
/** In a quarter of the batches, the first member is discarded once it has added its job. */
const isFailing = (group: number) => group % 4 === 3;
const isDiscarded = ({ seq, group }: GroupTicket) => seq === group && isFailing(group);

class PlannedDiscard extends PlannedError {}

class BatchedJob extends MemberJob {
  static jobName = "chaos.batched";
  static {
    this.discardOn(PlannedDiscard);
  }

  protected override async work(ticket: GroupTicket) {
    if (roleOf(ticket) === "member") {
      await this.call(async () => {
        const added = await this.batch?.add(BatchedJob.build({ ...ticket, seq: ticket.seq + MEMBERS }));
        for (const { id } of added ?? []) witnessNote(this, { added: id });
      });
    }
    await sleep(ticket.seq % 20);
    if (isDiscarded(ticket)) throw new PlannedDiscard();
  }
}

const idsOf = ({ runs }: Story) => new Set(runs.map(({ id }) => id));

/** One entry for each job that was a member. A member that runs again adds a copy. */
function membersOf(parts: readonly Part[]): { story: Part; runs: Run[] }[] {
  return parts.slice(0, 2 * MEMBERS).flatMap((story, index) => {
    if (index < MEMBERS) return { story, runs: story.runs };
    const noted = parts[index - MEMBERS]?.runs.flatMap(({ notes }) =>
      notes.flatMap((note) => ("added" in note ? note.added : [])),
    );
    return [...new Set([...idsOf(story), ...(noted ?? [])])].map((id) => ({
      story,
      runs: story.runs.filter((run) => run.id === id),
    }));
  });
}

function* wrongCallbacks(group: number, parts: readonly Part[], evidence: Evidence): Iterable<string> {
  const members = membersOf(parts);
  const [onSuccess, onFinish, onDiscard] = parts.slice(-CALLBACKS.length) as [Part, Part, Part];
  const hadDeath = members.some(({ story }) => story.revival);
  for (const callback of [onSuccess, onFinish]) {
    const start = callback.runs[0]?.start;
    if (start === undefined) continue;
    const early = members.find(({ story, runs }) => {
      const { ticket } = story;
      if (callback === onSuccess) return !wasOverBy(runs, start, evidence);
      // A death is an ending too, and what the dead job does after its retry comes later.
      if (story.revival || evidence.stories.get(ticket.seq - MEMBERS)?.revival) return false;
      return !wasOverBy(runs, start, evidence, isDiscarded(ticket) ? "failed" : "succeeded");
    });
    if (early)
      yield `${roleOf(callback.ticket)} ran at ${evidence.time(start)}, before the end of ${tell(early.story, evidence)}`;
  }
  if (onDiscard.runs.length > 0 && !isFailing(group) && !hadDeath) yield "onDiscard ran, though no member failed";

  const status = evidence.statuses.get(group);
  if (onFinish.enqueue !== "acknowledged" && (!status || status.state === "abandoned")) {
    if ([onSuccess, onFinish, onDiscard].some(({ runs }) => runs.length > 0))
      yield "a callback ran, though it was abandoned";
    return;
  }
  const due = [
    onFinish,
    ...(isFailing(group) ? [] : [onSuccess]),
    ...(isFailing(group) || hadDeath ? [onDiscard] : []),
  ];
  for (const { ticket, runs } of due) if (runs.length === 0) yield `${roleOf(ticket)} never ran`;
  const discarded = isFailing(group) ? 1 : 0;
  const expected = {
    state: discarded ? "failed" : "succeeded",
    total: members.length,
    succeeded: members.length - discarded,
    discarded,
  };
  if (Object.entries(expected).some(([field, value]) => status?.[field as keyof typeof expected] !== value)) {
    yield `its status is ${JSON.stringify(status)}, and should have ${JSON.stringify(expected)}`;
  }
}

export const batched: Kind<Drawn> = {
  name: "batched",
  job: BatchedJob,
  share: 8000,
  ending: {
    of({ ticket }) {
      if (roleOf(ticket)?.startsWith("on") && roleOf(ticket) !== "onFinish") {
        return (roleOf(ticket) === "onDiscard") === isFailing(ticket.group) ? "succeeded" : "optional";
      }
      return isDiscarded(ticket) ? "discarded" : "succeeded";
    },
  },
  isTracked: true,
  holdsOthers: true,
  isAdded: (ticket) => roleOf(ticket) === "added",
  group: {
    size: ROLES.length,
    enqueue(tickets) {
      const jobs = tickets.map((ticket) => BatchedJob.build(ticket));
      const [onSuccess, onFinish, onDiscard] = jobs.slice(-CALLBACKS.length);
      return batch({ onSuccess, onFinish, onDiscard, description: String(tickets[0]?.group) }, jobs.slice(0, MEMBERS));
    },
  },
  *check(all, evidence) {
    for (const [group, parts] of groupedBy(all, ({ group }) => group)) {
      for (const [index, story] of parts.entries()) {
        const most = roleOf(story.ticket) === "added" ? (parts[index - MEMBERS] as Part).runs.length : 1;
        if (idsOf(story).size > most) yield `${tell(story, evidence)} was enqueued ${idsOf(story).size} times.`;
        yield* failedCalls(story, evidence);
      }
      for (const problem of wrongCallbacks(group, parts, evidence)) yield `Batch ${group}: ${problem}.`;
    }
  },
};
