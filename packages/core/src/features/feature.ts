import type { JobWrite, StoredJob, StoredRecord } from "../adapter/contract.ts";
import type { Definition } from "../define/definition.ts";
import type { Draft, Step } from "../store/draft.ts";
import type { Notes } from "../store/notes.ts";

export type Moment = "enqueue" | "start" | "leave";

/** Unless it is "go", the feature has already moved or removed the job. */
export type Admission = "go" | "parked" | "dropped";

/** Decides from records what happens to a job at each moment. It may edit the notes that it is given. */
export interface Feature {
  /** Before a job is stored: writes what the class's declarations mean for these arguments. */
  annotate(definition: Definition, args: readonly unknown[], notes: Notes): void;
  /** The records that it needs at this moment; none if it has nothing to do. */
  keys(moment: Moment, job: StoredJob | JobWrite, notes: Notes): readonly string[];
  admits(draft: Draft, notes: Notes): boolean;
  /** Called only if every feature admits the job. */
  admit(draft: Draft, job: JobWrite, notes: Notes): void;
  start(draft: Draft, job: StoredJob, notes: Notes): Admission;
  leave(draft: Draft, job: StoredJob, notes: Notes): void;
  /** Whether the job must be told to stop when its worker can no longer vouch for it. */
  needsLease(notes: Notes): boolean;
  /** Workers page through the records under `prefix` and run the repairs that `inspect` finds. Each says if it helped. */
  readonly sweep: {
    readonly prefix: string;
    inspect(
      records: readonly StoredRecord[],
      now: number,
      readJobs: (ids: readonly string[]) => Promise<readonly StoredJob[]>,
    ): Promise<Step<boolean>[]>;
  };
}
