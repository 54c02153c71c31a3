// The moments of a job's life as steps, with every feature's say in each. A job that no feature cares about is a
// plain write and touches no record.
import type { JobWrite, StoredJob } from "../adapter/contract.ts";
import type { Admission, Moment } from "../features/feature.ts";
import { FEATURES } from "../features/index.ts";
import type { Write } from "./channel.ts";
import type { Step } from "./draft.ts";
import { formatNotes, type Notes, type Placement, parseNotes, rewrite } from "./notes.ts";

const NO_KEYS: readonly string[] = [];

export const sizeOf = (job: StoredJob | JobWrite) => job.payload.length + job.notes.length;

function keysAt(moment: Moment, job: StoredJob | JobWrite): readonly string[] {
  if (job.notes === "") return NO_KEYS;
  const notes = parseNotes(job.notes);
  return FEATURES.flatMap((feature) => feature.keys(moment, job, notes));
}

/** Resolves to whether the job was let in. Undefined if it can simply be added. */
export function admitStep(job: JobWrite): Step<boolean> | undefined {
  const keys = keysAt("enqueue", job);
  if (keys.length === 0) return undefined;
  return {
    keys,
    size: sizeOf(job),
    apply(draft) {
      const notes = parseNotes(job.notes);
      if (!FEATURES.every((feature) => feature.admits(draft, notes))) return false;
      for (const feature of FEATURES) feature.admit(draft, job, notes);
      draft.add({ ...job, notes: formatNotes(notes) });
      return true;
    },
  };
}

export function addWrite(jobs: readonly JobWrite[]): Write {
  return { change: { add: jobs }, size: jobs.reduce((size, job) => size + sizeOf(job), 0), jobs: jobs.length };
}

/** Undefined if the claimed job can simply start. */
export function startStep(job: StoredJob): Step<Admission> | undefined {
  const keys = keysAt("start", job);
  if (keys.length === 0) return undefined;
  return {
    keys,
    job,
    size: sizeOf(job),
    apply(draft) {
      const notes = parseNotes(job.notes);
      for (const feature of FEATURES) {
        const admission = feature.start(draft, job, notes);
        if (admission !== "go") return admission;
      }
      return "go";
    },
  };
}

/** Where a job goes next, and what changes in its notes. */
export interface Destination {
  readonly place: Placement;
  readonly notes?: Notes;
}

/**
 * The one way out for a job in any state: it gives up all that it holds, and goes to `destination` or is deleted.
 * Finishing, retrying, cancelling and recovering all come through here, so none can strand a line.
 */
export function leaveStep(job: StoredJob, destination?: Destination): Step<true> | Write {
  const keys = keysAt("leave", job);
  if (keys.length === 0) {
    if (!destination) return { change: { remove: [job] }, size: 0, jobs: 1 };
    return moveWrite(job, moved(job, parseNotes(job.notes), destination));
  }
  return {
    keys,
    job,
    size: sizeOf(job),
    apply(draft) {
      const notes = parseNotes(job.notes);
      // First, so that a blocked job is out of its line before anything is handed to the line's head.
      draft.remove(job);
      for (const feature of FEATURES) feature.leave(draft, job, notes);
      if (destination) draft.move(job, moved(job, notes, destination));
      return true;
    },
  };
}

/** Puts a claimed job back as it was: in its turn, with its attempts and whatever it holds. */
export function handBackWrite(job: StoredJob, at: number | null): Write {
  return moveWrite(job, rewrite(job, { state: "ready", at }));
}

function moved(job: StoredJob, notes: Notes, to: Destination): JobWrite {
  return rewrite(job, to.place, formatNotes({ ...notes, ...to.notes }));
}

function moveWrite(from: StoredJob, to: JobWrite): Write {
  return { change: { move: [{ from, to }] }, size: sizeOf(to), jobs: 1 };
}
