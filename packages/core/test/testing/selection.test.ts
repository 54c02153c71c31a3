import { performAllLater } from "@jobwright/core";
import { withTestJobs } from "@jobwright/core/testing";
import { expect, test } from "vitest";
import { argsOf, FlakyJob, jobs, NoteJob } from "./jobs.ts";

test("a filtered run passes over a paused queue, and takes its jobs in their order once it is resumed", () =>
  withTestJobs({ jobs }, async (queue) => {
    await queue.app.queues.pause("slow");
    await queue.performEnqueuedJobs({ only: NoteJob }, async () => {
      const slow = NoteJob.set({ queue: "slow" });
      await performAllLater([slow.build(1), FlakyJob.build(0), slow.build(2), NoteJob.build(3)]);
      expect(argsOf(queue.performed)).toEqual([3]);
      await queue.app.queues.resume("slow");
      await NoteJob.performLater(4);
    });
    expect(argsOf(queue.performed)).toEqual([3, 1, 2, 4]);
    expect(queue.waiting).toMatchObject([{ jobName: "flaky" }]);
  }));

test("inline mode runs the retry that a performNow enqueues", () =>
  withTestJobs({ jobs, inline: true }, async (queue) => {
    await FlakyJob.performNow(1);
    expect(queue.performed).toMatchObject([{ executions: 2, outcome: "succeeded" }]);
  }));
