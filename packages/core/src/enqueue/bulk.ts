import type { JobWrite } from "../adapter/contract.ts";
import type { Runtime } from "../app/runtime.ts";
import { currentRuntime } from "../app/shared.ts";
import type { BuiltJob } from "../define/built-job.ts";
import { BulkEnqueueError, ConfigurationError } from "../errors.ts";
import { show } from "../input/show.ts";
import type { Entry } from "../store/steps.ts";
import { JobHandle } from "./handle.ts";
import { Loader } from "./loader.ts";
import { beginEnqueue, prepare } from "./prepare.ts";

// biome-ignore lint/suspicious/noExplicitAny: the jobs are of mixed classes
type AnyBuiltJob = BuiltJob<any>;

/** Enqueues an array of built jobs without enqueue callbacks. Nothing is stored unless all are valid. */
export function performAllLater(jobs: readonly AnyBuiltJob[]): Promise<JobHandle[]>;
/** Enqueues a stream of built jobs in flat memory, without enqueue callbacks. Resolves to how many were stored. */
export function performAllLater(jobs: Iterable<AnyBuiltJob> | AsyncIterable<AnyBuiltJob>): Promise<number>;
export async function performAllLater(jobs: Iterable<AnyBuiltJob> | AsyncIterable<AnyBuiltJob>) {
  if (typeof jobs !== "object" || jobs === null || !(Symbol.iterator in jobs || Symbol.asyncIterator in jobs)) {
    throw new ConfigurationError("performAllLater takes an array or other iterable of jobs made with MyJob.build().");
  }
  const runtime = currentRuntime();
  return Array.isArray(jobs) ? enqueueArray(runtime, jobs) : enqueueStream(runtime, jobs);
}

async function enqueueArray(runtime: Runtime, jobs: readonly AnyBuiltJob[]): Promise<JobHandle[]> {
  const writes: JobWrite[] = [];
  for (const job of jobs) {
    const write = prepareBuilt(runtime, job);
    writes.push(write instanceof Promise ? await write : write);
  }
  const entries = new Map<string, Entry>();
  const loader = new Loader(runtime, entries);
  for (const write of writes) if (loader.add(write)) await loader.room();
  await loader.finish();
  return writes.map((write) => new JobHandle(runtime, (entries.size > 0 && entries.get(write.id)) || write));
}

async function enqueueStream(runtime: Runtime, jobs: Iterable<AnyBuiltJob> | AsyncIterable<AnyBuiltJob>) {
  const loader = new Loader(runtime);
  try {
    for await (const job of jobs) {
      const write = prepareBuilt(runtime, job);
      if (loader.add(write instanceof Promise ? await write : write)) await loader.room();
    }
  } catch (error) {
    // Everything before the bad job is stored, so that the count says where to resume.
    throw new BulkEnqueueError(await loader.finish(), error);
  }
  return loader.finish();
}

function prepareBuilt(runtime: Runtime, job: AnyBuiltJob): JobWrite | Promise<JobWrite> {
  if (!job?.definition) {
    throw new ConfigurationError(`performAllLater takes jobs made with MyJob.build(), but got ${show(job)}.`);
  }
  return prepare(runtime, beginEnqueue(runtime, job.definition, job.arguments, job.settings));
}
