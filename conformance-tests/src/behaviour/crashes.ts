import { expect } from "vitest";
import type { Case } from "../harness/cases.ts";
import { childRunning } from "../harness/command.ts";
import { ids, range, sorted } from "../harness/lists.ts";
import { SHORT_LEASE, SHORT_LEASE_MS, Stage } from "../harness/stage.ts";
import { leaveTime, until } from "../harness/until.ts";

export function crashCases(anyAdapter: Case): void {
  const test = anyAdapter.needing("multiProcess");

  test("a job whose worker is killed runs again elsewhere, with no attempt used", async (rig) => {
    const stage = await Stage.open(rig, { lease: SHORT_LEASE });
    await stage.enqueue(stage.jobs.TaskJob, { id: "a", gated: true });
    const child = await childRunning(stage, "a");
    await child.kill();
    await Promise.all([stage.work(), stage.work()]);
    await stage.started("a", 2);
    stage.ledger.open("a");
    await stage.emptied();
    expect(stage.ledger.runs("a")).toMatchObject([
      { pid: child.pid, executions: 1 },
      { pid: process.pid, executions: 1 },
    ]);
  });

  test.needing("crashCount")("a crash is counted against the job", async (rig) => {
    const stage = await Stage.open(rig, { lease: SHORT_LEASE });
    const { id } = await stage.enqueue(stage.jobs.TaskJob, { id: "a", gated: true });
    await (await childRunning(stage, "a")).kill();
    await Promise.all([stage.work(), stage.work()]);
    await stage.started("a", 2);
    expect(await stage.app.jobs.get(id)).toMatchObject({ state: "running", crashes: 1 });
  });

  test("a living worker keeps its job for longer than its lease", async (rig) => {
    const stage = await Stage.open(rig, { lease: SHORT_LEASE });
    await stage.enqueue(stage.jobs.TaskJob, { id: "a", gated: true });
    const child = await childRunning(stage, "a");
    await stage.work();
    await leaveTime(SHORT_LEASE_MS * 2);
    stage.ledger.open("a");
    await stage.emptied();
    expect(stage.ledger.runs("a")).toMatchObject([{ pid: child.pid }]);
  });

  test("the slot of a killed holder is freed, and its line moves on within the limit", async (rig) => {
    const stage = await Stage.open(rig, { lease: SHORT_LEASE });
    await stage.enqueue(stage.jobs.OnePerKeyJob, { id: "holder", gated: true });
    const child = await childRunning(stage, "holder");
    await stage.enqueueAll(
      stage.jobs.OnePerKeyJob,
      ["a", "b", "c"].map((id) => ({ id, sleepMs: 20 })),
    );
    await stage.holds({ running: 1, blocked: 3 });
    await child.kill();
    stage.ledger.open("holder");
    await stage.work();
    await stage.emptied();
    expect(sorted(stage.ledger.ids("end"))).toEqual(["a", "b", "c", "holder"]);
    expect(
      stage.ledger.peak(({ pid }) => pid !== child.pid),
      "most jobs at once after the kill",
    ).toBe(1);
  });

  test("jobs that a killed worker had claimed ahead, or finished but not settled, are not lost", async (rig) => {
    const stage = await Stage.open(rig, { lease: SHORT_LEASE });
    const tasks = range(300).map((n) => (n === 150 ? { id: "fatal", mishap: "die" as const } : { id: `j${n}` }));
    await stage.enqueueAll(stage.jobs.TaskJob, tasks);
    await (await childRunning(stage, "fatal", { concurrency: 1 })).kill();
    const startedBefore = stage.ledger.ids("start");
    await stage.work();
    await stage.emptied();
    expect(sorted([...new Set(stage.ledger.ids("end"))])).toEqual(sorted(ids(tasks)));
    const unstarted = (id: string) => !startedBefore.includes(id);
    const firstRuns = sorted(stage.ledger.ids("start").filter(unstarted));
    expect(firstRuns, "jobs that had not started run once").toEqual(sorted(ids(tasks).filter(unstarted)));
    expect(
      stage.ledger.entries().filter(({ executions = 1 }) => executions > 1),
      "runs that lost an attempt",
    ).toEqual([]);
  });

  for (const [outcome, mishap] of [
    ["success", "freeze"],
    ["failure", "freezeThenThrow"],
  ] as const) {
    test(`the late ${outcome} of a worker that was frozen past its lease changes nothing`, async (rig) => {
      const stage = await Stage.open(rig, { lease: SHORT_LEASE });
      const { id } = await stage.enqueue(stage.jobs.OnePerKeyJob, { id: "a", gated: true, mishap });
      const child = await childRunning(stage, "a");
      await stage.work();
      await stage.started("a", 2);
      await stage.enqueue(stage.jobs.OnePerKeyJob, { id: "next" });
      await stage.holds({ running: 1, blocked: 1 });
      const recovered = await stage.client.job(id);
      child.signal("SIGCONT");
      await child.until("its run ends", () => stage.ledger.ids("end").includes("a"));
      child.signal("SIGTERM");
      await child.succeeds("once it has settled and stopped");
      expect(await stage.client.jobs(id), "the job, which now belongs to another worker").toEqual([recovered]);
      expect(stage.ledger.runs("next"), "runs of the job that waits for its slot").toEqual([]);
      stage.ledger.open("a");
      await stage.emptied();
      expect(stage.ledger.ids("start")).toEqual(["a", "a", "next"]);
    });
  }

  test("drain stays until it has recovered and run the jobs under an expired lease", async (rig) => {
    const stage = await Stage.open(rig, { lease: SHORT_LEASE });
    await stage.enqueue(stage.jobs.TaskJob, { id: "a", gated: true });
    await (await childRunning(stage, "a")).kill();
    // The margin covers a heartbeat that was on its way.
    const expired = (await stage.client.now()) + SHORT_LEASE_MS + 300;
    stage.ledger.open("a");
    await until("the lease has expired", async () => (await stage.client.now()) > expired);
    await stage.app.drain();
    expect(stage.ledger.ids("end")).toEqual(["a"]);
    expect((await stage.client.adapter.count()).queues).toEqual([]);
  });
}
