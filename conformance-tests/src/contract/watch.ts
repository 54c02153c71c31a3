import { expect } from "vitest";
import type { Case } from "../harness/cases.ts";
import { type Client, FUTURE, job, refTo } from "../harness/client.ts";
import { childScript, startNode } from "../harness/processes.ts";
import type { Rig } from "../harness/rig.ts";
import { leaveTime, until } from "../harness/until.ts";

function watch(rig: Rig, { adapter }: Client) {
  const wakes: (readonly string[] | undefined)[] = [];
  const stop = adapter.watch?.((queues) => wakes.push(queues)) ?? (() => {});
  rig.defer(stop);
  return { wakes, stop };
}

/** A watcher may miss changes while it connects, so `change` is repeated until one is heard. */
async function expectWake(wakes: unknown[], queue: string, what: string, change: (id: string) => Promise<unknown>) {
  await leaveTime(150);
  wakes.length = 0;
  let round = 0;
  await until(`watch() wakes for the queue "${queue}" after ${what}`, async () => {
    await change(`${queue}-${round++}`);
    await leaveTime(50);
    return wakes.some((queues) => !Array.isArray(queues) || queues.includes(queue));
  });
}

export function watchCases(anyAdapter: Case): void {
  const test = anyAdapter.needing("watch");

  test("watch wakes when another adapter makes a job ready or scheduled", async (rig) => {
    const [watcher, writer] = [await rig.connect(), await rig.connect()];
    const { wakes } = watch(rig, watcher);
    await expectWake(wakes, "a", "a ready job is added", (id) => writer.add(job(id, { queue: "a" })));
    await expectWake(wakes, "b", "a scheduled job is added", (id) =>
      writer.add(job(id, { queue: "b", state: "scheduled", at: FUTURE })),
    );
    await expectWake(wakes, "c", "a blocked job is made ready", async (id) => {
      const blocked = job(id, { state: "blocked" });
      await writer.apply({ move: [{ from: refTo(blocked, await writer.add(blocked)), to: job(id, { queue: "c" }) }] });
    });
  });

  test("a watcher that has stopped hears nothing, and the adapter's other watchers carry on", async (rig) => {
    const [watcher, writer] = [await rig.connect(), await rig.connect()];
    const [stopped, staying] = [watch(rig, watcher), watch(rig, watcher)];
    await expectWake(stopped.wakes, "a", "a job is added", (id) => writer.add(job(id, { queue: "a" })));
    stopped.stop();
    stopped.wakes.length = 0;
    await expectWake(staying.wakes, "b", "another watcher stopped", (id) => writer.add(job(id, { queue: "b" })));
    expect(stopped.wakes, "wakes after stopping").toEqual([]);
  });

  test.needing("multiProcess")("watch wakes when another process adds a job", async (rig) => {
    const { wakes } = watch(rig, await rig.connect());
    await expectWake(wakes, "default", "another process adds a job", () =>
      startNode(rig, [childScript("add-job")]).succeeds("after adding a job"),
    );
  });
}
