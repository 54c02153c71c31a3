import { clearInterval, setInterval } from "node:timers";
import { setTimeout as sleep } from "node:timers/promises";
import { QueuesAdmin } from "../admin/queues.ts";
import type { WorkerEvent } from "../app/events.ts";
import type { Runtime } from "../app/runtime.ts";
import { ConfigurationError, InterruptedError } from "../errors.ts";
import { FEATURES } from "../features/index.ts";
import { type Duration, parseDuration } from "../input/duration.ts";
import { checkOptions } from "../input/options.ts";
import { Settler } from "../settle/settler.ts";
import { Channel } from "../store/channel.ts";
import { endsWithin, LONGEST_TIMER } from "../store/deadline.ts";
import { Chores } from "./chores.ts";
import { Heartbeat } from "./heartbeat.ts";
import { Intake } from "./intake.ts";
import { Lease } from "./lease.ts";
import type { Pool } from "./pool.ts";
import { recoverOrphans } from "./recovery.ts";
import { Runner } from "./runner.ts";

export interface EmbeddedWorker {
  readonly id: string;
  /** Takes no more jobs, and lets the running ones go on. */
  quiet(): void;
  /**
   * Goes quiet and waits for the running jobs, aborting their `signal` shortly before the timeout (by default,
   * `shutdownTimeout`). A job that outlasts it stays this worker's until its code ends or the process does.
   */
  stop(options?: { timeout?: Duration }): Promise<void>;
}

/** How long before the deadline `signal` aborts, at most. */
const ABORT_LEAD = 2000;
/** After the deadline, how long the last outcomes may take to be stored. */
const LAST_WRITES = 3000;

/** Wires one pool's parts together, and takes them through start, quiet and stop. */
export class Worker implements EmbeddedWorker {
  readonly #runtime: Runtime;
  readonly #pool: Pool;
  readonly #abandoned = new AbortController();
  readonly #lease: Lease;
  readonly #chores: Chores;
  readonly #heartbeat: Heartbeat;
  readonly #intake: Intake;
  readonly #channel: Channel;
  readonly #settler: Settler;
  readonly #runner: Runner;
  /** A worker keeps its process alive until it is stopped, even while quiet. */
  #keepAlive: NodeJS.Timeout | undefined;
  #whenSettled: (() => void)[] = [];
  #isQuiet = false;
  #finishing: Promise<void> | undefined;
  #hasShutDown = false;

  static async start(runtime: Runtime, pool: Pool): Promise<Worker> {
    if (runtime.config.registry.size === 0) {
      throw new ConfigurationError("A worker needs job classes to run. List them in configure({ jobs: [MyJob] }).");
    }
    const worker = new Worker(runtime, pool);
    runtime.workers.add(worker);
    try {
      const [paused] = await Promise.all([new QueuesAdmin(runtime).paused(), runtime.warnOnce()]);
      if (!worker.#isQuiet) await worker.#heartbeat.start();
      if (!worker.#isQuiet) worker.#open(paused);
      return worker;
    } catch (error) {
      worker.abandon();
      throw error;
    }
  }

  private constructor(runtime: Runtime, pool: Pool) {
    const lease = new Lease(runtime, pool);
    this.#runtime = runtime;
    this.#pool = pool;
    this.#lease = lease;
    this.#chores = new Chores(runtime);
    this.#heartbeat = new Heartbeat(runtime, lease, this.#chores, {
      renewed: () => this.#onRenewal(),
      expired: () => this.#onLeaseTrouble(false),
      revoked: () => this.#onLeaseTrouble(true),
    });
    this.#intake = new Intake(runtime, pool, lease, {
      room: () => this.#runner.room(),
      accept: (jobs) => this.#runner.accept(jobs),
      refuse: (jobs) => jobs.forEach((job) => void this.#settler.handBack(job)),
      pausedChanged: (paused) => this.#runner.handBack(({ queue }) => paused.includes(queue)),
      leaseIsGone: () => {
        lease.distrust();
        this.#heartbeat.beatNow();
      },
      flush: () => this.#channel.flush(),
    });
    const channel = new Channel(runtime.backend, {
      claimer: this.#intake,
      persistUntil: this.#abandoned.signal,
      onTrouble: (error) => runtime.events.report(error, "The worker cannot reach its backend, and keeps trying"),
    });
    this.#channel = channel;
    this.#settler = new Settler(runtime, channel, this.#abandoned.signal, () => this.#notifySettled());
    this.#runner = new Runner({ runtime, concurrency: pool.concurrency, lease, channel, settler: this.#settler });
  }

  get id(): string {
    return this.#lease.worker;
  }

  wake(queue?: string): void {
    this.#intake.wake(queue);
  }

  quiet(): void {
    if (this.#isQuiet) return;
    this.#takeNoMore();
    this.#runtime.events.emit("quiet", this.#event());
  }

  async stop(options: { timeout?: Duration } = {}): Promise<void> {
    checkOptions(options, ["timeout"], "stop()");
    const { timeout } = options;
    await this.shutDown(
      timeout === undefined ? this.#runtime.config.shutdownTimeout : parseDuration(timeout, "timeout"),
    );
  }

  /** With `isExiting`, the caller promises to end the process next, so jobs that are still running can be handed back. */
  async shutDown(timeout: number, { isExiting = false } = {}): Promise<void> {
    this.quiet();
    this.#finishing ??= this.#finish();
    const lead = Math.min(ABORT_LEAD, timeout / 5);
    if (!(await endsWithin(timeout - lead, this.#finishing))) {
      const reason = new InterruptedError("The worker is stopping.");
      for (const execution of this.#runner.running) execution.interrupt(reason);
      await endsWithin(lead, this.#finishing);
    }
    if (isExiting) this.#runner.handBackRunning();
    await endsWithin(LAST_WRITES, this.#channel.idle());
    if (this.#runner.held === 0 && !(await endsWithin(this.#channel.isIdle ? LAST_WRITES : 0, this.#finishing))) {
      this.abandon();
    }
    clearInterval(this.#keepAlive);
    if (this.#hasShutDown) return;
    this.#hasShutDown = true;
    this.#runtime.events.emit("shutdown", this.#event());
  }

  /** Stops talking to the backend. Whatever the worker still holds is recovered when its lease expires. */
  abandon(): void {
    this.#abandoned.abort();
    this.#takeNoMore();
    clearInterval(this.#keepAlive);
    void this.#heartbeat.stop();
    this.#runtime.workers.delete(this);
    this.#notifySettled();
  }

  /** Resolves once nothing is due and nothing is running here, or the worker goes quiet. */
  async drained(): Promise<void> {
    try {
      await this.#drain();
    } catch (error) {
      // Closing the app cuts the last checks short.
      if (!this.#isQuiet) throw error;
    }
  }

  async #drain(): Promise<void> {
    while (!this.#isQuiet) {
      await this.#untilSettled();
      // Jobs may have enqueued others without waiting for them.
      await this.#runtime.channel.idle();
      const { recovered, underExpiredLease } = await recoverOrphans(this.#runtime);
      const repaired = await this.#chores.sweep();
      this.#intake.wake();
      await this.#untilSettled();
      if (this.#intake.failure) throw this.#intake.failure;
      const isBusy = recovered > 0 || repaired || !this.#runtime.channel.isIdle;
      if (!isBusy && underExpiredLease === 0 && this.#intake.isExhausted) return;
      if (!isBusy) await sleep(Math.min(this.#runtime.config.lease / 4, 250));
    }
  }

  #takeNoMore(): void {
    this.#isQuiet = true;
    this.#intake.close();
    this.#runner.close();
  }

  #open(paused: readonly string[]): void {
    this.#keepAlive = setInterval(() => {}, LONGEST_TIMER);
    this.#intake.open(paused);
    this.#runtime.events.emit("startup", this.#event());
  }

  /** Waits, for however long, until the worker holds no job and has nothing left to store. */
  async #untilSettled(): Promise<void> {
    while (!this.#abandoned.signal.aborted) {
      await this.#channel.idle();
      if (!this.#channel.isIdle) continue;
      if (this.#runner.held === 0 && this.#settler.unsettled === 0) return;
      await new Promise<void>((resolve) => this.#whenSettled.push(resolve));
    }
  }

  #notifySettled(): void {
    if (this.#whenSettled.length > 0) for (const resolve of this.#whenSettled.splice(0)) resolve();
  }

  async #finish(): Promise<void> {
    await this.#untilSettled();
    await this.#heartbeat.stop();
    if (this.#abandoned.signal.aborted) return;
    // A lease that stays behind covers no job, and another worker deletes it.
    await this.#lease.release().catch(() => {});
    this.#runtime.workers.delete(this);
  }

  #onRenewal(): void {
    this.#runner.accept([]);
    if (this.#intake.isHungry()) this.#channel.flush();
    this.#runtime.events.emit("heartbeat", this.#event());
  }

  #onLeaseTrouble(isRevoked: boolean): void {
    this.#runner.handBack();
    const reason = new InterruptedError(
      isRevoked
        ? "The worker was silent for longer than its lease, so its jobs were given to others."
        : "The worker could not renew its lease in time.",
    );
    for (const execution of this.#runner.running) {
      if (isRevoked || FEATURES.some((feature) => feature.needsLease(execution.notes))) execution.interrupt(reason);
    }
    if (isRevoked) this.#runtime.events.report(reason, "The worker lost its lease, and is taking a new one");
  }

  #event(): WorkerEvent {
    return { worker: { id: this.id, queues: this.#pool.patterns, concurrency: this.#pool.concurrency } };
  }
}
