import { expect } from "vitest";
import type { Case } from "../harness/cases.ts";
import { range } from "../harness/lists.ts";
import { Stage } from "../harness/stage.ts";
import { keyOf } from "../harness/task-jobs.ts";
import { leaveTime } from "../harness/until.ts";

export function circuitCases(test: Case): void {
  test("failures in a row open a circuit, one job probes it after each cooldown, and a success lets the rest go", async (rig) => {
    const stage = await Stage.open(rig);
    const Guarded = stage.define("guarded", (job) => {
      job.breaksCircuit({ after: 2, cooldown: "200ms", key: keyOf });
      job.retryOn(Error, { attempts: 1 });
    });
    const fails = (id: string) => ({ id, failures: 1 });
    const opening = [
      fails("f1"),
      { id: "resets" },
      fails("f2"),
      fails("f3"),
      fails("bad probe"),
      { id: "probe", gated: true },
    ];
    const backlog = range(150).map((n) => ({ id: `j${n}` }));
    await stage.work({ concurrency: 1 });
    for (const task of opening) {
      await stage.enqueue(Guarded, task);
      await stage.started(task.id);
    }
    await stage.enqueueAll(Guarded, backlog);
    await stage.work();
    await stage.enqueue(Guarded, { id: "other key", key: "other" });
    await stage.started("other key");
    await stage.holds({ running: 1, blocked: backlog.length, dead: 4 });
    await leaveTime(250);

    const { ledger } = stage;
    expect(ledger.ids("start")).toEqual(["f1", "resets", "f2", "f3", "bad probe", "probe", "other key"]);
    const [opened = 0, first = 0, second = 0] = ["f3", "bad probe", "probe"].map((id) => ledger.runs(id)[0]?.at);
    expect(Math.min(first - opened, second - first), "the shorter cooldown").toBeGreaterThanOrEqual(175);
    ledger.open();
    await stage.app.jobs.delete({ state: "dead" });
    await stage.emptied();
    expect(ledger.ids("start")).toHaveLength(7 + backlog.length);
  });
}
