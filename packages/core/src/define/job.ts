import { type JobLogger, jobLogger } from "../app/logger.ts";
import { currentRuntime } from "../app/shared.ts";
import { BatchHandle } from "../compose/handle.ts";
import { readParentResults } from "../compose/parent-results.ts";
import { continuationOf } from "../continuation/continuation.ts";
import { each, type Items, type Pager } from "../continuation/each.ts";
import { saveProgress } from "../continuation/progress.ts";
import type { Step, StepOptions } from "../continuation/step.ts";
import { arrivalOf } from "../enqueue/arrival.ts";
import { enqueue } from "../enqueue/enqueue.ts";
import { JobHandle } from "../enqueue/handle.ts";
import { ConfigurationError, JobStateError } from "../errors.ts";
import { type CircuitOptions, parseCircuitRule } from "../features/circuit.ts";
import { type ConcurrencyOptions, parseLimitRule } from "../features/concurrency/declaration.ts";
import { type DebounceOptions, parseDebounceRule } from "../features/debounce.ts";
import { type KeyOption, parseKey } from "../features/key.ts";
import { type OrderOptions, parseOrderRule } from "../features/order.ts";
import { parsePoints, parseRateRule, type RateOptions } from "../features/rate/declaration.ts";
import { parseUniqueRule, type UniqueOptions } from "../features/unique.ts";
import { type Duration, parseDuration, parsePeriod } from "../input/duration.ts";
import { parsePriority, parseQueueName } from "../input/names.ts";
import { checkFunction, checkOptions } from "../input/options.ts";
import { performNow } from "../work/perform-now.ts";
import { parseTimeout } from "../work/time-limit.ts";
import { BuiltJob, ConfiguredJob } from "./built-job.ts";
import type { Callback } from "./callbacks.ts";
import { type Declarations, declarationsOf, definitionOf } from "./definition.ts";
import { applyOptions, ENQUEUE_OPTIONS, type EnqueueOptions } from "./enqueue-options.ts";
import {
  discardRule,
  type ErrorHook,
  type ErrorMatcher,
  type Matched,
  type RetryOptions,
  rescueRule,
  retryRule,
} from "./error-rules.ts";
import { RUN, type Run, Snoozed } from "./run.ts";
import type { AnyArguments, AnyJob, Enqueuing, Input, NamedJob, Output, Performing, Result } from "./types.ts";

type Hook<J> = (job: J) => unknown;
type AroundHook<J> = (job: J, next: () => Promise<void>) => unknown;
type Handler<C extends AnyJob, E> = (job: Performing<C>, error: E) => unknown;

const NO_SETTINGS = {};

/** Extend this, give the class a `static jobName`, and write `perform`. */
export abstract class Job {
  static {
    declarationsOf(this);
  }

  abstract perform(...args: AnyArguments): unknown;

  /** Resolves once the job is stored. */
  static performLater<C extends NamedJob>(this: C, ...args: Input<C>): Promise<JobHandle<C>> {
    return enqueue(this, args, NO_SETTINGS);
  }

  /** Runs the job here and now. An error that one of its rules handles is returned in place of the result. */
  static performNow<C extends NamedJob>(this: C, ...args: Input<C>): Promise<Result<C>> {
    return performNow(this, args, NO_SETTINGS) as Promise<Result<C>>;
  }

  /** A job to enqueue later, usually with `performAllLater`. */
  static build<C extends NamedJob>(this: C, ...args: Input<C>): BuiltJob<C> {
    return new BuiltJob(this, args, NO_SETTINGS);
  }

  static set<C extends NamedJob>(this: C, options: EnqueueOptions): ConfiguredJob<C> {
    return new ConfiguredJob(this, applyOptions(NO_SETTINGS, options));
  }

  /** The handle of a job of this class that was enqueued elsewhere. */
  static handleFor<C extends NamedJob>(this: C, id: string): JobHandle<C> {
    return JobHandle.of(currentRuntime(), definitionOf(this), id);
  }

  /** Null means the queue "default". */
  static queueAs<C extends AnyJob>(
    this: C,
    queue: string | null | ((...args: Output<C>) => string | null | undefined),
  ) {
    declarationsOf(this).queue = constantOrFunction(queue, (name) => parseQueueName(name, "The queue name"));
  }

  /** Lower runs first. The default is 0. */
  static queueWithPriority<C extends AnyJob>(
    this: C,
    priority: number | null | ((...args: Output<C>) => number | null | undefined),
  ) {
    declarationsOf(this).priority = constantOrFunction(priority, (value) => parsePriority(value, "The priority"));
  }

  /** Lets only so many jobs with the same key run at once, across all workers. */
  static limitsConcurrency<C extends AnyJob>(this: C, options: ConcurrencyOptions<Output<C>> = {}) {
    declarationsOf(this).limits.push(parseLimitRule(options as ConcurrencyOptions<never>));
  }

  /** Lets only so many jobs with the same key start in a period, across all workers. */
  static limitsRate<C extends AnyJob>(this: C, options: RateOptions<Output<C>>) {
    declarationsOf(this).rates.push(parseRateRule(options as RateOptions<never>));
  }

  /** Drops a new job while another with its key is there. The handle then names that one. */
  static uniqueBy<C extends AnyJob>(this: C, key?: KeyOption<Output<C>>, options: UniqueOptions = {}) {
    declarationsOf(this).unique = parseUniqueRule(key, options);
  }

  /** Makes a burst of enqueues with one key a single job, which runs after the burst with the latest arguments. */
  static debounces<C extends AnyJob>(this: C, options: DebounceOptions<Output<C>>) {
    declarationsOf(this).debounce = parseDebounceRule(options as DebounceOptions<never>);
  }

  /** Runs the jobs of one key one at a time, in the order in which they were enqueued. */
  static orderedBy<C extends AnyJob>(this: C, key?: KeyOption<Output<C>>, options: OrderOptions = {}) {
    declarationsOf(this).order = parseOrderRule(key, options);
  }

  /** Has the tenants of a queue take turns, so that one's backlog does not hold up another. */
  static fairBy<C extends AnyJob>(this: C, key?: KeyOption<Output<C>>) {
    declarationsOf(this).tenant = parseKey(key, "fairBy");
  }

  /** After so many failures in a row, jobs wait until one that is tried after the cooldown succeeds. */
  static breaksCircuit<C extends AnyJob>(this: C, options: CircuitOptions<Output<C>> = {}) {
    declarationsOf(this).circuit = parseCircuitRule(options as CircuitOptions<never>);
  }

  /** Discards a job that is about to start this long after it was first due. */
  static expiresAfter(duration: Duration) {
    declarationsOf(this).expiry = parsePeriod(duration, "expiresAfter");
  }

  /** Keeps the job once it has ended, by default for a day, so that `handle.result()` can give what `perform` returned. */
  static keepsResult(options: { for?: Duration } = {}) {
    checkOptions(options, ["for"], "keepsResult()");
    declarationsOf(this).keep = parsePeriod(options.for ?? "1d", `keepsResult's "for"`);
  }

  /** Aborts `signal` when a run has taken this long, which is a `TimeoutError`. Null lifts an inherited timeout. */
  static timeoutAfter(duration: Duration | null) {
    declarationsOf(this).timeout = parseTimeout(duration);
  }

  /** When the attempts run out, `onExhausted` is called and the job is dead. */
  static retryOn<C extends AnyJob, const M extends ErrorMatcher>(
    this: C,
    errors: M,
    options: RetryOptions<Matched<M>> = {},
    onExhausted?: Handler<C, Matched<M>>,
  ) {
    declarationsOf(this).errorRules.push(retryRule(errors, options, onExhausted));
  }

  /** Gives the job up without keeping it. */
  static discardOn<C extends AnyJob, const M extends ErrorMatcher>(
    this: C,
    errors: M,
    ...rest: [handler?: Handler<C, Matched<M>>] | [options: { report?: boolean }, handler?: Handler<C, Matched<M>>]
  ) {
    const [options = {}, handler] = typeof rest[0] === "function" ? [{}, rest[0]] : rest;
    declarationsOf(this).errorRules.push(discardRule(errors, options as { report?: boolean }, handler));
  }

  /** Handles the error. The job counts as done unless the handler calls `job.retryJob()`. */
  static rescueFrom<C extends AnyJob, const M extends ErrorMatcher>(
    this: C,
    errors: M,
    handler: Handler<C, Matched<M>>,
  ) {
    declarationsOf(this).errorRules.push(rescueRule(errors, handler));
  }

  /** Runs whenever a job is given up, whether discarded or dead. */
  static afterDiscard<C extends AnyJob>(this: C, hook: Handler<C, unknown>) {
    declarationsOf(this).discardHooks.push(checkFunction(hook as ErrorHook, "afterDiscard's hook"));
  }

  static beforeEnqueue<C extends AnyJob>(this: C, hook: Hook<Enqueuing<C>>) {
    addCallback(declarationsOf(this).enqueueCallbacks, "before", hook);
  }

  static aroundEnqueue<C extends AnyJob>(this: C, hook: AroundHook<Enqueuing<C>>) {
    addCallback(declarationsOf(this).enqueueCallbacks, "around", hook);
  }

  static afterEnqueue<C extends AnyJob>(this: C, hook: Hook<Enqueuing<C>>) {
    addCallback(declarationsOf(this).enqueueCallbacks, "after", hook);
  }

  static beforePerform<C extends AnyJob>(this: C, hook: Hook<Performing<C>>) {
    addCallback(declarationsOf(this).performCallbacks, "before", hook);
  }

  static aroundPerform<C extends AnyJob>(this: C, hook: AroundHook<Performing<C>>) {
    addCallback(declarationsOf(this).performCallbacks, "around", hook);
  }

  static afterPerform<C extends AnyJob>(this: C, hook: Hook<Performing<C>>) {
    addCallback(declarationsOf(this).performCallbacks, "after", hook);
  }

  /** The same through every retry. */
  get jobId(): string {
    return runOf(this).id;
  }

  get jobName(): string {
    return runOf(this).definition.jobName;
  }

  get arguments(): unknown {
    return runOf(this).arguments;
  }

  set arguments(args: unknown) {
    if (!Array.isArray(args)) throw new ConfigurationError("job.arguments must be an array.");
    runOf(this).arguments = args;
  }

  /** Which run this is, from 1. A run cut short by a crash or a shutdown is not counted. */
  get executions(): number {
    return runOf(this).executions;
  }

  get queueName(): string {
    return runOf(this).queue;
  }

  get priority(): number {
    return runOf(this).priority;
  }

  /** When it was first enqueued. */
  get enqueuedAt(): Date {
    return arrivalOf(runOf(this).id);
  }

  /** In a job of a recurring task: the time that it was scheduled for, however late it runs. */
  get tickAt(): Date | undefined {
    const { tick } = runOf(this);
    return tick === undefined ? undefined : new Date(tick);
  }

  /**
   * Aborts when the worker has to stop, or at the job's timeout. However a job that has read it then ends, it runs again
   * at no cost or, after a timeout, has failed with a `TimeoutError`.
   */
  get signal(): AbortSignal {
    return runOf(this).signal;
  }

  /** The app's logger, with this job's name and id on each line. */
  get logger(): JobLogger {
    const { runtime, definition, id } = runOf(this);
    return jobLogger(runtime?.events.logger, { jobName: definition.jobName, jobId: id });
  }

  /** The batch or workflow that this job is a callback of, or else a member of. */
  get batch(): BatchHandle | undefined {
    const { runtime, saved } = runOf(this);
    const ids = saved?.callbackOf ?? saved?.batch;
    return runtime && ids && new BatchHandle(runtime, ids);
  }

  /** In a workflow: what each of the jobs that this one waited for returned, by name. */
  parentResults<Results extends object = Record<string, unknown>>(): Promise<Results> {
    return readParentResults(startedRunOf(this, "parentResults")) as Promise<Results>;
  }

  /** Stores how far the job has got, for anyone to read. It never rejects, and need not be awaited. */
  progress(value: unknown): Promise<void> {
    return saveProgress(startedRunOf(this, "progress"), value);
  }

  /** Runs `work` unless an earlier run has finished this step, and resolves to what it returned in either case. */
  step<T>(name: string, work: (step: Step<unknown>) => T): Promise<Awaited<T>>;
  step<T, Cursor = unknown>(
    name: string,
    options: StepOptions<Cursor>,
    work: (step: Step<Cursor>) => T,
  ): Promise<Awaited<T>>;
  step(name: string, ...rest: unknown[]): Promise<unknown> {
    const [options, work] = rest.length > 1 ? rest : [{}, rest[0]];
    return continuationOf(startedRunOf(this, "step")).step(name, options as never, work as never);
  }

  /** A step that does `work` for each item, with a checkpoint after each. */
  each<Item, Cursor>(
    name: string,
    items: Items<Item> | Pager<Item, Cursor>,
    work: (item: Item) => unknown,
  ): Promise<void> {
    return each(continuationOf(startedRunOf(this, "each")), name, items, work);
  }

  /** In an enqueue callback: changes the options that the job is stored with. */
  set(options: EnqueueOptions): this {
    const run = runOf(this);
    if (run.executions > 0) throw new JobStateError("A running job cannot be changed with set(). Use retryJob().");
    run.settings = applyOptions(run.settings, options);
    return this;
  }

  /** In a before callback: skips the enqueue or the run, and the callbacks still to come. It is not a failure. */
  halt(): void {
    runOf(this).halted = true;
  }

  /** Ends this run by throwing, and runs the job again after `duration`. No attempt is used. */
  snooze(duration: Duration): never {
    startedRunOf(this, "snooze").rerun = { settings: { wait: parseDuration(duration, "snooze") }, isSnooze: true };
    throw new Snoozed("The job has snoozed. Let this error pass.");
  }

  /** Corrects the estimated cost of this run under a rate limit of the kind "points". */
  spent(points: number): void {
    startedRunOf(this, "spent").spent = parsePoints(points, "The argument of spent()");
  }

  /** Runs the job again once this run has ended, with its stored arguments unless `args` gives new ones. */
  retryJob(options: EnqueueOptions & { args?: unknown[] } = {}): void {
    checkOptions(options, [...ENQUEUE_OPTIONS, "args"], "retryJob()");
    const { args, ...rest } = options;
    if (args !== undefined && !Array.isArray(args)) {
      throw new ConfigurationError("retryJob's args must be an array of the job's arguments.");
    }
    startedRunOf(this, "retryJob").rerun = { settings: applyOptions(NO_SETTINGS, rest, "retryJob()"), args };
  }
}

function runOf(job: Job): Run {
  const run = (job as Job & { [RUN]?: Run })[RUN];
  if (run) return run;
  throw new JobStateError(
    "This job is not running, so it has no run state. Use it in perform or a callback, not in the constructor, and run it with performNow.",
  );
}

function startedRunOf(job: Job, method: string): Run {
  const run = runOf(job);
  if (run.executions > 0) return run;
  throw new JobStateError(`${method}() is for a running job. In an enqueue callback, use job.set({ wait }).`);
}

function constantOrFunction(value: unknown, check: (value: unknown) => unknown): Declarations["queue"] {
  if (typeof value === "function") return value as Declarations["queue"];
  const constant = value === null ? null : check(value);
  return () => constant;
}

function addCallback(callbacks: Callback[], kind: Callback["kind"], run: unknown): void {
  callbacks.push({ kind, run: checkFunction(run as Callback["run"], "A callback") });
}
