import { expect } from "vitest";
import type { Case } from "../harness/cases.ts";
import { HOUR } from "../harness/client.ts";
import { ids, range } from "../harness/lists.ts";
import { Stage } from "../harness/stage.ts";
import { leaveTime } from "../harness/until.ts";

/** Enqueues one task for each entry, in the order given. */
async function enqueueEach(stage: Stage, tasks: Record<string, { queue?: string; priority?: number }>): Promise<void> {
  for (const [id, options] of Object.entries(tasks)) await stage.enqueue(stage.jobs.TaskJob, { id }, options);
}

export function orderingCases(test: Case): void {
  test("the jobs of one queue start in order of arrival, after any that are more urgent", async (rig) => {
    const stage = await Stage.open(rig);
    const tasks = range(30).map((n) => ({ id: `plain${n}` }));
    await stage.enqueueAll(stage.jobs.TaskJob, tasks);
    await enqueueEach(stage, { urgent: { priority: -1 } });
    await stage.app.drain({ concurrency: 1 });
    expect(stage.ledger.ids("start")).toEqual(["urgent", ...ids(tasks)]);
  });

  test.needing("exactOrder")("lower priorities run first, and equal ones in order of arrival", async (rig) => {
    const stage = await Stage.open(rig);
    const plain = range(30).map((n) => `plain${n}`);
    await enqueueEach(stage, { last: { priority: 10 }, late: { priority: 9 } });
    await stage.enqueueAll(
      stage.jobs.TaskJob,
      plain.map((id) => ({ id })),
    );
    await enqueueEach(stage, { after: {}, first: { priority: -1 }, second: { priority: -1 } });
    await stage.app.drain({ concurrency: 1 });
    expect(stage.ledger.ids("start")).toEqual(["first", "second", ...plain, "after", "late", "last"]);
  });

  test("a list of queues is served in strict order, whatever the priorities, and no other queue is", async (rig) => {
    const stage = await Stage.open(rig);
    await enqueueEach(stage, {
      low: { queue: "a", priority: -9 },
      unlisted: { queue: "b" },
      high1: { queue: "a{b}:c", priority: 5 },
      high2: { queue: "a{b}:c", priority: 5 },
    });
    await stage.app.drain({ queues: ["a{b}:c", "a"], concurrency: 1 });
    expect(stage.ledger.ids("start")).toEqual(["high1", "high2", "low"]);
  });

  test("weighted queues share a worker roughly by their weights", async (rig) => {
    const stage = await Stage.open(rig);
    for (const queue of ["light", "heavy"]) {
      await stage.enqueueAll(
        stage.jobs.TaskJob,
        range(400).map(() => ({ id: queue })),
        { queue },
      );
    }
    await stage.app.drain({ queues: { light: 1, heavy: 3 }, concurrency: 1 });
    const started = stage.ledger.ids("start");
    expect(started).toHaveLength(800);
    const heavy = started.slice(0, 400).filter((id) => id === "heavy").length;
    expect(Math.abs(heavy - 300), `distance from 300 of the ${heavy} heavy jobs among the first 400`).toBeLessThan(60);
  });

  test.needing("exactOrder")(
    "prefix* serves its queues one after another, and * serves all queues as one",
    async (rig) => {
      const stage = await Stage.open(rig);
      await enqueueEach(stage, {
        z1: { queue: "z" },
        mailB: { queue: "mail-b", priority: -5 },
        y1: { queue: "y" },
        mailA: { queue: "mail-a" },
        z2: { queue: "z" },
        urgent: { queue: "zz", priority: -1 },
      });
      await stage.app.drain({ queues: ["mail*"], concurrency: 1 });
      expect(stage.ledger.ids("start")).toEqual(["mailA", "mailB"]);
      await stage.app.drain({ queues: ["*"], concurrency: 1 });
      expect(stage.ledger.ids("start").slice(2)).toEqual(["urgent", "z1", "y1", "z2"]);
    },
  );

  test("a running worker finds a queue that did not exist when it started", async (rig) => {
    const stage = await Stage.open(rig);
    await stage.work({ queues: ["mail*"] });
    for (const queue of ["mail-a", "mail-b"]) {
      await enqueueEach(stage, { [queue]: { queue } });
      await stage.emptied();
    }
    expect(stage.ledger.ids("start")).toEqual(["mail-a", "mail-b"]);
  });

  test("a paused queue accepts jobs and holds them, on every worker, until it is resumed", async (rig) => {
    const stage = await Stage.open(rig);
    await stage.work();
    await stage.app.queues.pause("held");
    await enqueueEach(stage, { held: { queue: "held", priority: -1 }, free: {} });
    await stage.work({ queues: ["held"] });
    await stage.started("free");
    await leaveTime();
    await stage.holds({ ready: 1 });
    expect(stage.ledger.ids("start")).toEqual(["free"]);
    expect(await (await stage.anotherApp()).queues.paused()).toEqual(["held"]);
    await stage.app.queues.resume("held");
    await stage.emptied();
    expect(stage.ledger.ids("start")).toEqual(["free", "held"]);
  });

  test("a short delay runs at its own time, never early, behind a long one and one of 40 days", async (rig) => {
    const stage = await Stage.open(rig);
    const { TaskJob } = stage.jobs;
    await stage.work();
    const backendTime = await stage.client.now();
    const distant = await stage.enqueue(TaskJob, { id: "distant" }, { wait: "40 days" });
    await leaveTime(200);
    await stage.enqueue(TaskJob, { id: "long" }, { wait: "1h" });
    await leaveTime(200);
    const asked = Date.now();
    await stage.enqueue(TaskJob, { id: "short" }, { wait: "700ms" });
    await stage.enqueue(TaskJob, { id: "past" }, { waitUntil: new Date(0) });
    await stage.started("short");
    await stage.holds({ scheduled: 2 });
    expect(stage.ledger.ids("start").toSorted()).toEqual(["past", "short"]);
    expect(Number(stage.ledger.runs("short")[0]?.at) - asked, "milliseconds waited, of 700").toBeGreaterThan(690);
    const hoursAway = ((await stage.client.job(distant.id)).at - backendTime) / HOUR;
    expect(hoursAway, "hours until the distant job is due").toBeCloseTo(40 * 24, 1);
  });
}
