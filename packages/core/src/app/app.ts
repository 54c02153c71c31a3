import { BatchesAdmin } from "../admin/batches.ts";
import { JobsAdmin } from "../admin/jobs.ts";
import { QueuesAdmin } from "../admin/queues.ts";
import { RecurringAdmin } from "../admin/recurring.ts";
import { readStats, type Stats } from "../admin/stats.ts";
import { WorkersAdmin } from "../admin/workers.ts";
import { ConfigurationError } from "../errors.ts";
import { checkFunction, parseBoolean } from "../input/options.ts";
import { callerFolder } from "../input/project.ts";
import { parsePool, refuseProcessOptions, type WorkerOptions } from "../work/pool.ts";
import { type EmbeddedWorker, Worker } from "../work/worker.ts";
import { type Options, parseConfig } from "./config.ts";
import type { AppEvents } from "./events.ts";
import { Runtime } from "./runtime.ts";
import { shared } from "./shared.ts";

export interface EmbeddedOptions extends WorkerOptions {
  /** False leaves the recurring tasks to other processes. */
  recurring?: boolean;
}

export const RUNTIME: unique symbol = Symbol.for("jobwright.runtime");

/** Creates an app and makes it the one that jobs are enqueued to. Nothing connects until first use. */
export function configure(options: Options): App {
  const runtime = new Runtime(parseConfig(options, callerFolder()));
  shared.defaultRuntime = runtime;
  return new App(runtime);
}

export class App {
  readonly jobs: JobsAdmin;
  readonly queues: QueuesAdmin;
  readonly recurring: RecurringAdmin;
  readonly batches: BatchesAdmin;
  readonly workers: WorkersAdmin;
  readonly #runtime: Runtime;
  #closing: Promise<void> | undefined;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    this.jobs = new JobsAdmin(runtime);
    this.queues = new QueuesAdmin(runtime);
    this.batches = new BatchesAdmin(runtime);
    this.workers = new WorkersAdmin(runtime);
    this.recurring = new RecurringAdmin(runtime);
  }

  /** @internal */
  get [RUNTIME](): Runtime {
    return this.#runtime;
  }

  /** Starts a worker in this process. It installs no signal handlers. */
  async work(options: EmbeddedOptions = {}): Promise<EmbeddedWorker> {
    const { pool, recurring } = this.#parse(options);
    const worker = await Worker.start(this.#runtime, pool);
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
    const worker = await Worker.start(this.#runtime, pool);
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

  /** Stops this app's workers, waits for enqueues under way, and releases its connections. */
  close(): Promise<void> {
    this.#closing ??= (async () => {
      const { workers, channel, backend, outbox } = this.#runtime;
      await Promise.all([...workers].map((worker) => worker.stop()));
      await channel.idle();
      for (const worker of workers) worker.abandon();
      await Promise.all([backend.close(), outbox?.backend.close()]);
    })();
    return this.#closing;
  }

  #parse(options: EmbeddedOptions) {
    const pool = parsePool(options, this.#runtime.config.fullQueueName, ["recurring"]);
    refuseProcessOptions(pool, `Remove them here, or put the pool in configure({ workers }) and run "jobwright work".`);
    return { pool, recurring: parseBoolean(options.recurring ?? true, "recurring") };
  }
}
