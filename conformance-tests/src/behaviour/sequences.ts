import { expect } from "vitest";
import type { Case } from "../harness/cases.ts";
import { range } from "../harness/lists.ts";
import { Stage } from "../harness/stage.ts";
import { keyOf } from "../harness/task-jobs.ts";
import { until } from "../harness/until.ts";

export function sequenceCases(test: Case): void {
  test("one key's jobs run in enqueue order, whatever their priorities, delays and retries, and other keys go on", async (rig) => {
    const stage = await Stage.open(rig);
    const { OrderedJob } = stage.jobs;
    await stage.enqueue(OrderedJob, { id: "a", gated: true, failures: 1 });
    await stage.enqueue(OrderedJob, { id: "b" }, { wait: "100ms", priority: 5 });
    const cancelled = await stage.enqueue(OrderedJob, { id: "never" });
    await stage.enqueueAll(OrderedJob, [{ id: "c", failures: 1 }, { id: "d" }], { priority: -5, queue: "other" });
    await stage.enqueue(OrderedJob, { id: "free", key: "other" });
    await cancelled.cancel();
    await Promise.all([stage.work(), stage.work()]);
    await stage.started("free");
    await stage.holds({ running: 1, blocked: 3 });
    stage.ledger.open();
    await stage.emptied();
    expect(stage.ledger.ids("start").filter((id) => id !== "free")).toEqual(["a", "a", "b", "c", "c", "d"]);
  });

  test("a dead head holds up its key until it is deleted, unless it is to be skipped", async (rig) => {
    const stage = await Stage.open(rig);
    const Skipping = stage.define("skipping", (job) => {
      job.orderedBy(keyOf, { onDead: "skip" });
      job.retryOn(Error, { attempts: 1 });
    });
    const [head] = await stage.enqueueAll(stage.jobs.OrderedJob, [{ id: "head", failures: 2 }, { id: "held" }]);
    await stage.enqueueAll(Skipping, [{ id: "skipped", failures: 1 }, { id: "passes" }]);
    await stage.work();
    await stage.started("passes");
    await stage.holds({ dead: 2, blocked: 1 });
    await stage.app.jobs.delete(head?.id as string);
    await stage.started("held");
  });

  test("a tenant that comes late takes turns with another's backlog", async (rig) => {
    const stage = await Stage.open(rig);
    const Fair = stage.define("fair", (job) => job.fairBy(keyOf));
    const tasks = (key: string, count: number) => range(count).map(() => ({ id: key, key, sleepMs: 50 }));
    await stage.enqueueAll(Fair, tasks("a", 1000));
    await stage.work({ concurrency: 4 });
    await stage.started("a", 12);
    await (await stage.anotherApp()).queues.pause("default");
    await until("the worker has stopped", async () => (await stage.app.stats()).totals.running === 0);
    await stage.enqueueAll(Fair, tasks("b", 40));
    const before = stage.ledger.ids("start").length;
    await stage.app.queues.resume("default");
    await stage.started("a", before + 8);
    await stage.started("b", 8);
    const next = stage.ledger.ids("start").slice(before);
    expect(next.indexOf("b"), "starts before the newcomer's first").toBeLessThan(16);
    expect(
      next.slice(0, 40).filter((id) => id === "a").length,
      "the backlog's share of the next 40",
    ).toBeGreaterThanOrEqual(8);
    expect(next.slice(0, 40).filter((id) => id === "b").length, "the newcomer's share of them").toBeGreaterThanOrEqual(
      8,
    );
  });
}
