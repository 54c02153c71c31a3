// If every member's success were written to its batch's record, the large changes of several workers would keep
// conflicting there. So each change leaves a record of its own with its number of successes, and a small follow-up adds
// that to the batch. Until then the batch only seems further from its end than it is.
import type { StoredJob } from "../../adapter/contract.ts";
import type { Draft, Step } from "../../store/draft.ts";
import type { Notes } from "../../store/notes.ts";
import type { Exit, Feature } from "../feature.ts";
import { repair } from "../line.ts";
import { keyOfBatch, update } from "./tally.ts";

export const SUCCESSES_PREFIX = "successes/";

/** A workflow's parents change its joins, and so fold under its record in any case. */
export const isCountedLater = ({ state }: Pick<StoredJob, "state">, { batch, node }: Notes, exit: Exit | undefined) =>
  batch !== undefined && exit?.ending === "succeeded" && state === "running" && !node?.feeds;

function addUp(key: string, foldKey?: string): Step<boolean> {
  const id = key.slice(SUCCESSES_PREFIX.length, key.lastIndexOf("/"));
  return repair(foldKey ?? keyOfBatch(id), (draft: Draft) => {
    const successes = draft.get<number>(key);
    draft.set(key, undefined);
    if (successes === undefined) return false;
    update(draft, id, (batch) => {
      batch.pending -= successes;
      batch.succeeded += successes;
    });
    return true;
  });
}

export const batchSuccesses: Feature = {
  keys: (_, job, notes, exit) => (isCountedLater(job, notes, exit) ? [SUCCESSES_PREFIX + notes.batch?.[0]] : undefined),

  leave(draft, job, notes, exit) {
    if (!notes.batch || !isCountedLater(job, notes, exit)) return;
    const key = `${SUCCESSES_PREFIX}${notes.batch[0]}/${draft.stamp}`;
    const earlier = draft.get<number>(key) ?? 0;
    draft.set(key, earlier + 1);
    if (earlier === 0) draft.followUps.push(addUp(key, keyOfBatch(notes.batch.at(-1) as string)));
  },

  sweep: {
    prefix: SUCCESSES_PREFIX,
    when: "afterCrashes",
    inspect: async ({ records }) => records.map(({ key }) => addUp(key)),
  },
};
