import { expect } from "vitest";
import type { Case } from "../harness/cases.ts";
import { SHORT_LEASE, Stage } from "../harness/stage.ts";
import { keyOf, type TaskClass } from "../harness/task-jobs.ts";
import { leaveTime } from "../harness/until.ts";

const ENDINGS: Record<string, { declare(job: TaskClass): void; left: Parameters<Stage["holds"]>[0] }> = {
  "is retried": { declare: (job) => job.retryOn(Error, { wait: "1h" }), left: { scheduled: 1 } },
  "goes to dead": { declare: (job) => job.retryOn(Error, { attempts: 1 }), left: { dead: 1 } },
  "is discarded": { declare: (job) => job.discardOn(Error), left: {} },
};

/** Blocks "woken" and then "next" behind "holder", and pauses the queue of "woken", so that it cannot start. */
async function lineUp(stage: Stage, jobClass: TaskClass, others = { running: 0, blocked: 0 }) {
  await stage.enqueue(jobClass, { id: "holder", gated: true });
  await stage.started("holder");
  const woken = await stage.enqueue(jobClass, { id: "woken" }, { queue: "paused" });
  await stage.enqueue(jobClass, { id: "next" });
  await stage.holds({ running: others.running + 1, blocked: others.blocked + 2 });
  await stage.app.queues.pause("paused");
  return woken;
}

export function limitReleaseCases(test: Case): void {
  for (const [ending, { declare, left }] of Object.entries(ENDINGS)) {
    test(`a holder that ${ending} passes its slot on`, async (rig) => {
      const stage = await Stage.open(rig);
      const LimitedJob = stage.define("limited", (job) => {
        job.limitsConcurrency({ key: keyOf });
        declare(job);
      });
      await stage.enqueue(LimitedJob, { id: "holder", gated: true, failures: 1 });
      await stage.work();
      await stage.started("holder");
      await stage.enqueue(LimitedJob, { id: "next" });
      await stage.holds({ running: 1, blocked: 1 });
      stage.ledger.open("holder");
      await stage.holds(left);
      expect(stage.ledger.ids("end")).toEqual(["holder", "next"]);
      expect(await stage.client.scan("limit/"), "records of the idle key").toEqual([]);
    });
  }

  for (const action of ["cancel", "delete"] as const) {
    test(`a woken job keeps its slot from newcomers, and ${action} passes it on down the line`, async (rig) => {
      const stage = await Stage.open(rig);
      await stage.work();
      const woken = await lineUp(stage, stage.jobs.OnePerKeyJob);
      stage.ledger.open("holder");
      await stage.holds({ ready: 1, blocked: 1 });
      await stage.enqueue(stage.jobs.OnePerKeyJob, { id: "newcomer" });
      await stage.holds({ ready: 1, blocked: 2 });
      expect(await stage.app.jobs[action](woken.id)).toBe(1);
      await stage.emptied();
      expect(stage.ledger.ids("start")).toEqual(["holder", "next", "newcomer"]);
    });

    test(`in discard mode, ${action} frees the slot of a job that has not started`, async (rig) => {
      const stage = await Stage.open(rig);
      const DroppingJob = stage.define("dropping", (job) =>
        job.limitsConcurrency({ key: keyOf, onConflict: "discard" }),
      );
      const { id } = await stage.enqueue(DroppingJob, { id: "holder" });
      expect((await stage.enqueue(DroppingJob, { id: "dropped" })).enqueued).toBe(false);
      expect(await stage.app.jobs[action](id)).toBe(1);
      expect((await stage.enqueue(DroppingJob, { id: "next" })).enqueued).toBe(true);
    });
  }

  test("cancelling a blocked job frees no slot and does not strand the jobs behind it", async (rig) => {
    const stage = await Stage.open(rig);
    await stage.work();
    const blocked = await lineUp(stage, stage.jobs.OnePerKeyJob);
    await blocked.cancel();
    await leaveTime();
    expect(stage.ledger.ids("start")).toEqual(["holder"]);
    stage.ledger.open("holder");
    await stage.emptied();
    expect(stage.ledger.ids("start")).toEqual(["holder", "next"]);
  });

  test("duration takes the slot from a job that has not started, but never from one that is running", async (rig) => {
    const stage = await Stage.open(rig, { lease: SHORT_LEASE });
    const BriefJob = stage.define("brief", (job) => job.limitsConcurrency({ key: keyOf, duration: "500ms" }));
    await stage.work();
    await stage.enqueue(BriefJob, { id: "slow", key: "slow", gated: true });
    await stage.started("slow");
    await stage.enqueue(BriefJob, { id: "behind slow", key: "slow" });
    await lineUp(stage, BriefJob, { running: 1, blocked: 1 });
    stage.ledger.open("holder");
    // By the time that "woken" has lost its slot, "slow" has held its own for longer.
    await stage.started("next");
    await leaveTime();
    expect(stage.ledger.ids("start")).toEqual(["slow", "holder", "next"]);
    await stage.app.queues.resume("paused");
    await stage.started("woken");
    stage.ledger.open("slow");
    await stage.emptied();
    expect(stage.ledger.ids("start")).toEqual(["slow", "holder", "next", "woken", "behind slow"]);
  });
}
