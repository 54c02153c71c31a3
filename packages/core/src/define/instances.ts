// Which run a job instance stands for. One that Jobwright made carries its run. One from `instantiate` may serve many
// runs at once, and a wrapper around it would not have its #private fields, so there the async context says which.
import { AsyncLocalStorage } from "node:async_hooks";
import { ConfigurationError } from "../errors.ts";
import type { Job } from "./job.ts";
import type { Run } from "./run.ts";

// biome-ignore lint/suspicious/noExplicitAny: a constructor takes whatever its container gives it
export type Instantiate = (jobClass: new (...args: any[]) => Job) => Job | PromiseLike<Job>;

/** A run that borrows its instance. */
export interface Loan {
  readonly run: Run;
  /** The run that this one is inside, through `performNow`. */
  readonly outer: Loan | undefined;
  job?: Job;
}

const RUN = Symbol.for("jobwright.run");
const LOANS = Symbol.for("jobwright.loans");
type Carrying = Job & { [RUN]?: Run };

// On the global object, since the class may come from another loaded copy of this package than the worker.
const global = globalThis as { [LOANS]?: AsyncLocalStorage<Loan> };
global[LOANS] ??= new AsyncLocalStorage();
const loans = global[LOANS];

export function attach(job: Carrying, run: Run): Job {
  job[RUN] = run;
  return job;
}

export function findRun(job: Carrying): Run | undefined {
  const own = job[RUN];
  if (own) return own;
  let alike: Run | undefined;
  for (let loan = loans.getStore(); loan; loan = loan.outer) {
    if (loan.job === job) return loan.run;
    // A container may hand out a proxy, and call the methods on what is behind it.
    if (loan.job && Object.getPrototypeOf(loan.job) === Object.getPrototypeOf(job)) alike ??= loan.run;
  }
  return alike;
}

/** All that may touch the run's instance must happen inside this. It costs nothing in an app without `instantiate`. */
export function lendingTo<T>(run: Run, work: () => T): T {
  if (!run.runtime?.config.instantiate) return work();
  // A worker may have been started by a job, but its runs are not inside that one.
  run.loan ??= { run, outer: run.saved ? undefined : loans.getStore() };
  return loans.run(run.loan, work);
}

export async function borrow(loan: Loan, instantiate: Instantiate): Promise<Job> {
  const { jobClass, jobName } = loan.run.definition;
  const job = await instantiate(jobClass as Parameters<Instantiate>[0]);
  if (typeof job?.perform !== "function") {
    throw new ConfigurationError(
      `instantiate gave no job for ${jobName}. Return an instance of the class that it is given, or a promise of one.`,
    );
  }
  loan.job = job;
  return job;
}
