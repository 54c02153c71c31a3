import type { JobState } from "../adapter/contract.ts";
import { JobsAdmin } from "../admin/jobs.ts";
import type { Runtime } from "../app/runtime.ts";
import type { AnyJob } from "../define/types.ts";

/** What enqueueing a job of class `C` returns. */
export class JobHandle<C extends AnyJob = AnyJob> {
  /** Only for the type checker. */
  declare readonly "~job"?: C;
  readonly id: string;
  /** False if a callback halted the enqueue or a limit dropped the job. */
  readonly enqueued: boolean;
  readonly #runtime: Runtime;

  constructor(runtime: Runtime, id: string, enqueued: boolean) {
    this.#runtime = runtime;
    this.id = id;
    this.enqueued = enqueued;
  }

  /** "gone" once it has succeeded, been discarded or been deleted, and if it was never stored. */
  async status(): Promise<JobState | "gone"> {
    return (await new JobsAdmin(this.#runtime).get(this.id))?.state ?? "gone";
  }

  /** Removes the job if it is still waiting, and says whether it did. Throws if it is running. */
  async cancel(): Promise<boolean> {
    return (await new JobsAdmin(this.#runtime).cancel(this.id)) > 0;
  }
}
