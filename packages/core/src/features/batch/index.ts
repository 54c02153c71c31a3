import { JobStateError } from "../../errors.ts";
import type { Draft } from "../../store/draft.ts";
import type { Feature } from "../feature.ts";
import { repair } from "../line.ts";
import { breakAllJoins } from "../workflow/joins.ts";
import { type Batch, count, keyOfBatch, keyOfProducer, PRODUCER_PREFIX, standingOf, update } from "./tally.ts";

/** A batch is shown as abandoned after one lease of silence, but its producer has this many to come back. */
const LEASES_OF_GRACE = 3;

/** All the batches of one tree fold together, since a change to one can reach its parents. */
export const rootKeyOf = (ids: readonly string[]) => keyOfBatch(ids.at(-1) as string);

/** Why nothing can be added to a batch. */
export function closedError(draft: Draft, id: string): Error | undefined {
  const batch = draft.get<Batch>(keyOfBatch(id));
  if (batch && standingOf(batch) === "pending" && !batch.isCancelled && !batch.isAbandoned) return undefined;
  const state = batch?.isCancelled ? "been cancelled" : batch?.isAbandoned ? "been abandoned" : "finished";
  return new JobStateError(`The batch ${id} has ${state}, so nothing can be added to it. Start a new one.`);
}

/** For a batch that will never be sealed. */
export function abandon(draft: Draft, id: string): void {
  draft.set(keyOfProducer(id), undefined);
  const { isOpen, joins } = draft.get<Batch>(keyOfBatch(id)) ?? {};
  if (!isOpen) return;
  update(draft, id, (batch) => Object.assign(batch, { isOpen: undefined, isAbandoned: true }));
  if (joins) breakAllJoins(draft, id, joins);
}

/** Counts each member once, in the change that stores or ends it. */
export const batches: Feature = {
  keys: (moment, _, { batch }) =>
    batch && (moment === "enqueue" || moment === "leave") ? [rootKeyOf(batch)] : undefined,

  refuses: (draft, _, { batch }) => batch && closedError(draft, batch[0] as string),

  admit(draft, job, { batch }) {
    if (batch) count(draft, batch[0] as string, undefined, "pending");
    return job;
  },

  leave(draft, job, { batch }, { to, ending = "cancelled" }) {
    if (!batch) return;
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
