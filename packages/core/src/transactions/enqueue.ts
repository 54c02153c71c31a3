// Enqueueing through a transaction. Where that is a plain function, a rejected promise would come too late to stop
// its commit. So nothing here waits unless it must, and for such a transaction every failure is thrown at once.

import type { Script } from "../adapter/caller.ts";
import { BOUNDS, type JobWrite } from "../adapter/contract.ts";
import type { Runtime } from "../app/runtime.ts";
import { currentRuntime } from "../app/shared.ts";
import { parseArguments } from "../arguments/schema.ts";
import type { Run } from "../define/run.ts";
import { type AnyBuiltJob, type BuiltJobs, checkBuilt, storeAll } from "../enqueue/bulk.ts";
import { storeWithCallbacks } from "../enqueue/enqueue.ts";
import { JobHandle } from "../enqueue/handle.ts";
import { beginEnqueue, prepare } from "../enqueue/prepare.ts";
import { ConfigurationError } from "../errors.ts";
import { type Entry, sizeOf } from "../store/steps.ts";
import type { Sending } from "../telemetry/tracing.ts";
import type { Carrier } from "./carrier.ts";
import { carrierOf, Scope } from "./scope.ts";
import { type Eventually, runScript, waitFor } from "./script.ts";

const cannotWait = (what: string) =>
  new ConfigurationError(
    `${what}, and a better-sqlite3 transaction cannot wait. Nothing was enqueued. Make it synchronous, or use Kysely or Knex.`,
  );

function start<T>(carrier: Carrier, script: Script<T>): Promise<T> {
  const isSynchronous = carrier.client.isSynchronous;
  const result = isSynchronous ? Promise.resolve(runScript(script)) : (async () => runScript(script))();
  return carrier instanceof Scope ? carrier.awaitBeforeCommit(result) : result;
}

/** `begin` is called inside, so that its errors are delivered like the rest. */
export function enqueueIn(carrier: Carrier, begin: (runtime: Runtime) => Run): Promise<JobHandle> {
  function* script(): Script<JobHandle> {
    const runtime = currentRuntime();
    const run = begin(runtime);
    const store = () => runScript(storeIn(carrier, runtime, run));
    if (run.definition.enqueueCallbacks.length === 0) return new JobHandle(runtime, yield* waitFor(store()));
    const storing = carrier.client.isSynchronous
      ? storeAtOnce(runtime, run, store)
      : storeWithCallbacks(run, async () => store());
    return new JobHandle(runtime, yield* waitFor(storing));
  }
  return start(carrier, script());
}

function* storeIn(carrier: Carrier, runtime: Runtime, run: Run): Script<Entry> {
  const sending = runtime.config.tracing?.sendOne();
  try {
    const job = yield* prepareFor(carrier, runtime, run, sending);
    yield* waitFor(carrier.carry(runtime, [job]));
    sending?.end(job);
    return job;
  } catch (error) {
    sending?.fail(error);
    throw error;
  }
}

function* prepareFor(
  carrier: Carrier | undefined,
  runtime: Runtime,
  run: Run,
  sending: Sending | undefined,
): Script<JobWrite> {
  run.settings = { ...run.settings, tx: carrier };
  const job = prepare(runtime, run, {}, sending);
  if (!(job instanceof Promise && carrier?.client.isSynchronous)) return yield* waitFor(job);
  job.catch(() => {});
  throw cannotWait(`The schema of ${run.definition.jobName} is asynchronous`);
}

/** The callbacks must reach the write, or halt, before they first wait. */
function storeAtOnce(runtime: Runtime, run: Run, store: () => Eventually<Entry>): Promise<Entry> {
  const { schema, jobName } = run.definition;
  // Here, since from inside the callbacks its error could only be a rejection.
  const parsed = parseArguments(schema, run.arguments, jobName);
  if (parsed instanceof Promise) parsed.catch(() => {});
  let failure: { error: unknown } | undefined;
  let isStored = false;
  const storing = storeWithCallbacks(run, async () => {
    if (failure) throw failure.error;
    try {
      const entry = store();
      isStored = true;
      return entry;
    } catch (error) {
      failure = { error };
      throw error;
    }
  });
  if (isStored || run.halted) return storing;
  failure ??= { error: cannotWait(`An enqueue callback of ${jobName} threw or waited, or its schema is asynchronous`) };
  storing.catch((error) => error === failure?.error || runtime.events.report(error, "An enqueue callback failed"));
  throw failure.error;
}

/** `performAllLater`, for jobs that name a transaction or are given one. `carrier` is one of those. */
export function enqueueAllIn(
  carrier: Carrier,
  jobs: BuiltJobs,
  given: Carrier | undefined,
): Promise<JobHandle[] | number> {
  function* script(): Script<JobHandle[] | number> {
    const runtime = currentRuntime();
    const sending = runtime.config.tracing?.sendMany();
    try {
      const stored = yield* store(runtime, sending);
      sending?.end();
      return stored;
    } catch (error) {
      sending?.fail(error);
      throw error;
    }
  }
  function* store(runtime: Runtime, sending: Sending | undefined): Script<JobHandle[] | number> {
    if (!Array.isArray(jobs)) return yield* storeStream(runtime, jobs, given, sending, carrier.client.isSynchronous);
    const parcels: Parcel[] = [];
    for (const job of jobs) parcels.push(yield* pack(runtime, job, given, sending));
    return yield* storeParcels(runtime, parcels);
  }
  return start(carrier, script());
}

type Parcel = readonly [job: JobWrite, carrier: Carrier | undefined];

function* pack(
  runtime: Runtime,
  job: AnyBuiltJob,
  given: Carrier | undefined,
  sending: Sending | undefined,
): Script<Parcel> {
  const { definition, settings } = checkBuilt(job);
  const carrier = carrierOf(definition.jobClass, settings.tx ?? given);
  const run = beginEnqueue(runtime, definition, job.arguments, settings);
  return [yield* prepareFor(carrier, runtime, run, sending), carrier];
}

function* storeParcels(runtime: Runtime, parcels: readonly Parcel[]): Script<JobHandle[]> {
  const groups = new Map<Carrier | undefined, JobWrite[]>();
  for (const [job, carrier] of parcels) if (!groups.get(carrier)?.push(job)) groups.set(carrier, [job]);
  for (const [carrier, jobs] of groups) yield* waitFor(carrier?.carry(runtime, jobs));
  const loose = groups.get(undefined);
  const handles: JobHandle[] = loose ? yield storeAll(runtime, loose) : [];
  let next = 0;
  return parcels.map(([job, carrier]) => (carrier ? new JobHandle(runtime, job) : (handles[next++] as JobHandle)));
}

function* storeStream(
  runtime: Runtime,
  jobs: BuiltJobs,
  given: Carrier | undefined,
  sending: Sending | undefined,
  isSynchronous = false,
) {
  const isAsync = Symbol.asyncIterator in jobs;
  if (isAsync && isSynchronous) throw cannotWait("The stream of jobs is asynchronous");
  const iterator = isAsync ? jobs[Symbol.asyncIterator]() : jobs[Symbol.iterator]();
  const stores: Eventually<number>[] = [];
  try {
    for (let isDone = false; !isDone; ) {
      const parcels: Parcel[] = [];
      for (let size = 0; !isDone && parcels.length < BOUNDS.batch / 2 && size < BOUNDS.batchSize / 2; ) {
        const next: IteratorResult<AnyBuiltJob> = yield* waitFor(iterator.next());
        isDone = next.done === true;
        if (isDone) break;
        const parcel = yield* pack(runtime, next.value, given, sending);
        parcels.push(parcel);
        size += sizeOf(parcel[0]);
      }
      const storing = runScript(countStored(runtime, parcels));
      stores.push(isSynchronous ? storing : yield* waitFor(storing));
    }
  } finally {
    yield* waitFor(iterator.return?.());
  }
  let stored = 0;
  for (const count of stores) stored += yield* waitFor(count);
  return stored;
}

function* countStored(runtime: Runtime, parcels: readonly Parcel[]): Script<number> {
  return (yield* storeParcels(runtime, parcels)).filter(({ enqueued }) => enqueued).length;
}
