// What the jobs of batches and workflows have in common.
import { BackendError, BulkEnqueueError, JobStateError } from "@jobwright/core";
import { type Evidence, tell } from "../checks/evidence.ts";
import { linkFaults } from "../checks/faults.ts";
import { heldUntil } from "../checks/leases.ts";
import type { Story } from "../ledger/history.ts";
import { witnessNote } from "../witness.ts";
import { ChaosJob, PlannedError } from "./kind.ts";

export class MemberJob extends ChaosJob {
  static {
    this.retryOn(PlannedError, { wait: "100ms", attempts: "unlimited" });
  }

  /** Notes the error of a call to Jobwright. After an outage the job is tried again, and after a refusal it goes on. */
  protected async call(call: () => Promise<void>): Promise<void> {
    try {
      await call();
    } catch (error) {
      const cause = error instanceof BulkEnqueueError ? error.cause : error;
      witnessNote(this, { error: (cause as Error).name });
      if (!(cause instanceof JobStateError)) throw cause instanceof BackendError ? new PlannedError() : error;
    }
  }
}

/** A call may fail in an outage. It may be refused if the batch was never sealed, or the run has lost its job. */
export function* failedCalls(story: Story, evidence: Evidence): Iterable<string> {
  for (const run of story.runs) {
    for (const note of run.notes) {
      if (!("error" in note)) continue;
      const isExplained =
        note.error === JobStateError.name
          ? story.enqueue !== "acknowledged" || heldUntil(run, evidence) < note.at
          : linkFaults(run.process.machine, run.start, note.at, evidence).length > 0;
      if (!isExplained) yield `${tell(story, evidence)} got a ${note.error}, and no fault explains it.`;
    }
  }
}
