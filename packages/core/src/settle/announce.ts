import { type JobEvent, logFields } from "../app/events.ts";
import type { Runtime } from "../app/runtime.ts";
import type { Verdict } from "./verdict.ts";

/** Tells the log, listeners and those who wait for a result of an outcome that has been stored. */
export function announce({ events, results }: Runtime, { outcome, failure }: Verdict, event: JobEvent): void {
  const { job, error, waitMs } = event;
  if (outcome === "dead") events.report(error, "Job is dead", job);
  else if (outcome === "retried" && failure) {
    const fields = { ...logFields(job), executions: job.executions, waitMs, err: error };
    events.log("warn", fields, "Job failed and will be retried");
  }
  events.emit(outcome, event);
  results.look(job.id);
}
