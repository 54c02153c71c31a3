import type { JobWrite } from "../adapter/contract.ts";
import type { Runtime } from "../app/runtime.ts";
import type { Continuation } from "../continuation/continuation.ts";
import { JobwrightError } from "../errors.ts";
import { parsePriority, parseQueueName } from "../input/names.ts";
import type { Notes } from "../store/notes.ts";
import type { Definition } from "./definition.ts";
import type { Settings } from "./enqueue-options.ts";
import { attach, borrow, type Loan, lendingTo } from "./instances.ts";
import type { Job } from "./job.ts";

/** Unwinds `perform` after `snooze`. The request itself is on the run, so catching this changes nothing. */
export class Snoozed extends JobwrightError {
  static kind = "Snoozed";
}

/** What a job asked for with `retryJob` or `snooze`. */
export interface Rerun {
  readonly settings: Settings;
  readonly args?: unknown[];
  /** The job with `args`, once they have been checked. */
  readonly prepared?: JobWrite;
  readonly isSnooze?: boolean;
}

/** The state of one enqueue or one run of a job. A `Job` instance is only a view of it. */
export class Run {
  readonly definition: Definition;
  /** Undefined only in `performNow` with no app configured. */
  readonly runtime: Runtime | undefined;
  id: string;
  /** A former name, for a job that was enqueued under it. */
  storedName: string;
  isEncrypted: boolean;
  loan: Loan | undefined;
  /** As given while enqueueing, as parsed while performing. */
  arguments: unknown[];
  /** As parsed: what queue, priority and key functions get. */
  parsed: unknown[];
  settings: Settings;
  executions = 0;
  halted = false;
  rerun: Rerun | undefined;
  /** Why `signal` is aborted. */
  interruption: Error | undefined;
  tick: number | undefined;
  spent: number | undefined;
  continuation: Continuation | undefined;
  /** Whether its worker wants it to end at its next checkpoint. */
  isWantedToStop = false;
  #controller: AbortController | undefined;
  #declaredQueue: string | undefined;
  #declaredPriority: number | undefined;

  constructor(definition: Definition, runtime: Runtime | undefined, id: string, args: unknown[], settings: Settings) {
    this.definition = definition;
    this.runtime = runtime;
    this.id = id;
    this.storedName = definition.jobName;
    this.isEncrypted = definition.encrypts === true;
    this.arguments = args;
    this.parsed = args;
    this.settings = settings;
  }

  /** What is remembered about a job that a worker runs. */
  get saved(): Readonly<Notes> | undefined {
    return undefined;
  }

  /** Stores changes to that. Resolves to false if the job has been taken from this run, which is then interrupted. */
  async save(_changes: Notes): Promise<boolean> {
    return true;
  }

  /** With the app's prefix. */
  get queue(): string {
    const queue = this.settings.queue ?? this.#queueOfClass();
    return this.runtime ? this.runtime.config.fullQueueName(queue) : queue;
  }

  get priority(): number {
    return this.settings.priority ?? this.#priorityOfClass();
  }

  /** Made on first use: most jobs never look, and whether one did decides what an interruption means. */
  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.interruption) this.#controller.abort(this.interruption);
    return this.#controller.signal;
  }

  /** The job may have stopped early because it was told to, so its ending says nothing about its work. */
  get heardInterruption(): boolean {
    return this.#controller?.signal.aborted === true;
  }

  interrupt(reason: Error): void {
    this.interruption ??= reason;
    // So that the signal's listeners find their run on a shared instance.
    lendingTo(this, () => this.#controller?.abort(reason));
  }

  /** Undefined with no app. `what` begins a sentence about the value. */
  encodeValue(value: unknown, what: string): string | undefined {
    // `performNow` needs no key until it stores a job.
    const seals = this.isEncrypted && (this.saved || this.runtime?.config.keyring.hasKeys);
    return this.runtime?.config.codec.encodeValue(value, what, seals ? this.storedName : undefined);
  }

  /** Reads a payload, or a list of one stored value. A promise only if there are records to load. */
  load(text: string): unknown[] | Promise<unknown[]> {
    return this.runtime?.config.codec.load(text, this.storedName, this.definition.names) ?? [];
  }

  /** An instance made without the class's constructor, which may need things that only a worker has. */
  view(): Job {
    return attach(Object.create(this.definition.jobClass.prototype), this);
  }

  /** Call it inside `lendingTo`. A promise only in an app that has `instantiate`. */
  instantiate(): Job | Promise<Job> {
    const instantiate = this.runtime?.config.instantiate;
    if (instantiate) return borrow(this.loan as Loan, instantiate);
    return attach(new (this.definition.jobClass as unknown as new () => Job)(), this);
  }

  #queueOfClass(): string {
    const { queue, jobName } = this.definition;
    if (!queue) return "default";
    this.#declaredQueue ??= parseQueueName(queue(...this.parsed) ?? "default", `The queue of ${jobName}`);
    return this.#declaredQueue;
  }

  #priorityOfClass(): number {
    const { priority, jobName } = this.definition;
    if (!priority) return 0;
    this.#declaredPriority ??= parsePriority(priority(...this.parsed) ?? 0, `The priority of ${jobName}`);
    return this.#declaredPriority;
  }
}
