import { type Args, Job } from "@jobwright/core";
import { z } from "zod";

export class Flaky extends Error {}

export class ChargeJob extends Job {
  static jobName = "charge";
  static args = z.object({ orderId: z.string(), cents: z.int() });
  static {
    this.queueAs("critical");
  }
  async perform(_: Args<typeof ChargeJob>) {}
}

export class NoteJob extends Job {
  static jobName = "note";
  perform(..._: unknown[]) {}
}

export class LoudNoteJob extends NoteJob {
  static jobName = "loud-note";
}

export class ParentJob extends Job {
  static jobName = "parent";
  async perform() {
    await NoteJob.performLater("child");
  }
}

export class FlakyJob extends Job {
  static jobName = "flaky";
  static {
    this.retryOn(Flaky, { wait: "5h", attempts: 3, jitter: 0 });
  }
  perform(failures: number) {
    if (this.executions <= failures) throw new Flaky("not yet");
  }
}

export class BrokenJob extends Job {
  static jobName = "broken";
  perform() {
    throw new TypeError("a bug");
  }
}

export const jobs = [ChargeJob, NoteJob, LoudNoteJob, ParentJob, FlakyJob, BrokenJob];

export const argsOf = (list: readonly { args: readonly unknown[] }[]) => list.flatMap(({ args }) => args);
