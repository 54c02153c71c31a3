import { BulkEnqueueError, performAllLater, RefusedError, SerializationError } from "@jobwright/core";
import { expect, test, vi } from "vitest";
import { jobClass, rejection, start } from "./setup.ts";

function* build(Class, count) {
  for (let n = 0; n < count; n++) yield Class.build(n);
}

async function* slowly(jobs) {
  yield* jobs;
}

test("an array of mixed classes keeps each job's options, and gives a handle for each", async () => {
  const Mail = jobClass((c) => c.queueAs("mail"));
  const Charge = jobClass();
  const { stored } = start([Mail, Charge]);
  const handles = await performAllLater([Mail.build(1), Charge.set({ wait: "1h", priority: 4 }).build(2)]);
  expect(await Promise.all(handles.map(stored))).toMatchObject([
    { jobName: Mail.jobName, queue: "mail", state: "ready", arguments: [1] },
    { jobName: Charge.jobName, priority: 4, state: "scheduled", arguments: [2] },
  ]);
  expect(await performAllLater([])).toEqual([]);
});

test("a built job given twice makes two jobs", async () => {
  const built = jobClass().build();
  const { count } = start([]);
  await performAllLater([built, built]);
  expect(await count()).toBe(2);
});

test("enqueue callbacks are skipped, and perform callbacks are not", async () => {
  const before = vi.fn();
  const Mail = jobClass((c) => {
    c.beforeEnqueue((job) => job.halt());
    c.beforePerform(before);
  });
  const { app } = start([Mail]);
  await performAllLater([Mail.build()]);
  await app.drain();
  expect(before).toHaveBeenCalledOnce();
});

test("limits still apply, and each handle says whether its job was stored", async () => {
  const Sync = jobClass((c) => c.limitsConcurrency({ key: (id) => id, onConflict: "discard" }));
  start([Sync]);
  const handles = await performAllLater([Sync.build(1), Sync.build(1), Sync.build(2)]);
  expect(handles.map((handle) => handle.enqueued)).toEqual([true, false, true]);
});

test("one bad job at the end of an array stores none", async () => {
  const Mail = jobClass();
  const { count } = start([Mail]);
  await expect(performAllLater([...build(Mail, 3000), Mail.build(() => {})])).rejects.toThrow(SerializationError);
  expect(await count()).toBe(0);
});

const streams = [
  ["a generator", (jobs) => jobs],
  ["an async generator", slowly],
];

test.each(streams)("%s resolves to a count, and its jobs run in order", async (_, stream) => {
  const order = [];
  const Mail = jobClass(undefined, (_, n) => order.push(n));
  const { app } = start([Mail]);
  expect(await performAllLater(stream(build(Mail, 0)))).toBe(0);
  expect(await performAllLater(stream(build(Mail, 2500)))).toBe(2500);
  await app.drain({ concurrency: 1 });
  expect(order).toEqual([...Array(2500).keys()]);
});

test.each(streams)("%s that fails part-way says how many jobs were stored", async (_, stream) => {
  const Mail = jobClass();
  const { count } = start([Mail]);
  const cause = new Error("cursor closed");
  function* broken() {
    yield* build(Mail, 1234);
    throw cause;
  }
  const error = await rejection(performAllLater(stream(broken())));
  expect(error).toBeInstanceOf(BulkEnqueueError);
  expect(error).toMatchObject({ stored: 1234, cause, message: expect.stringContaining("1234 jobs") });
  expect(await count()).toBe(1234);
});

test("a bad job in a stream ends it there", async () => {
  const Mail = jobClass();
  const { count } = start([Mail]);
  const error = await rejection(performAllLater(slowly([Mail.build(), Mail.build(Symbol()), Mail.build()])));
  expect(error).toMatchObject({ stored: 1, cause: expect.any(SerializationError) });
  expect(await count()).toBe(1);
});

test.each([["an array", (jobs) => [...jobs]], ...streams])(
  "a backend failing under %s gives the count",
  async (_, as) => {
    const Mail = jobClass();
    let exchanges = 0;
    const wrap = (adapter) => ({
      ...adapter,
      exchange: (exchange) => (++exchanges > 2 ? Promise.reject(new RefusedError("full")) : adapter.exchange(exchange)),
    });
    const { count } = start([Mail], { wrap });
    const error = await rejection(performAllLater(as(build(Mail, 20_000))));
    expect(error).toBeInstanceOf(BulkEnqueueError);
    expect(error.cause).toBeInstanceOf(RefusedError);
    expect(error.stored).toBeGreaterThan(0);
    expect(error.stored).toBe(await count());
  },
);
