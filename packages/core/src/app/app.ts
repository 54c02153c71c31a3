import { BatchesAdmin } from "../admin/batches.ts";
import { JobsAdmin } from "../admin/jobs.ts";
import { MetricsAdmin } from "../admin/metrics.ts";
import { QueuesAdmin } from "../admin/queues.ts";
import { RecurringAdmin } from "../admin/recurring.ts";
import { readStats, type Stats } from "../admin/stats.ts";
import { WorkersAdmin } from "../admin/workers.ts";
import { ConfigurationError } from "../errors.ts";
import { checkFunction, parseBoolean } from "../input/options.ts";
import { callerFolder } from "../input/project.ts";
import type { MoveOptions, MoveSummary } from "../transfer/move.ts";
import { parsePool, refuseProcessOptions, type WorkerOptions } from "../work/pool.ts";
import { type EmbeddedWorker, Worker } from "../work/worker.ts";
import { type Options, parseConfig } from "./config.ts";
import type { AppEvents, Events } from "./events.ts";
import { Runtime } from "./runtime.ts";
import { findTestRuntime, shared } from "./shared.ts";

export interface EmbeddedOptions extends WorkerOptions {
  /** False leaves the recurring tasks to other processes. */
  recurring?: boolean;
}

export const RUNTIME: unique symbol = Symbol.for("jobwright.runtime");
export const OWN: unique symbol = Symbol.for("jobwright.own");

const adminsOf = (runtime: Runtime) => ({
  jobs: new JobsAdmin(runtime),
  metrics: new MetricsAdmin(runtime),
  queues: new QueuesAdmin(runtime),
  batches: new BatchesAdmin(runtime),
  workers: new WorkersAdmin(runtime),
  recurring: new RecurringAdmin(runtime),
});

/** Creates an app and makes it the one that jobs are enqueued to. Nothing connects until first use. */
export function configure(options: Options): App {
  const runtime = new Runtime(parseConfig(options, callerFolder()));
  shared.defaultRuntime = runtime;
  return new App(runtime, options);
}

export class App {
  readonly #own: Runtime;
  readonly #options: Options;
  readonly #admins = new WeakMap<Runtime, ReturnType<typeof adminsOf>>();
  #closing: Promise<void> | undefined;

  constructor(runtime: Runtime, options: Options = {}) {
    this.#own = runtime;
    this.#options = { ...options };
  }

  get jobs(): JobsAdmin {
    return this.#admin.jobs;
  }

  get queues(): QueuesAdmin {
    return this.#admin.queues;
  }

  get recurring(): RecurringAdmin {
    return this.#admin.recurring;
  }

  get batches(): BatchesAdmin {
    return this.#admin.batches;
  }

  get metrics(): MetricsAdmin {
    return this.#admin.metrics;
  }

  get workers(): WorkersAdmin {
    return this.#admin.workers;
  }

  /** @internal What the test helpers take over from it. */
  get [OWN](): { options: Options; events: Events } {
    return { options: this.#options, events: this.#own.events };
  }

  /** @internal */
  get [RUNTIME](): Runtime {
    return this.#runtime;
  }

  /** Starts a worker in this process. It installs no signal handlers. */
  async work(options: EmbeddedOptions = {}): Promise<EmbeddedWorker> {
    const { pool, recurring } = this.#parse(options);
    const worker = await Worker.start(this.#runtime, pool, this.#runtime.test?.overseer);
    try {
      if (recurring) await this.#runtime.scheduler.runUntil(worker.stopping);
      return worker;
    } catch (error) {
      await worker.stop();
      throw error;
    }
  }

  /** Runs what is due until nothing is. */
  async drain(options: EmbeddedOptions = {}): Promise<void> {
    const { pool, recurring } = this.#parse(options);
    const worker = await Worker.start(this.#runtime, pool, this.#runtime.test?.overseer);
    try {
      if (recurring && !worker.stopping.aborted) await this.#runtime.scheduler.runOnce();
      await worker.drained();
    } finally {
      await worker.stop();
    }
  }

  stats(): Promise<Stats> {
    return readStats(this.#runtime);
  }

  /** Returns a function that removes the listener. */
  on<E extends keyof AppEvents>(event: E, listener: (...args: AppEvents[E]) => unknown): () => void {
    return this.#runtime.events.on(event, listener);
  }

  /** Jobs enqueued inside `work`, however deep, go to this app in place of the default. */
  scope<T>(work: () => T): T {
    return shared.scope.run(this.#runtime, checkFunction(work, "scope's argument"));
  }

  /** Creates or upgrades the storage. Only needed under `migrate: false`. */
  async migrate(): Promise<void> {
    if (this.#closing) throw new ConfigurationError("This app has been closed. Call configure() for a new one.");
    await this.#runtime.backend.migrate();
    await this.#runtime.outbox?.backend.migrate();
  }

  /** Carries all jobs and their state to another backend, as `jobwright move` does. */
  async move(options: MoveOptions): Promise<MoveSummary> {
    const folder = callerFolder();
    const { moveJobs } = await import("../transfer/move.ts");
    return moveJobs(this.#runtime, options, folder);
  }

  /** Stops this app's workers, waits for enqueues under way, and releases its connections. */
  close(): Promise<void> {
    this.#closing ??= (async () => {
      const { workers, channel, backend, outbox, config, test } = this.#own;
      await Promise.all([...workers].map((worker) => worker.stop()));
      await channel.idle();
      for (const worker of workers) worker.abandon();
      // `jobwright work` exits next, without waiting for the tracing SDK's timer.
      await Promise.all([backend.close(), outbox?.backend.close(), test ? undefined : config.tracing?.flush()]);
    })();
    return this.#closing;
  }

  /** In a test, every app stands for the test's queue. */
  get #runtime(): Runtime {
    return this.#own.test ? this.#own : (findTestRuntime() ?? this.#own);
  }

  get #admin() {
    const runtime = this.#runtime;
    const admins = this.#admins.get(runtime) ?? adminsOf(runtime);
    this.#admins.set(runtime, admins);
    return admins;
  }

  #parse(options: EmbeddedOptions) {
    const pool = parsePool(options, this.#runtime.config.fullQueueName, ["recurring"]);
    refuseProcessOptions(pool, `Remove them here, or put the pool in configure({ workers }) and run "jobwright work".`);
    return { pool, recurring: parseBoolean(options.recurring ?? true, "recurring") };
  }
}
