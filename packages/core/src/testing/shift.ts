import { ConfigurationError } from "../errors.ts";
import { Chores } from "../work/chores.ts";
import { parsePool } from "../work/pool.ts";
import { prune } from "../work/pruning.ts";
import { Worker } from "../work/worker.ts";
import { Observer, type Plan } from "./observer.ts";
import type { Sandbox } from "./sandbox.ts";

export interface ShiftPlan extends Plan {
  /** Where the clock is to go. It is asked as the shift starts. */
  readonly until?: () => number;
  readonly recurring?: boolean;
}

/** One real worker, from its start until nothing that the test has asked for is left. */
export class Shift extends Observer {
  readonly #sandbox: Sandbox;
  readonly #plan: ShiftPlan;
  #performedBeforeMove = 0;

  constructor(sandbox: Sandbox, plan: ShiftPlan) {
    super(sandbox, plan);
    this.#sandbox = sandbox;
    this.#plan = plan;
  }

  /** Nothing is claimed ahead, so the order is exact and a failure leaves the other jobs as they were. */
  override get jobsLeft(): number {
    return this.#isOver ? 0 : (this.#plan.concurrency ?? 1) - this.running;
  }

  /** Resolves to how many runs there were. */
  async work(): Promise<number> {
    const { runtime, backend, failures } = this.#sandbox;
    const { selection, concurrency = 1, until } = this.#plan;
    const end = until?.() ?? 0;
    backend.chooser =
      selection &&
      ((claim) => {
        try {
          return selection.choose(claim);
        } catch (error) {
          // To the worker, a predicate's error would be an outage to wait out.
          failures.add(error);
          return [];
        }
      });
    let worker: Worker | undefined;
    try {
      worker = await Worker.start(runtime, parsePool({ concurrency }, runtime.config.fullQueueName), this);
      await this.#workUntil(worker, end);
    } catch (error) {
      // Nobody is waiting for the shift of a test that has ended.
      if (!this.#sandbox.isClosed) throw error;
    } finally {
      if (this.#sandbox.isClosed) worker?.abandon();
      else await worker?.stop();
      backend.chooser = undefined;
    }
    return this.performed;
  }

  get #isOver(): boolean {
    const { failures, isClosed } = this.#sandbox;
    return isClosed || !failures.isEmpty || this.#plan.interruption?.hasHappened === true || this.#isAtLimit;
  }

  get #isAtLimit(): boolean {
    return this.performed - this.#performedBeforeMove > this.#sandbox.maxRuns;
  }

  /** The clock moves only while no job is running, and only to the next moment at which something is due. */
  async #workUntil(worker: Worker, end: number): Promise<void> {
    const { runtime, backend, clock, failures } = this.#sandbox;
    const chores = new Chores(runtime);
    for (;;) {
      await prune(runtime);
      if (this.#plan.recurring) await runtime.scheduler.runOnce();
      do await this.#settle(worker);
      while (!this.#isOver && (await chores.sweep()));
      failures.throwAny();
      if (this.#isAtLimit) throw this.#endlessError();
      if (this.#isOver || clock.now() >= end) return;
      clock.moveTo(Math.min(end, backend.nextDue, await this.#nextTick()));
      this.#performedBeforeMove = this.performed;
    }
  }

  async #settle(worker: Worker): Promise<void> {
    const { runtime, backend } = this.#sandbox;
    for (let version = -1; version !== backend.version; ) {
      version = backend.version;
      worker.wake();
      await worker.untilSettled();
      // Jobs may have enqueued others without waiting for them.
      await runtime.channel.idle();
    }
  }

  async #nextTick(): Promise<number> {
    const tasks = this.#plan.recurring ? await this.#sandbox.app.recurring.list() : [];
    return Math.min(...tasks.map(({ nextTickAt }) => Number(nextTickAt ?? Number.POSITIVE_INFINITY)));
  }

  #endlessError(): Error {
    const { maxRuns, history } = this.#sandbox;
    return new ConfigurationError(
      `Jobs have run more than ${maxRuns} times while the clock stood still, most recently ${history.performed.at(-1)?.jobName}. If a job retries, snoozes or enqueues itself without end, use drain({ advance }), which keeps delays. Otherwise raise maxRuns.`,
    );
  }
}
