import { expect } from "vitest";
import type { Case } from "../harness/cases.ts";
import { range } from "../harness/lists.ts";
import { Stage } from "../harness/stage.ts";
import { leaveTime, until } from "../harness/until.ts";

export function reservationCases(test: Case): void {
  test("reserved slots stay free under a backlog, and take an urgent job from any of the pool's queues", async (rig) => {
    const stage = await Stage.open(rig);
    const backlog = range(6).map((n) => ({ id: `j${n}`, gated: true }));
    await stage.enqueueAll(stage.jobs.TaskJob, backlog.slice(0, 4));
    await stage.enqueueAll(stage.jobs.TaskJob, backlog.slice(4), { priority: -4 });
    await stage.work({ queues: ["default", "last"], concurrency: 3, reserved: { slots: 1, priority: -5 } });
    await until("two jobs have started", () => stage.ledger.ids("start").length >= 2);
    await leaveTime();
    await stage.enqueue(stage.jobs.TaskJob, { id: "urgent" }, { priority: -5, queue: "last" });
    await until("the urgent job has ended", () => stage.ledger.ids("end").includes("urgent"));
    expect(stage.ledger.ids("start"), "the jobs that have started").toHaveLength(3);
    stage.ledger.open();
    await stage.emptied();
  });
}
