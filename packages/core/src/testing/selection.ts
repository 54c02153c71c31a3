import type { StoredJob } from "../adapter/contract.ts";
import { compareTurns } from "../adapter/order.ts";
import type { JobTest } from "./criteria.ts";
import { testJobOf } from "./history.ts";
import type { Sandbox } from "./sandbox.ts";

export interface SelectionRules {
  readonly filter?: JobTest;
  /** Asked afresh at every claim. */
  readonly includes?: (id: string) => boolean;
  /** Takes jobs that are due by this time now, in the order of their enqueues. Without it, they go as a worker takes them. */
  readonly dueBy?: number;
  /** Leaves a job that has run once, if it is to run again. */
  readonly once?: boolean;
}

/** Which of the waiting jobs a test wants to be run. */
export class Selection {
  readonly #sandbox: Sandbox;
  readonly #rules: SelectionRules;
  readonly #passes = new WeakMap<StoredJob, boolean>();
  /** Taken, and not run since: a limit has put them off, and would do so again and again. */
  readonly #putOff = new Set<string>();
  readonly #performed = new Set<string>();

  constructor(sandbox: Sandbox, rules: SelectionRules) {
    this.#sandbox = sandbox;
    this.#rules = rules;
  }

  choose(waiting: readonly StoredJob[], limit: number): StoredJob[] {
    const { history } = this.#sandbox;
    const byEnqueue = (a: StoredJob, b: StoredJob) => history.numberOf(a.id) - history.numberOf(b.id);
    const order = this.#rules.dueBy === undefined ? compareTurns : byEnqueue;
    const chosen = waiting
      .filter((job) => this.#wants(job))
      .sort(order)
      .slice(0, limit);
    for (const { id } of chosen) this.#putOff.add(id);
    return chosen;
  }

  /** The retry of an error that has reached the test waits for its time. */
  notePerformed(id: string, hasFailedTest: boolean): void {
    this.#performed.add(id);
    if (!hasFailedTest) this.#putOff.delete(id);
  }

  #wants(job: StoredJob): boolean {
    const { filter, includes, dueBy, once } = this.#rules;
    if (job.state === "scheduled" && (dueBy === undefined || this.#putOff.has(job.id))) return false;
    if (job.at > (dueBy ?? job.at) || (once && this.#performed.has(job.id)) || includes?.(job.id) === false)
      return false;
    if (!filter) return true;
    const passes = this.#passes.get(job) ?? filter(testJobOf(job, this.#sandbox.runtime.config.codec));
    this.#passes.set(job, passes);
    return passes;
  }
}
