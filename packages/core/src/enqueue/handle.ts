import { isPlain, type JobState } from "../adapter/contract.ts";
import { JobsAdmin } from "../admin/jobs.ts";
import type { Runtime } from "../app/runtime.ts";
import type { AnyJob } from "../define/types.ts";
import type { Entry } from "../store/steps.ts";

/** What enqueueing a job of class `C` returns. */
export class JobHandle<C extends AnyJob = AnyJob> {
  /** Only for the type checker. */
  declare readonly "~job"?: C;
  /** For a duplicate, that of the job which was there first. */
  readonly id: string;
  /** False if a callback halted the enqueue, or a rule dropped the job. */
  readonly enqueued: boolean;
  readonly #runtime: Runtime;
  readonly #isPlain: boolean;

  constructor(runtime: Runtime, entry: Entry) {
    this.#runtime = runtime;
    this.id = entry.id;
    this.enqueued = entry.state !== undefined;
    this.#isPlain = entry.state !== undefined && isPlain(entry);
  }

  /**
   * "gone" once it has succeeded, been discarded or been deleted, and if it was never stored. "untracked" where it is
   * a plain job that a broker carries: it may be waiting, running or gone.
   */
  async status(): Promise<JobState | "gone" | "untracked"> {
    const state = (await new JobsAdmin(this.#runtime).get(this.id))?.state;
    return state ?? (this.#isPlain && this.#runtime.config.adapter.capabilities.untracked ? "untracked" : "gone");
  }

  /** Removes the job if it is still waiting, and says whether it did. Throws if it is running. */
  async cancel(): Promise<boolean> {
    if (!this.#isPlain && (await this.status()) === "gone") return false;
    return (await new JobsAdmin(this.#runtime).cancel(this.id)) > 0;
  }
}
