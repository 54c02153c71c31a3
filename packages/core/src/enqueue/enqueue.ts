import type { JobWrite } from "../adapter/contract.ts";
import type { Runtime } from "../app/runtime.ts";
import { currentRuntime } from "../app/shared.ts";
import { parseArguments } from "../arguments/schema.ts";
import { runCallbacks } from "../define/callbacks.ts";
import { definitionOf } from "../define/definition.ts";
import type { Settings } from "../define/enqueue-options.ts";
import type { Run } from "../define/run.ts";
import type { AnyJob } from "../define/types.ts";
import { addWrite, admitStep } from "../store/steps.ts";
import { JobHandle } from "./handle.ts";
import { beginEnqueue, prepare } from "./prepare.ts";

export async function enqueue<C extends AnyJob>(
  jobClass: AnyJob,
  args: unknown[],
  settings: Settings,
): Promise<JobHandle<C>> {
  const definition = definitionOf(jobClass);
  const runtime = currentRuntime();
  const run = beginEnqueue(runtime, definition, args, settings);
  const stored = definition.enqueueCallbacks.length > 0 ? storeWithCallbacks(runtime, run) : store(runtime, run);
  return new JobHandle(runtime, run.id, await stored);
}

async function storeWithCallbacks(runtime: Runtime, run: Run): Promise<JobWrite | undefined> {
  const { schema, jobName, enqueueCallbacks } = run.definition;
  // Callbacks never see invalid arguments. What they leave is checked again.
  const parsed = parseArguments(schema, run.arguments, jobName);
  run.parsed = parsed instanceof Promise ? await parsed : parsed;
  let storing: Promise<JobWrite | undefined> | undefined;
  let stored: JobWrite | undefined;
  await runCallbacks(enqueueCallbacks, run.view(), run, async () => {
    // An around may call next() again. One id is still sent at most once.
    storing ??= store(runtime, run);
    stored = await storing;
    return stored !== undefined;
  });
  return stored;
}

function store(runtime: Runtime, run: Run): Promise<JobWrite | undefined> {
  const job = prepare(runtime, run);
  return job instanceof Promise ? job.then((ready) => storeJob(runtime, ready)) : storeJob(runtime, job);
}

/** Resolves to the job, unless a rule dropped it. */
export function storeJob(runtime: Runtime, job: JobWrite): Promise<JobWrite | undefined> {
  return new Promise((resolve, reject) => {
    runtime.channel.push(admitStep(job) ?? addWrite([job]), {
      resolve(result) {
        if (result === true) runtime.announce(job);
        resolve(result === true ? job : undefined);
      },
      reject,
    });
  });
}
