import { expect } from "vitest";
import type { Case } from "../harness/cases.ts";
import { range, sorted } from "../harness/lists.ts";
import { childScript } from "../harness/processes.ts";
import { SHORT_LEASE, Stage } from "../harness/stage.ts";
import { RATE } from "../harness/task-jobs.ts";
import { until } from "../harness/until.ts";
import { expectWithinRate } from "./rates.ts";
import { expectEachTickOnceUpTo, ticksOf } from "./recurring.ts";

/** Each case tries several features, since starting processes is what takes the time. */
export function flowRaceCases(anyAdapter: Case): void {
  const test = anyAdapter.needing("multiProcess");

  test("among five racing processes, a unique key, a debounce, a rate, an order and a recurring task all hold", async (rig) => {
    const stage = await Stage.open(rig);
    const { ledger } = stage;
    const count = (...events: string[]) => ledger.entries().filter(({ event }) => events.includes(event)).length;
    const ended = (name: string) => ledger.ids("end").filter((id) => id.startsWith(name));
    const racers = range(5).map(() => stage.spawn([childScript("racer")], { recurs: true }));
    await until("all five are ready", () => count("quiet") === racers.length);
    const [startedAt, earlierTicks] = [Date.now(), ticksOf(stage, "tick").length];
    ledger.open("race");
    await until("all 200 unique enqueues are answered", () => count("enqueued", "dropped") === 200);
    await until("the rated and the ordered jobs have run", () => ended("rated").length + ended("ordered").length >= 45);
    await until("two more ticks have run", () => ticksOf(stage, "tick").length >= earlierTicks + 2);

    const [winner, ...others] = ledger.ids("enqueued");
    expect(others, "other unique enqueues that won").toEqual([]);
    expect(new Set(ledger.ids("dropped")), "the ids in the losers' handles").toEqual(new Set([winner]));
    const debounced = await stage.app.jobs.list({ state: "scheduled", jobName: "debounced" });
    expect(debounced.jobs, "what 25 debounced enqueues left").toHaveLength(1);
    expectWithinRate(ledger.runs("rated"), startedAt, RATE);
    expect(
      ledger.peak(({ id }) => id?.startsWith("ordered") === true),
      "most ordered jobs at once",
    ).toBe(1);
    for (const { pid } of racers) {
      expect(ended(`ordered ${pid} `), "one process's ordered jobs").toEqual(
        range(5).map((n) => `ordered ${pid} ${n}`),
      );
    }

    // Before the kills, since a tick's job may die with its worker.
    await expectEachTickOnceUpTo(stage, "tick", Math.max(...ticksOf(stage, "tick")));

    const survivor = racers.pop();
    await Promise.all(racers.map((racer) => racer.kill()));
    const lastTick = Date.now();
    await survivor?.until("it fires a tick alone", () => ticksOf(stage, "tick").some((tick) => tick > lastTick));
  });

  test("a worker that is killed leaves no key stuck, no order broken and no circuit without a probe", async (rig) => {
    const stage = await Stage.open(rig, { lease: SHORT_LEASE });
    const { ledger, jobs } = stage;
    const unique = await stage.enqueue(jobs.UniqueJob, { id: "unique", gated: true });
    await stage.enqueueAll(jobs.OrderedJob, [{ id: "first", gated: true }, { id: "second" }]);
    await stage.enqueueAll(
      jobs.RatedJob,
      range(8).map(() => ({ id: "rated", gated: true })),
    );
    // It fails once, which opens the circuit, and comes back as the probe.
    await stage.enqueue(jobs.EverythingJob, { id: "probe", failures: 1, gatedFrom: 2 });
    const child = stage.spawn([childScript("worker")], { concurrency: 20 });
    const isUnderWay = () => ["unique", "first", "rated"].every((id) => ledger.runs(id).length > 0);
    await child.until("it runs one of each", () => isUnderWay() && ledger.runs("probe").length === 2);
    await stage.enqueueAll(jobs.EverythingJob, [{ id: "same key" }, { id: "other key", key: "other" }]);
    await child.kill();

    expect(await stage.enqueue(jobs.UniqueJob, { id: "twin" })).toMatchObject({ id: unique.id, enqueued: false });
    ledger.open();
    await stage.work();
    await stage.emptied();
    const starts = ledger.ids("start");
    expect(starts.filter((id) => id === "first" || id === "second")).toEqual(["first", "first", "second"]);
    expect(starts.filter((id) => id === "probe" || id === "same key")).toEqual(["probe", "probe", "probe", "same key"]);
    const ends = [
      "unique",
      "first",
      "second",
      "probe",
      "probe",
      "same key",
      "other key",
      ...range(8).map(() => "rated"),
    ];
    expect(sorted(ledger.ids("end"))).toEqual(sorted(ends));
  });
}
