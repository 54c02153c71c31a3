import { performance } from "node:perf_hooks";
import { clearTimeout, setImmediate, setTimeout } from "node:timers";
import type { StoredJob } from "../adapter/contract.ts";
import { infoOf } from "../app/events.ts";
import type { Runtime } from "../app/runtime.ts";
import { inRuntime } from "../app/shared.ts";
import type { Admission } from "../features/feature.ts";
import type { Settler } from "../settle/settler.ts";
import { INTERRUPTED } from "../settle/verdict.ts";
import type { Channel } from "../store/channel.ts";
import type { Step } from "../store/draft.ts";
import { startStep } from "../store/steps.ts";
import { Execution } from "./execution.ts";
import type { Lease } from "./lease.ts";
import { HORIZON, Pace } from "./pace.ts";

/** Jobs that never wait would otherwise keep timers, heartbeats and signals from the event loop. */
const TIME_SLICE = 10;
/** A job claimed ahead that has not started by now goes back, for an idle worker to take. */
const LONGEST_HOLD = 2 * HORIZON;

interface Parts {
  readonly runtime: Runtime;
  readonly concurrency: number;
  readonly lease: Lease;
  readonly channel: Channel;
  readonly settler: Settler;
}

/** Starts claimed jobs as slots come free, and passes their verdicts on. */
export class Runner {
  readonly #parts: Parts;
  /** Each slot's job. A Set would be simpler, but adding and deleting for every job fills the old heap. */
  readonly #slots: (Execution | undefined)[] = [];
  readonly #freeSlots: number[] = [];
  #runningCount = 0;
  readonly #pace = new Pace();
  /** Claimed and not started. Those before `#next` have been taken. */
  #waiting: StoredJob[] = [];
  #next = 0;
  /** Claimed, and waiting for their features' word. */
  #admitting = 0;
  #sliceEnds = 0;
  #isYielding = false;
  #isOpen = true;
  #holdTimer: NodeJS.Timeout | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  get held(): number {
    return this.#waiting.length - this.#next + this.#admitting + this.#runningCount;
  }

  get running(): Execution[] {
    return this.#slots.filter((execution) => execution !== undefined);
  }

  room(): number {
    const { concurrency } = this.#parts;
    const lookAhead = this.#pace.lookAhead(performance.now());
    // In halves, so that the backend fetches one while the other runs.
    return Math.min(concurrency + lookAhead - this.held, concurrency + Math.ceil(lookAhead / 2));
  }

  accept(jobs: readonly StoredJob[]): void {
    if (this.#next > 0) this.#waiting = this.#waiting.slice(this.#next);
    this.#next = 0;
    for (const job of jobs) {
      const step = job.notes !== "" && this.#parts.runtime.config.registry.find(job.name) && startStep(job);
      if (step) this.#admit(job, step);
      else this.#waiting.push(job);
    }
    // One turn later, so that the exchange for the next half leaves before this half takes the event loop.
    if (jobs.length > this.#parts.concurrency) setImmediate(() => this.#fillSlots());
    else this.#fillSlots();
  }

  /** Hands back the jobs that have not started, or those of them that match. */
  handBack(matches: (job: StoredJob) => boolean = () => true): void {
    const waiting = this.#waiting.slice(this.#next);
    this.#waiting = waiting.filter((job) => !matches(job));
    this.#next = 0;
    for (const job of waiting.filter(matches)) this.#parts.settler.handBack(job);
  }

  /** Starts no more jobs. */
  close(): void {
    this.#isOpen = false;
    clearTimeout(this.#holdTimer);
    this.handBack();
  }

  /** Only for a process that is about to exit, since these jobs' code has not stopped. */
  handBackRunning(): void {
    for (const { stored, executions } of this.running) this.#parts.settler.settle(stored, INTERRUPTED, executions, 0);
    this.#slots.fill(undefined);
    this.#runningCount = 0;
  }

  #admit(job: StoredJob, step: Step<Admission>): void {
    const { channel, settler, runtime } = this.#parts;
    this.#admitting++;
    channel.push(step, {
      resolve: (admission) => {
        this.#admitting--;
        // A job that is parked takes no time, so a long backlog behind one key is passed quickly.
        if (admission !== "go") this.#pace.record(0, performance.now());
        if (admission === "dropped") runtime.events.emit("discarded", { job: infoOf(job) });
        if (admission !== "go") return;
        if (!this.#isOpen) return settler.handBack(job);
        this.#waiting.push(job);
        this.#fillSlots();
      },
      reject: (error) => {
        this.#admitting--;
        settler.handBackLater(job, error);
      },
    });
  }

  /** In a later turn of the event loop, so that no job starts inside a channel's callback. */
  #fillSlots(): void {
    if (this.#isYielding || this.#next === this.#waiting.length) return;
    this.#isYielding = true;
    setImmediate(this.#startSlice);
  }

  readonly #startSlice = (): void => {
    const { runtime, concurrency } = this.#parts;
    this.#isYielding = false;
    this.#sliceEnds = performance.now() + TIME_SLICE;
    inRuntime(runtime, () => {
      const busy = this.#slots.length - this.#freeSlots.length;
      for (let free = concurrency - busy; free > 0 && this.#canStart(performance.now()); free--) {
        void this.#runSlot();
      }
    });
    this.#watchHold();
  };

  #canStart(now: number): boolean {
    if (this.#next === this.#waiting.length || !this.#parts.lease.holdsAt(now)) return false;
    if (now < this.#sliceEnds) return true;
    this.#fillSlots();
    return false;
  }

  /** Runs waiting jobs one after another. */
  async #runSlot(): Promise<void> {
    const { runtime, settler, lease } = this.#parts;
    const slot = this.#freeSlots.pop() ?? this.#slots.push(undefined) - 1;
    let now = performance.now();
    do {
      const job = this.#waiting[this.#next++] as StoredJob;
      // Claimed under a lease that has since been revoked, so it may be running elsewhere.
      if (job.owner !== lease.worker) {
        settler.handBack(job);
        continue;
      }
      const definition = runtime.config.registry.find(job.name);
      if (!definition) {
        settler.postpone(job);
        continue;
      }
      const startedAt = now;
      const execution = new Execution(runtime, definition, job);
      this.#slots[slot] = execution;
      this.#runningCount++;
      const verdict = await execution.toVerdict();
      now = performance.now();
      this.#pace.record(now - startedAt, now);
      // Handed back meanwhile, by a process that is about to exit.
      if (this.#slots[slot] !== execution) break;
      this.#slots[slot] = undefined;
      this.#runningCount--;
      settler.settle(job, verdict, execution.executions, now - startedAt);
    } while (this.#canStart(now));
    this.#freeSlots.push(slot);
  }

  /** Whatever waits now and still waits when the timer fires has waited too long. */
  #watchHold(): void {
    const last = this.#waiting.at(-1);
    if (this.#holdTimer || !this.#isOpen || this.#next === this.#waiting.length) return;
    this.#holdTimer = setTimeout(() => {
      this.#holdTimer = undefined;
      const overdue = new Set(this.#waiting.slice(this.#next, this.#waiting.lastIndexOf(last as StoredJob) + 1));
      if (overdue.size > 0) this.handBack((job) => overdue.has(job));
      this.#watchHold();
    }, LONGEST_HOLD);
  }
}
