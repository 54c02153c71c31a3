import type { StoredJob } from "../adapter/contract.ts";
import type { Step } from "../store/draft.ts";
import { parseNotes } from "../store/notes.ts";
import { sizeOf } from "../store/steps.ts";

/** Finds the job as it is stored now, if what changed it under its worker was the mark of a cancellation. */
export function findCancelled(job: StoredJob): Step<StoredJob | undefined> {
  return {
    keys: [],
    size: sizeOf(job),
    apply(draft) {
      const current = draft.job(job.id);
      return current?.state === "running" && parseNotes(current.notes).cancelled === job.stamp ? current : undefined;
    },
  };
}
