import { AsyncLocalStorage } from "node:async_hooks";
import type { StoredJob } from "../adapter/contract.ts";
import { App, OWN } from "../app/app.ts";
import { type Events, JOB_EVENTS } from "../app/events.ts";
import { Runtime, type TestParts } from "../app/runtime.ts";
import { findTestRuntime, outsideTestError, shared } from "../app/shared.ts";
import { Arrivals } from "../enqueue/arrival.ts";
import { ConfigurationError, InterruptedError } from "../errors.ts";
import { parseNotes } from "../store/notes.ts";
import { TestBackend } from "./backend.ts";
import { Clock } from "./clock.ts";
import { Failures } from "./failures.ts";
import { History, testJobOf } from "./history.ts";
import { Observer } from "./observer.ts";
import type { TestSettings } from "./options.ts";
import { Selection } from "./selection.ts";
import { Shift, type ShiftPlan } from "./shift.ts";

/** Not those of workers: a test starts and stops one at every drain. */
const FORWARDED = [...JOB_EVENTS.filter((name) => name !== "recovered"), "error"] as const;

/** Set inside a shift and inside a job, which must not wait for another shift. */
const working = new AsyncLocalStorage<{ isOver: boolean }>();
const isWorking = () => working.getStore()?.isOver === false;

/** Keeps the process away from its apps' own backends, until the returned function is called. */
export function holdBackends(): () => void {
  shared.testing ??= { holds: 0, open: new Set() };
  const { testing } = shared;
  testing.holds++;
  return () => {
    if (--testing.holds === 0) shared.testing = undefined;
  };
}

export function currentSandbox(): Sandbox {
  const runtime = findTestRuntime();
  if (runtime) return runtime.test as Sandbox;
  if (shared.testing) throw outsideTestError();
  throw new ConfigurationError(
    "There is no test queue here. Call useTestJobs() in this file, and use it inside a test.",
  );
}

/** One test's app: its own store, clock and history. */
export class Sandbox implements TestParts {
  readonly clock: Clock;
  readonly arrivals: Arrivals;
  readonly backend: TestBackend;
  readonly runtime: Runtime;
  readonly app: App;
  readonly history = new History();
  readonly failures = new Failures();
  readonly overseer: Observer = new Observer(this);
  readonly isConcurrent: boolean;
  readonly maxRuns: number;
  /** The last of these decides what runs as it is enqueued. */
  readonly inlinePlans: ShiftPlan[] = [];
  isClosed = false;
  /** A worker has none of its caller's async context, so a job that counts on it fails here too. */
  readonly #inFirstContext = AsyncLocalStorage.snapshot();
  readonly #leave: () => void;
  #lastShift: Promise<unknown> = Promise.resolve();

  constructor(settings: TestSettings, isConcurrent = false) {
    this.isConcurrent = isConcurrent;
    this.maxRuns = settings.maxRuns;
    this.clock = new Clock(settings.start, settings.setSystemTime);
    this.arrivals = new Arrivals(this.clock);
    this.backend = new TestBackend(this.clock, (job) => this.#record(job));
    this.runtime = new Runtime(settings.configFor(this.backend.adapter), this);
    this.app = new App(this.runtime);
    if (settings.inline) this.inlinePlans.push({ selection: new Selection(this, { dueBy: Number.POSITIVE_INFINITY }) });
    this.#listen(settings.app?.[OWN].events);
    this.#leave = this.#enter();
  }

  scope<T>(work: () => T): T {
    return this.app.scope(work);
  }

  async asWorker<T>(work: () => Promise<T>): Promise<T> {
    const mark = { isOver: false };
    try {
      return await this.#inFirstContext(() => this.scope(() => working.run(mark, work)));
    } finally {
      mark.isOver = true;
    }
  }

  /** Shifts take turns. Resolves to how many runs there were. */
  async work(plan: ShiftPlan): Promise<number> {
    this.runtime.backend.checkOpen();
    if (isWorking()) throw new ConfigurationError("A job cannot run the test's queue. Do that from the test itself.");
    const shift = this.#lastShift.then(() => this.asWorker(() => new Shift(this, plan).work()));
    this.#lastShift = shift.catch(() => {});
    return shift;
  }

  async afterEnqueue(): Promise<void> {
    const plan = this.inlinePlans.at(-1);
    if (plan && !isWorking() && !this.isClosed && !this.backend.hasOpenBatch) await this.work(plan);
  }

  /** Does not wait for a job that hangs. Throws any error that has not reached the test yet. */
  async close(): Promise<void> {
    if (this.isClosed) return;
    this.isClosed = true;
    const { workers, channel, backend } = this.runtime;
    try {
      for (const worker of workers) {
        for (const execution of worker.running) execution.interrupt(new InterruptedError("The test has ended."));
        worker.abandon();
      }
      this.failures.throwAny();
    } finally {
      await channel.idle();
      await backend.close();
      this.#leave();
    }
  }

  /** It takes the place of a sandbox that it is nested in. */
  #enter(): () => void {
    const release = holdBackends();
    const open = shared.testing?.open as Set<Runtime>;
    const outer = shared.scope.getStore();
    const isNested = outer !== undefined && open.delete(outer);
    open.add(this.runtime);
    return () => {
      open.delete(this.runtime);
      if (isNested && !(outer.test as Sandbox).isClosed) open.add(outer);
      release();
    };
  }

  #listen(appEvents: Events | undefined): void {
    const { events } = this.runtime;
    events.on("enqueued", ({ job: { id } }) => {
      const job = this.backend.job(id);
      if (job && !parseNotes(job.notes).hold) this.#record(job);
    });
    events.on("error", (error) => this.failures.addReported(error));
    if (appEvents) for (const name of FORWARDED) events.on(name, (...args) => appEvents.emit(name, ...args));
  }

  #record(stored: StoredJob): void {
    this.history.add({ ...testJobOf(stored, this.runtime.config.codec), enqueuedAt: new Date(this.clock.now()) });
    // Its place in the history decides whether and when a selection takes it.
    this.backend.written.push(stored);
  }
}
