import { currentRuntime, findRuntime } from "../app/shared.ts";
import { parseArguments } from "../arguments/schema.ts";
import { definitionOf } from "../define/definition.ts";
import type { Settings } from "../define/enqueue-options.ts";
import { lendingTo } from "../define/instances.ts";
import type { Job } from "../define/job.ts";
import { type Rerun, Run } from "../define/run.ts";
import type { AnyJob } from "../define/types.ts";
import { newId } from "../enqueue/arrival.ts";
import { storeJob } from "../enqueue/enqueue.ts";
import { prepare } from "../enqueue/prepare.ts";
import { ConfigurationError } from "../errors.ts";
import { concealFailure } from "../settle/conceal.ts";
import { notesAfter } from "../settle/destination.ts";
import { rescue } from "../settle/rescue.ts";
import type { Verdict } from "../settle/verdict.ts";
import { carrierOf } from "../transactions/scope.ts";
import { perform } from "./perform.ts";

/** Runs a job in the caller. Nothing is stored unless it asks to run again. */
export async function performNow(
  jobClass: AnyJob,
  args: unknown[],
  { queue, priority, tx }: Settings,
): Promise<unknown> {
  const definition = definitionOf(jobClass);
  const { schema, jobName } = definition;
  if (typeof jobClass.prototype.perform !== "function") {
    throw new ConfigurationError(`${jobName} has no perform method here. Call performNow on the subclass that has it.`);
  }
  const parsed = await parseArguments(schema, args, jobName);
  const run = new Run(definition, findRuntime(), newId(), parsed, { queue, priority, tx });
  run.executions = 1;
  return lendingTo(run, () => runHere(run, args));
}

async function runHere(run: Run, args: unknown[]): Promise<unknown> {
  let job: Job | undefined;
  let result: unknown;
  let verdict: Verdict | undefined;
  try {
    const instance = run.instantiate();
    job = instance instanceof Promise ? await instance : instance;
    result = await perform(run, job);
  } catch (error) {
    if (!run.rerun?.isSnooze) {
      verdict = await rescue({ run, job: job ?? run.view(), error, retries: {}, retriesUnmatched: false });
      if (!verdict.isHandled) throw verdict.failure?.error;
      result = error;
    }
  }
  verdict ??= { outcome: "retried", rerun: run.rerun };
  if (verdict.rerun) await enqueueRerun(run, args, verdict.rerun, concealFailure(run, verdict));
  return result;
}

async function enqueueRerun(run: Run, args: unknown[], rerun: Rerun, verdict: Verdict): Promise<void> {
  const runtime = currentRuntime();
  const { queue = run.queue, priority = run.priority } = rerun.settings;
  const steps = rerun.args ? undefined : run.continuation?.steps;
  const next = new Run(run.definition, runtime, run.id, rerun.args ?? args, { ...rerun.settings, queue, priority });
  const job = await prepare(runtime, next, { ...notesAfter(runtime, verdict, {}), steps });
  const carrier = carrierOf(run.definition.jobClass, run.settings.tx);
  await (carrier ? carrier.carry(runtime, [job]) : storeJob(runtime, job));
  await runtime.test?.afterEnqueue();
}
