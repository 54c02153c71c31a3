import { JobStateError } from "../../errors.ts";
import type { Draft } from "../../store/draft.ts";
import type { Feature } from "../feature.ts";
import { repair } from "../line.ts";
import { breakAllJoins } from "../workflow/joins.ts";
import { isCountedLater } from "./successes.ts";
import {
  type Batch,
  CANCELLED_KEY,
  count,
  keyOfBatch,
  keyOfProducer,
  PRODUCER_PREFIX,
  standingOf,
  update,
} from "./tally.ts";

/** A batch is shown as abandoned after one lease of silence, but its producer has this many to come back. */
const LEASES_OF_GRACE = 3;

/** All the batches of one tree fold together, since a change to one can reach its parents. */
export const rootKeyOf = (ids: readonly string[]) => keyOfBatch(ids.at(-1) as string);

/** By the list, which seldom changes: depending on the batches' own records would conflict with every member's end. */
const isAnyCancelled = (draft: Draft, ids: readonly string[]) =>
  ids.some((id) => draft.get<string[]>(CANCELLED_KEY)?.includes(id));

const isCancelled = (draft: Draft, batch: Batch) => batch.isCancelled || isAnyCancelled(draft, batch.parents);

/** Why nothing can be added to a batch. */
export function closedError(draft: Draft, id: string): Error | undefined {
  const batch = draft.get<Batch>(keyOfBatch(id));
  const cutShort = batch && (isCancelled(draft, batch) ? "been cancelled" : batch.isAbandoned && "been abandoned");
  if (batch && !cutShort && standingOf(batch) === "pending") return undefined;
  const state = cutShort ?? "finished";
  return new JobStateError(`The batch ${id} has ${state}, so nothing can be added to it. Start a new one.`);
}

/** For a batch that will never be sealed. */
export function abandon(draft: Draft, id: string): void {
  draft.set(keyOfProducer(id), undefined);
  const batch = draft.get<Batch>(keyOfBatch(id));
  if (!batch?.isOpen) return;
  // Cancelling makes the producer throw, and onFinish must fire all the same.
  const ending = isCancelled(draft, batch) ? { isCancelled: true } : { isAbandoned: true };
  update(draft, id, () => Object.assign(batch, { isOpen: undefined }, ending));
  if (batch.joins) breakAllJoins(draft, id, batch.joins);
}

/** Counts each member once, in the change that stores or ends it. */
export const batches: Feature = {
  keys: (moment, job, notes, exit) =>
    notes.batch && (moment === "enqueue" || (exit && !isCountedLater(job, notes, exit)))
      ? [rootKeyOf(notes.batch)]
      : undefined,

  refuses: (draft, _, { batch }) => batch && closedError(draft, batch[0] as string),

  admit(draft, job, { batch }) {
    if (batch) count(draft, batch[0] as string, undefined, "pending");
    return job;
  },

  leave(draft, job, notes, exit) {
    const { batch } = notes;
    const { to, ending = "cancelled" } = exit;
    if (!batch || isCountedLater(job, notes, exit)) return;
    // Its worker had not heard yet, and the search for waiting members may be over.
    if (to === "again" && isAnyCancelled(draft, batch)) notes.cancelled ??= "batch";
    const wasDead = job.state === "dead";
    const standing = to === "again" ? "pending" : to === "dead" ? "dead" : wasDead ? "discarded" : ending;
    count(draft, batch[0] as string, wasDead ? "dead" : "pending", standing);
  },

  sweep: {
    prefix: PRODUCER_PREFIX,
    async inspect({ records, now }) {
      return records
        .filter(({ at, value }) => !(at + Number(value) * LEASES_OF_GRACE > now))
        .map(({ key }) =>
          repair(key, (draft) => {
            abandon(draft, key.slice(PRODUCER_PREFIX.length));
            return true;
          }),
        );
    },
  },
};
