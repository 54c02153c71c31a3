import { expect } from "vitest";
import type { Case } from "../harness/cases.ts";
import { ids, range, sorted } from "../harness/lists.ts";
import { childScript } from "../harness/processes.ts";
import { Stage } from "../harness/stage.ts";
import { keyOf, type Task } from "../harness/task-jobs.ts";

/** Two keys' worth of brief jobs under a limit of two: each must run once, and no three of a key together. */
async function expectLimitHolds(stage: Stage): Promise<void> {
  const tasks = range(60).map((n) => ({ id: `${"ab"[n % 2]}${n}`, key: "ab"[n % 2], sleepMs: 5 + (n % 7) }));
  await Promise.all(tasks.map((task) => stage.enqueue(stage.jobs.TwoPerKeyJob, task)));
  await stage.emptied();
  expect(sorted(stage.ledger.ids("start").filter((id) => /^[ab]/.test(id)))).toEqual(sorted(ids(tasks)));
  for (const key of "ab") {
    expect(
      stage.ledger.peak(({ id }) => id?.[0] === key),
      `most jobs of "${key}" at once`,
    ).toBeLessThanOrEqual(2);
  }
}

export function limitCases(test: Case): void {
  test("a concurrency limit is never exceeded by racing workers", async (rig) => {
    const stage = await Stage.open(rig);
    await Promise.all(range(3).map(() => stage.work({ concurrency: 4 })));
    await expectLimitHolds(stage);
  });

  test.needing("multiProcess")("a concurrency limit is never exceeded by racing processes", async (rig) => {
    const stage = await Stage.open(rig);
    const children = range(3).map(() => stage.spawn([childScript("worker")], { concurrency: 2 }));
    // Only all three together can start six jobs, so all are at work before the race begins.
    await stage.enqueueAll(
      stage.jobs.TaskJob,
      range(6).map(() => ({ id: "warm-up", gated: true })),
    );
    for (const child of children) await child.until("it starts a job", () => stage.ledger.runs("warm-up").length === 6);
    stage.ledger.open("warm-up");
    await expectLimitHolds(stage);
  });

  test("a saturated key uses all its slots and does not hold up other keys or other jobs", async (rig) => {
    const stage = await Stage.open(rig);
    const { TaskJob, TwoPerKeyJob } = stage.jobs;
    await stage.enqueueAll(
      TwoPerKeyJob,
      range(40).map(() => ({ id: "hot", key: "hot", gated: true })),
    );
    await stage.enqueue(TwoPerKeyJob, { id: "other key", key: "Hot" });
    await stage.enqueue(TaskJob, { id: "no key" });
    await stage.work({ concurrency: 3 });
    await stage.holds({ running: 2, blocked: 38 });
    expect(sorted(stage.ledger.ids("start"))).toEqual(["hot", "hot", "no key", "other key"]);
    stage.ledger.open("hot");
    await stage.emptied();
    expect(stage.ledger.peak(({ id }) => id === "hot")).toBe(2);
  });

  test("blocked jobs get the slot by priority, then age, whatever their queue", async (rig) => {
    const stage = await Stage.open(rig);
    const { OnePerKeyJob } = stage.jobs;
    await stage.enqueue(OnePerKeyJob, { id: "holder", gated: true });
    await stage.work();
    await stage.started("holder");
    const waiting = { low: 5, older: 0, newer: 0, urgent: -1, newest: 0 };
    for (const [n, [id, priority]] of Object.entries(waiting).entries()) {
      await stage.enqueue(OnePerKeyJob, { id }, { priority, queue: `q${9 - n}` });
    }
    await stage.holds({ running: 1, blocked: 5 });
    stage.ledger.open("holder");
    await stage.emptied();
    expect(stage.ledger.ids("start")).toEqual(["holder", "urgent", "older", "newer", "newest", "low"]);
  });

  test("classes share slots through a group, and only through a group", async (rig) => {
    const stage = await Stage.open(rig);
    const member = (name: string) =>
      stage.define(name, (job) => job.limitsConcurrency({ key: keyOf, group: "shared" }));
    const [First, Second] = [member("first"), member("second")];
    await stage.enqueue(First, { id: "holder", gated: true });
    await stage.work();
    await stage.started("holder");
    await stage.enqueue(Second, { id: "member" });
    await stage.enqueue(stage.jobs.OnePerKeyJob, { id: "outsider" });
    await stage.holds({ running: 1, blocked: 1 });
    expect(stage.ledger.ids("start")).toEqual(["holder", "outsider"]);
    stage.ledger.open("holder");
    await stage.emptied();
    expect(stage.ledger.ids("start")).toEqual(["holder", "outsider", "member"]);
  });

  test("several limits on one class all hold, and jobs that need them crosswise all finish", async (rig) => {
    const stage = await Stage.open(rig);
    // An id such as "xy" names a transfer from the account x to the account y.
    const TransferJob = stage.define("transfer", (job) => {
      job.limitsConcurrency({ key: ({ id }: Task) => id.charAt(0), group: "account" });
      job.limitsConcurrency({ key: ({ id }: Task) => id.charAt(1), group: "account" });
      job.limitsConcurrency({ key: keyOf, to: 2 });
    });
    const tasks = range(4).flatMap(() => ["xy", "yx", "yz", "zx", "uv", "vu", "st"].map((id) => ({ id, sleepMs: 10 })));
    await Promise.all(range(2).map(() => stage.work({ concurrency: 4 })));
    await stage.enqueueAll(TransferJob, tasks);
    await stage.emptied();
    expect(sorted(stage.ledger.ids("start"))).toEqual(sorted(ids(tasks)));
    for (const account of "xyzuvst") {
      expect(
        stage.ledger.peak(({ id = "" }) => id.includes(account)),
        `most jobs at once on ${account}`,
      ).toBe(1);
    }
    expect(stage.ledger.peak(), "most jobs at once in all").toBeLessThanOrEqual(2);
  });

  test("in discard mode, racing enqueues fill the slots and the rest are dropped until one is free", async (rig) => {
    const stage = await Stage.open(rig);
    const DroppingJob = stage.define("dropping", (job) =>
      job.limitsConcurrency({ key: keyOf, to: 2, onConflict: "discard" }),
    );
    const apps = [stage.app, await stage.anotherApp(), await stage.anotherApp()];
    const handles = await Promise.all(
      [...apps, ...apps].map((app) => app.scope(() => DroppingJob.performLater({ id: "racer", gated: true }))),
    );
    expect(
      handles.filter(({ enqueued }) => enqueued),
      "enqueues that were accepted",
    ).toHaveLength(2);
    await stage.work();
    await stage.started("racer", 2);
    expect((await stage.enqueue(DroppingJob, { id: "dropped" })).enqueued, "while the holders run").toBe(false);
    stage.ledger.open("racer");
    await stage.emptied();
    expect((await stage.enqueue(DroppingJob, { id: "later" })).enqueued, "once they have finished").toBe(true);
    await stage.emptied();
    expect(stage.ledger.ids("start")).toEqual(["racer", "racer", "later"]);
  });

  test("a key has a record only while it is in use, however long or odd the key is", async (rig) => {
    const stage = await Stage.open(rig);
    const keys = [...range(20).map(String), "a/b", "😀".repeat(500), `${"😀".repeat(500)}!`, "NUL \0"];
    await stage.enqueueAll(
      stage.jobs.OnePerKeyJob,
      [...keys, ...keys].map((key) => ({ id: "a", key, gated: true })),
    );
    await stage.work({ concurrency: keys.length * 2 });
    await stage.started("a", keys.length);
    await stage.holds({ running: keys.length, blocked: keys.length });
    expect(await stage.client.scan("limit/")).toHaveLength(keys.length);
    stage.ledger.open("a");
    await stage.holds({});
    expect(await stage.client.scan("limit/")).toEqual([]);
  });
}
