import type { StoredJob } from "../adapter/contract.ts";
import { infoOf } from "../app/events.ts";
import type { Runtime } from "../app/runtime.ts";
import { parseArguments } from "../arguments/schema.ts";
import type { Definition } from "../define/definition.ts";
import type { Job } from "../define/job.ts";
import { Run } from "../define/run.ts";
import { DeserializationError, messageOf, TimeoutError } from "../errors.ts";
import { expiredError, hasExpired } from "../features/expiry.ts";
import { FEATURES } from "../features/index.ts";
import { prepareRerun } from "../settle/destination.ts";
import { giveUp, rescue } from "../settle/rescue.ts";
import { INTERRUPTED, SUCCEEDED, type Verdict } from "../settle/verdict.ts";
import { type Notes, parseNotes } from "../store/notes.ts";
import { crashError, isCondemned } from "./crashes.ts";
import { perform } from "./perform.ts";
import { killedError, type TimeWatcher } from "./time-limit.ts";

const NO_ARGUMENTS: unknown[] = Object.freeze([]) as never;

/** One run of a claimed job, from its stored form to a verdict. */
export class Execution extends Run {
  declare readonly runtime: Runtime;
  readonly stored: StoredJob;
  readonly notes: Notes;
  /** On the `performance.now()` clock. */
  readonly startedAt: number;

  constructor(runtime: Runtime, definition: Definition, stored: StoredJob, startedAt: number) {
    // A stored job has a queue and a priority, and nothing else that settings have.
    super(definition, runtime, stored.id, NO_ARGUMENTS, stored);
    this.stored = stored;
    this.startedAt = startedAt;
    this.notes = parseNotes(stored.notes);
    this.tick = this.notes.tick;
    this.executions = (this.notes.executions ?? 0) + 1;
  }

  /** As stored, even if this app's prefix is another. */
  get queue(): string {
    return this.stored.queue;
  }

  get hasTimedOut(): boolean {
    return this.interruption instanceof TimeoutError;
  }

  /** Never rejects. */
  async toVerdict(watcher?: TimeWatcher): Promise<Verdict> {
    if (hasExpired(this.notes, this.runtime.backend)) return this.#expire();
    let job: Job | undefined;
    let isLoaded = false;
    try {
      const args = this.#loadArguments();
      this.arguments = args instanceof Promise ? await args : args;
      isLoaded = true;
      if (isCondemned(this.notes)) throw crashError(this.stored);
      if (this.notes.timedOut) throw killedError(this.stored.name);
      const { events } = this.runtime;
      if (events.isHeard("started")) events.emit("started", { job: infoOf(this.stored, this.executions) });
      if (this.stored.notes !== "")
        for (const feature of FEATURES) feature.started?.(this.runtime, this.stored, this.notes);
      job = this.instantiate();
      await perform(this, job, watcher);
    } catch (error) {
      if (isCondemned(this.notes)) return giveUp(this, this.#instanceForHooks(), crashError(this.stored));
      if (this.heardInterruption && !this.hasTimedOut) return INTERRUPTED;
      if (this.notes.timedOut) job = this.#instanceForHooks();
      if (!this.rerun?.isSnooze) return this.#rescue(job, error, isLoaded);
    }
    if (this.heardInterruption && !this.hasTimedOut) return INTERRUPTED;
    return this.rerun ? this.#checkRerun(job, { outcome: "retried", rerun: this.rerun }) : SUCCEEDED;
  }

  async #expire(): Promise<Verdict> {
    try {
      this.arguments = await this.#loadArguments();
    } catch {
      // It is discarded all the same, and its hooks see no arguments.
    }
    return giveUp(this, this.#instanceForHooks(), expiredError(this.stored), "discarded");
  }

  #instanceForHooks(): Job {
    try {
      return this.instantiate();
    } catch {
      // The hooks must hear of the job's end even so.
      return this.view();
    }
  }

  #loadArguments(): unknown[] | Promise<unknown[]> {
    const { name, payload } = this.stored;
    if (this.notes.unreadable !== undefined) {
      throw new DeserializationError(`What is stored about this ${name} job besides its arguments cannot be read.`);
    }
    const args = this.runtime.config.codec.decode(payload, name);
    const { schema } = this.definition;
    if (!schema) return args;
    try {
      const parsed = parseArguments(schema, args, name);
      return parsed instanceof Promise ? parsed.catch(failToLoad) : parsed;
    } catch (error) {
      return failToLoad(error);
    }
  }

  /** Waiting does not make a payload readable, so only errors from after loading get the default retries. */
  async #rescue(job: Job | undefined, error: unknown, retriesUnmatched: boolean): Promise<Verdict> {
    const verdict = await rescue({
      run: this,
      job: job ?? this.view(),
      error,
      retries: this.notes.retries,
      retriesUnmatched,
    });
    return this.#checkRerun(job, verdict);
  }

  /** New arguments or a new queue that cannot be stored kill the job, which keeps its old ones. */
  async #checkRerun(job: Job | undefined, verdict: Verdict): Promise<Verdict> {
    try {
      const queue = verdict.rerun?.settings.queue;
      if (queue) this.runtime.config.fullQueueName(queue);
      return await prepareRerun(this.runtime, this, verdict);
    } catch (error) {
      return giveUp(this, job ?? this.view(), error);
    }
  }
}

function failToLoad(cause: unknown): never {
  throw new DeserializationError(messageOf(cause), { cause });
}
