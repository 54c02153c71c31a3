import { runCallbacks } from "../define/callbacks.ts";
import type { Job } from "../define/job.ts";
import type { Run } from "../define/run.ts";

/** Calls `perform` inside its callbacks. Returns what it returns, or a promise of that. */
export function perform(run: Run, job: Job): unknown {
  return run.definition.performCallbacks.length === 0 ? job.perform(...run.arguments) : performInCallbacks(run, job);
}

async function performInCallbacks(run: Run, job: Job): Promise<unknown> {
  let result: unknown;
  await runCallbacks(run.definition.performCallbacks, job, run, async () => {
    result = await job.perform(...run.arguments);
    return !run.rerun?.isSnooze;
  });
  return result;
}
