import { MemoryStore } from "@jobwright/core/adapter";
import fc from "fast-check";
import { expect, test } from "vitest";
import { jobClass, openApp, recordKeys, remote, sleep, times } from "../worker/support.ts";

const RULES = {
  unique: (job) => job.uniqueBy(({ a }) => a),
  uniqueUntilStarted: (job) => job.uniqueBy(({ a }) => a, { until: "started" }),
  debounce: (job) => job.debounces({ key: ({ a }) => a % 5, wait: "2ms", maxWait: "5ms" }),
  order: (job) => job.orderedBy(({ b }) => b),
  fair: (job) => job.fairBy(({ c }) => c),
  circuit: (job) => job.breaksCircuit({ after: 1, cooldown: "3ms", key: ({ c }) => c }),
  window: (job) => job.limitsRate({ to: 2, per: "4ms", key: ({ c }) => c }),
  points: (job) => job.limitsRate({ to: 4, per: "5ms", kind: "points", cost: ({ b }) => b + 1 }),
  limit: (job) => job.limitsConcurrency({ to: 2 }),
  discardingLimit: (job) => job.limitsConcurrency({ to: 3, key: ({ a }) => a % 2, onConflict: "discard" }),
  expiry: (job) => job.expiresAfter("30ms"),
};

const action = fc.record({
  a: fc.nat(9),
  b: fc.nat(2),
  c: fc.nat(1),
  fails: fc.boolean(),
  wait: fc.constantFrom(undefined, undefined, "3ms"),
  priority: fc.nat(1),
  cancel: fc.option(fc.nat(5)),
});

// The lease is so long that no sweep can come to the rescue: every wake-up must come from the jobs themselves.
async function scenario(rules, actions) {
  const store = new MemoryStore();
  const [running, starts] = [new Set(), []];
  let worst = { atOnce: 0, atOnceInOrder: 0 };
  const Task = jobClass("task", async function (task) {
    running.add(task);
    starts.push(task);
    const sameKey = [...running].filter(({ b }) => b === task.b).length;
    worst = { atOnce: Math.max(worst.atOnce, running.size), atOnceInOrder: Math.max(worst.atOnceInOrder, sameKey) };
    await sleep(1);
    running.delete(task);
    this.spent(task.a % 4);
    if (task.fails && this.executions === 1) throw new Error("once");
  });
  Task.retryOn(Error, { wait: "1ms" });
  for (const rule of rules) RULES[rule](Task);
  const apps = times(2, () => openApp({ adapter: remote(store).adapter, jobs: [Task], lease: "1h", metrics: false }));
  const errors = [];
  for (const app of apps) app.on("error", (error) => errors.push(error));
  await Promise.all(apps.map((app) => app.work({ concurrency: 3 })));

  const [handles, cancelled] = [[], new Set()];
  for (const [n, { wait, priority, cancel, ...task }] of actions.entries()) {
    handles.push(await apps[n % 2].scope(() => Task.set({ wait, priority }).performLater({ n, ...task })));
    const victim = cancel === null || n % 3 > 0 ? undefined : handles.at(-1 - cancel);
    if (await victim?.cancel().catch((error) => expect(error.name).toBe("JobStateError"))) cancelled.add(victim.id);
  }
  await expect.poll(() => store.snapshot().jobs, { timeout: 10_000, interval: 5 }).toEqual([]);
  await Promise.all(apps.map((app) => app.close()));

  expect(errors).toEqual([]);
  const stuck = store
    .snapshot()
    .records.filter(({ key, expiresAt }) => expiresAt === null && !key.startsWith("worker/"));
  expect(stuck).toEqual([]);
  expect(recordKeys(store, "unique/")).toEqual([]);
  if (rules.includes("limit")) expect(worst.atOnce).toBeLessThanOrEqual(2);
  if (rules.includes("order")) {
    expect(worst.atOnceInOrder).toBeLessThanOrEqual(1);
    for (const key of [0, 1, 2]) {
      const order = starts.filter(({ b }) => b === key).map(({ n }) => n);
      expect(order).toEqual(order.toSorted((x, y) => x - y));
    }
  }
  if (rules.some((rule) => ["debounce", "discardingLimit", "expiry"].includes(rule))) return;
  const owed = handles.flatMap(({ id, enqueued }, n) => (enqueued && !cancelled.has(id) ? n : []));
  const runsOf = (n) => starts.filter((task) => task.n === n).length;
  expect(owed.map(runsOf)).toEqual(owed.map((n) => (actions[n].fails ? 2 : 1)));
}

test("any mix of rules on one class runs each job that it let in, keeps its promises and leaves nothing behind", async () => {
  const property = fc.asyncProperty(
    fc.subarray(Object.keys(RULES), { minLength: 2 }),
    fc.array(action, { minLength: 25, maxLength: 40 }),
    scenario,
  );
  await fc.assert(property, {
    seed: Number(process.env.SEED ?? 1),
    numRuns: Number(process.env.RUNS ?? 40),
    endOnFailure: true,
  });
}, 120_000);
