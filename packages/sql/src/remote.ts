import { setTimeout as sleep } from "node:timers/promises";
import type { Plan, Statement } from "./plan.ts";

const MOST_DEADLOCKS = 10;

/** Runs a plan to its end. `runList` returns the results of a list's statements, in order. */
export async function drive<Result>(
  plan: Plan<Result>,
  runList: (statements: readonly Statement<unknown>[]) => Promise<unknown[]>,
): Promise<Result> {
  let step = plan.next();
  while (!step.done) step = plan.next(await runList(step.value));
  return step.value;
}

/** A deadlock's victim has been rolled back whole, so its transaction can simply start again. */
export async function retryingDeadlocks<Result>(
  isDeadlock: (error: unknown) => boolean,
  attempt: () => Promise<Result>,
): Promise<Result> {
  for (let deadlocks = 1; ; deadlocks++) {
    try {
      return await attempt();
    } catch (error) {
      if (!isDeadlock(error) || deadlocks === MOST_DEADLOCKS) throw error;
      await sleep(Math.random() * 5 * deadlocks);
    }
  }
}
