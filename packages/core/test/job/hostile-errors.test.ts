import { expect, test } from "vitest";
import { jobClass, start, throwing } from "./setup.ts";

const trap = (error, ...keys) =>
  Object.defineProperties(error, Object.fromEntries(keys.map((key) => [key, { get: throwing(new Error("trap")) }])));

function circular() {
  const error = new Error("outer", { cause: new Error("inner") });
  error.cause.cause = error;
  return error;
}

const endless = () => Object.defineProperty(new Error("endless"), "cause", { get: endless });

function revoked() {
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  return proxy;
}

const CASES = [
  ["a 20 MB message", () => new Error("😀".repeat(10_000_000)), /^(😀)+…$/u],
  ["a 20 MB string", () => "x".repeat(20_000_000), /^x+…$/],
  ["NUL and a lone surrogate", () => new Error("a\0b\ud800"), /^a\0b/],
  ["a circular cause", circular, /^outer$/],
  ["causes without end", endless, /^endless$/],
  ["a cause that throws", () => trap(new Error("kept"), "cause"), /^kept$/],
  ["a stack that throws", () => trap(new Error("kept"), "stack"), /^kept$/],
  ["a cause whose stack throws", () => new Error("kept", { cause: trap(new Error(), "stack") }), /^kept$/],
  ["getters that all throw", () => trap(new Error(), "stack", "name", "message", "cause"), /cannot be shown/],
  ["a revoked proxy", revoked, /cannot be shown/],
  ["a frozen error", () => Object.freeze(new Error("frozen")), /^frozen$/],
  ["undefined", () => undefined, /^undefined$/],
  ["null", () => null, /^null$/],
  ["a symbol", () => Symbol("odd"), /odd/],
  ["an object with no prototype", () => Object.assign(Object.create(null), { code: 7n }), /code: 7n/],
];

test.each(CASES)("%s is recorded in short and retried", async (_, make, message) => {
  const Failing = jobClass((c) => c.discardOn(RangeError), throwing(make()));
  const { app, stored } = start([Failing]);
  const handle = await Failing.performLater();
  await app.drain();
  const { state, errors } = await stored(handle);
  expect(state).toBe("scheduled");
  expect(errors).toMatchObject([{ message: expect.stringMatching(message) }]);
  expect(JSON.stringify(errors).length).toBeLessThan(10_000);
});

test.each(CASES)("%s from a handler makes the job dead, and the worker carries on", async (_, make) => {
  const Failing = jobClass((c) => c.rescueFrom(Error, throwing(make())), throwing(new Error()));
  const Next = jobClass();
  const { app, events } = start([Failing, Next]);
  const handles = [await Failing.performLater(), await Next.performLater()];
  await app.drain({ concurrency: 1 });
  expect(await Promise.all(handles.map((handle) => handle.status()))).toEqual(["dead", "gone"]);
  expect([events.dead.length, events.error.length]).toEqual([1, 1]);
});

test("a job that returns a circular object succeeds once", async () => {
  const Odd = jobClass(undefined, circular);
  const { app, events, count } = start([Odd]);
  await Odd.performLater();
  await app.drain();
  expect([events.succeeded.length, await count()]).toEqual([1, 0]);
});
