import { expect, test, vi } from "vitest";
import { Declined, jobClass, start, Timeout, throwing } from "./setup.ts";

/** Runs a job that throws `error` once, and gives what became of it. */
async function fail(error, declare) {
  const Failing = jobClass(declare, throwing(error));
  const world = start([Failing]);
  const handle = await Failing.performLater("arg");
  await world.app.drain();
  return { ...world.events, state: await handle.status(), details: await world.stored(handle) };
}

test("the last declared match wins, however general, and subclasses of an error match", async () => {
  const seen = [];
  class Slow extends Timeout {}
  await fail(new Slow(), (c) => {
    c.discardOn(Slow, () => seen.push("exact"));
    c.rescueFrom([Declined, Timeout], () => seen.push("general"));
    c.retryOn(RangeError);
  });
  expect(seen).toEqual(["general"]);
});

test("a test can match anything thrown, and one that throws does not match", async () => {
  const { state, error } = await fail("busy", (c) => {
    c.discardOn({ when: (thrown) => thrown === "busy" });
    c.retryOn({ when: (thrown) => thrown.response.status === 429 });
  });
  expect(state).toBe("gone");
  expect(error).toEqual([expect.any(TypeError)]);
});

test("causes are searched only if the error itself has no match, and the handler gets the cause", async () => {
  const cause = new Declined();
  const inner = vi.fn();
  const outer = vi.fn();
  await fail(new Error("a", { cause: new Error("b", { cause }) }), (c) => c.discardOn(Declined, inner));
  await fail(new Timeout("a", { cause }), (c) => [c.discardOn(Timeout, outer), c.discardOn(Declined, inner)]);
  expect(inner.mock.calls.map((call) => call[1])).toEqual([cause]);
  expect(outer).toHaveBeenCalledOnce();
});

test("discardOn runs its handler, then afterDiscard, and keeps nothing", async () => {
  const seen = [];
  const thrown = new Declined();
  const { state, discarded, error } = await fail(thrown, (c) => {
    c.afterDiscard((_, error) => seen.push("hook", error));
    c.discardOn(Declined, async (job, error) => seen.push(await job.arguments[0], error));
  });
  expect(seen).toEqual(["arg", thrown, "hook", thrown]);
  expect([state, discarded.length, error]).toEqual(["gone", 1, []]);
});

test("rescueFrom swallows the error without afterDiscard", async () => {
  const hook = vi.fn();
  const { state, succeeded } = await fail(new Declined(), (c) => [
    c.afterDiscard(hook),
    c.rescueFrom(Declined, () => {}),
  ]);
  expect([state, succeeded.length, hook.mock.calls]).toEqual(["gone", 1, []]);
});

test("report sends a discarded or retried error to the error event, and a death is sent once regardless", async () => {
  const thrown = new Declined();
  expect((await fail(thrown, (c) => c.discardOn(Declined, { report: true }))).error).toEqual([thrown]);
  expect((await fail(thrown, (c) => c.retryOn(Declined, { report: true }))).error).toEqual([thrown]);
  expect((await fail(thrown, (c) => c.retryOn(Declined))).error).toEqual([]);
  for (const report of [true, false]) {
    expect((await fail(thrown, (c) => c.retryOn(Declined, { report, attempts: 1 }))).error).toEqual([thrown]);
  }
});

test.each([
  ["discardOn", (c, handler) => c.discardOn(Declined, handler)],
  ["rescueFrom", (c, handler) => c.rescueFrom(Declined, handler)],
  ["retryOn", (c, handler) => c.retryOn(Declined, { attempts: 1 }, handler)],
])("an error from the handler of %s meets no other rule: the job is dead, with both errors", async (_, declare) => {
  const other = vi.fn();
  const hook = vi.fn();
  const { state, details } = await fail(new Declined("first"), (c) => {
    c.afterDiscard(hook);
    c.discardOn(Timeout, other);
    declare(c, throwing(new Timeout("second")));
  });
  expect([state, other.mock.calls.length, hook.mock.calls.length]).toEqual(["dead", 0, 1]);
  expect(details.errors).toMatchObject([{ message: "second", stack: expect.stringContaining("first") }]);
});

test("a handler that rethrows the matching cause leaves it unchanged", async () => {
  const cause = new Declined();
  const { state } = await fail(new Error("outer", { cause }), (c) => c.rescueFrom(Declined, throwing(cause)));
  expect([state, cause.cause]).toEqual(["dead", undefined]);
});

test("afterDiscard hooks all run, parent first, and their errors are only reported", async () => {
  const seen = [];
  const broken = new Error("hook");
  const Parent = jobClass((c) => [c.afterDiscard(() => seen.push(1)), c.afterDiscard(throwing(broken))]);
  const Child = jobClass(
    (c) => [c.afterDiscard(() => seen.push(2)), c.discardOn(Error)],
    throwing(new Error()),
    Parent,
  );
  const { app, events, count } = start([Child]);
  await Child.performLater();
  await app.drain();
  expect([seen, events.error, events.discarded.length, await count()]).toEqual([[1, 2], [broken], 1, 0]);
});
