import { expect, test, vi } from "vitest";
import { Declined, jobClass, start, Timeout, throwing } from "./setup.ts";

test("it runs inline with the very arguments, with perform callbacks only, and ignores waits", async () => {
  const seen = [];
  const Echo = jobClass(
    (c) => [c.beforeEnqueue(() => seen.push("enqueue")), c.beforePerform((job) => seen.push(job.executions))],
    async (_, value) => value,
  );
  const { count } = start([Echo]);
  const unstorable = () => {};
  expect(await Echo.set({ wait: "1h" }).performNow(unstorable)).toBe(unstorable);
  expect([seen, await count()]).toEqual([[1], 0]);
});

test("it ignores limits", async () => {
  const Sync = jobClass(
    (c) => c.limitsConcurrency({ onConflict: "discard" }),
    () => "ran",
  );
  start([Sync]);
  await Sync.performLater();
  expect(await Sync.performNow()).toBe("ran");
});

test("an unmatched error is thrown to the caller after afterDiscard, and is not retried", async () => {
  const error = new Timeout();
  const hook = vi.fn();
  const Failing = jobClass((c) => [c.discardOn(Declined), c.afterDiscard(hook)], throwing(error));
  const { count } = start([Failing]);
  await expect(Failing.performNow()).rejects.toBe(error);
  expect([hook.mock.calls.length, await count()]).toEqual([1, 0]);
});

test.each([
  ["discardOn", (c) => c.discardOn(Timeout)],
  ["rescueFrom", (c) => c.rescueFrom(Timeout, () => {})],
  ["an exhausted retryOn's handler", (c) => c.retryOn(Timeout, { attempts: 1 }, () => {})],
])("an error handled by %s is returned", async (_, declare) => {
  const error = new Timeout();
  const { count } = start([]);
  expect(await jobClass(declare, throwing(error)).performNow()).toBe(error);
  expect(await count()).toBe(0);
});

test("an exhausted retryOn without a handler throws", async () => {
  start([]);
  const Failing = jobClass((c) => c.retryOn(Timeout, { attempts: 1 }), throwing(new Timeout()));
  await expect(Failing.performNow()).rejects.toThrow(Timeout);
});

test("retryOn enqueues a real retry, and the inline run counts as the first attempt", async () => {
  const error = new Timeout();
  const Failing = jobClass((c) => c.retryOn(Timeout, { attempts: 3, wait: "1h" }), throwing(error));
  const { app, advance, runOut } = start([Failing]);
  expect(await Failing.set({ queue: "low" }).performNow("a")).toBe(error);
  const [{ id }] = (await app.jobs.list({ state: "scheduled" })).jobs;
  advance(2 * 3_600_000);
  await runOut();
  const details = await app.jobs.get(id);
  expect(details).toMatchObject({ state: "dead", queue: "low", arguments: ["a"], executions: 3 });
  expect(details.errors).toHaveLength(3);
});

test("snooze enqueues the job", async () => {
  const Poll = jobClass(undefined, (job) => job.snooze("1h"));
  const { app } = start([Poll]);
  expect(await Poll.performNow("a")).toBeUndefined();
  expect((await app.jobs.list({ state: "scheduled" })).jobs).toMatchObject([{ arguments: ["a"], errors: [] }]);
});
