import { setTimeout } from "node:timers";
import type { StoredJob } from "../adapter/contract.ts";
import { infoOf, type JobEvent, logFields } from "../app/events.ts";
import type { Runtime } from "../app/runtime.ts";
import type { Run } from "../define/run.ts";
import { arrive } from "../enqueue/arrival.ts";
import { UnknownJobClassError } from "../errors.ts";
import { show } from "../input/show.ts";
import type { Channel, Waiter, Write } from "../store/channel.ts";
import type { Step } from "../store/draft.ts";
import { STALE } from "../store/fold.ts";
import { parseNotes } from "../store/notes.ts";
import { handBackWrite, leaveStep } from "../store/steps.ts";
import { AFTER_TIMEOUT } from "../work/crashes.ts";
import { unknownJobWait } from "./backoff.ts";
import { destinationOf } from "./destination.ts";
import { resultOf, type Verdict } from "./verdict.ts";

const REFUSAL_PAUSE = 1000;

/** Stores what became of a worker's jobs, and announces each outcome once it is stored. */
export class Settler {
  /** Outcomes that are not stored yet. */
  unsettled = 0;
  /** Outcomes of all time. */
  total = 0;
  readonly #runtime: Runtime;
  readonly #channel: Channel;
  readonly #abandoned: AbortSignal;
  readonly #onIdle: () => void;
  #whenIdle: (() => void)[] = [];
  #lastRefusal = "";

  constructor(runtime: Runtime, channel: Channel, abandoned: AbortSignal, onIdle: () => void) {
    this.#runtime = runtime;
    this.#channel = channel;
    this.#abandoned = abandoned;
    this.#onIdle = onIdle;
  }

  settle(
    job: StoredJob,
    verdict: Verdict,
    { executions, spent }: Pick<Run, "executions" | "spent">,
    durationMs: number,
  ): void {
    const { outcome, failure } = verdict;
    const run = job.notes === "" ? undefined : { result: resultOf(verdict), spent };
    if (outcome === "succeeded" && !this.#runtime.events.isHeard(outcome))
      return void this.#store(leaveStep(job, undefined, run));

    const destination =
      outcome === "retried" || outcome === "dead" ? destinationOf(this.#runtime, job, verdict) : undefined;
    const { at, delay } = destination?.place ?? {};
    const waitMs = outcome === "retried" ? (at ? Math.max(0, at - this.#runtime.backend.now()) : delay) : undefined;
    const step = outcome === "interrupted" ? handBackWrite(job, null) : leaveStep(job, destination, run);
    this.#store(step, () => {
      this.#announce(verdict, { job: infoOf(job, executions), error: failure?.error, durationMs, waitMs });
    });
  }

  /** For a job that is still running past its timeout, in a process that is about to exit. */
  handBackTimedOut(job: StoredJob): void {
    this.#store(leaveStep(job, AFTER_TIMEOUT));
  }

  /** Resolves once every outcome is stored, or the worker has been abandoned. */
  idle(): Promise<void> {
    return new Promise((resolve) => (this.unsettled > 0 ? this.#whenIdle.push(resolve) : resolve()));
  }

  /** For a job that never started. */
  handBack(job: StoredJob): void {
    this.#store(handBackWrite(job, job.at));
  }

  /** For a job that could not be started. The pause keeps it from being claimed and refused in a tight loop. */
  handBackLater(job: StoredJob, error: Error): void {
    this.unsettled++;
    this.retry(new Settlement(this, handBackWrite(job, job.at), undefined), error);
  }

  /** Keeps a job whose class this worker lacks, for one that has it. No attempt is used. */
  postpone(job: StoredJob): void {
    const { unknown = 0, executions } = parseNotes(job.notes);
    const place = arrive({ wait: unknownJobWait(unknown) }, this.#runtime.backend);
    this.#store(leaveStep(job, { place, notes: { unknown: unknown + 1 } }), () => {
      const error = new UnknownJobClassError(
        `No class in this worker's jobs has the jobName ${show(job.name)}. Add it to configure({ jobs }), or delete the job.`,
      );
      this.#runtime.events.report(error, "Job kept for a worker that knows it", infoOf(job, executions));
    });
  }

  #announce({ outcome, failure }: Verdict, event: JobEvent): void {
    const { events } = this.#runtime;
    const { job, error, waitMs } = event;
    if (outcome === "dead") events.report(error, "Job is dead", job);
    else if (outcome === "retried" && failure) {
      events.log(
        "warn",
        { ...logFields(job), executions: job.executions, waitMs, err: error },
        "Job failed and will be retried",
      );
    }
    events.emit(outcome, event);
  }

  #store(step: Step<true> | Write, onStored?: () => void): void {
    this.unsettled++;
    this.total++;
    this.#channel.push(step, new Settlement(this, step, onStored));
  }

  /** @internal */
  ended(): void {
    this.unsettled--;
    this.notifyIfIdle();
  }

  notifyIfIdle(): void {
    if (this.unsettled > 0) return;
    this.#onIdle();
    if (this.#whenIdle.length > 0) for (const resolve of this.#whenIdle.splice(0)) resolve();
  }

  /** @internal An outcome is never dropped while the worker lives: a full disk may have room again in a moment. */
  retry(settlement: Settlement, error: Error): void {
    if (this.#abandoned.aborted) return void this.ended();
    if (error.message !== this.#lastRefusal) this.#runtime.events.report(error, "A job's outcome cannot be stored yet");
    this.#lastRefusal = error.message;
    setTimeout(() => this.#channel.push(settlement.step, settlement), REFUSAL_PAUSE).unref();
  }
}

/** A class, because a worker makes one for every job. */
class Settlement implements Waiter<true> {
  readonly #settler: Settler;
  readonly step: Step<true> | Write;
  readonly #onStored: (() => void) | undefined;

  constructor(settler: Settler, step: Step<true> | Write, onStored: (() => void) | undefined) {
    this.#settler = settler;
    this.step = step;
    this.#onStored = onStored;
  }

  resolve(result: true | typeof STALE): void {
    // Stale means that the job was recovered meanwhile, and a late settle changes nothing.
    if (result !== STALE) this.#onStored?.();
    this.#settler.ended();
  }

  reject(error: Error): void {
    this.#settler.retry(this, error);
  }
}
