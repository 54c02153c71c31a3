import { BackendError, RefusedError } from "@jobwright/core";
import { expect, test, vi } from "vitest";
import { DAY, jobClass, SECOND, start, throwing } from "./setup.ts";

test("a job is stored ready, in the default queue at priority 0, and runs once with its arguments", async () => {
  const body = vi.fn();
  const Mail = jobClass(undefined, (job, ...args) => body(job.jobId, job.executions, job.enqueuedAt, args));
  const { app, stored } = start([Mail]);
  const handle = await Mail.performLater("a", 2);
  const details = await stored(handle);
  expect(handle.enqueued).toBe(true);
  expect(details).toMatchObject({ state: "ready", queue: "default", priority: 0, arguments: ["a", 2] });
  expect(Math.abs(details.enqueuedAt - Date.now())).toBeLessThan(30 * SECOND);
  await app.drain();
  expect(body.mock.calls).toEqual([[handle.id, 1, details.enqueuedAt, ["a", 2]]]);
  expect(await handle.status()).toBe("gone");
});

test("a backend failure rejects, and afterEnqueue does not run", async () => {
  const after = vi.fn();
  const Mail = jobClass((c) => c.afterEnqueue(after));
  start([Mail], { wrap: (adapter) => ({ ...adapter, exchange: throwing(new RefusedError("full")) }) });
  await expect(Mail.performLater()).rejects.toThrow(BackendError);
  expect(after).not.toHaveBeenCalled();
});

test.each([
  ["90s", 90 * SECOND],
  ["1.5h", 5400 * SECOND],
  [" 2  Days\r\n", 2 * DAY],
  ["1y", 365.25 * DAY],
])("a wait of %j holds the job until then", async (wait, ms) => {
  const Mail = jobClass();
  const { app, advance } = start([Mail]);
  const handle = await Mail.set({ wait }).performLater();
  advance(ms - 40 * SECOND);
  await app.drain();
  expect(await handle.status()).toBe("scheduled");
  advance(41 * SECOND);
  await app.drain();
  expect(await handle.status()).toBe("gone");
});

test("waitUntil beats wait, and a past time is due now", async () => {
  const Mail = jobClass();
  const { stored } = start([Mail]);
  const waitUntil = new Date(Date.now() + DAY);
  expect((await stored(await Mail.set({ waitUntil, wait: "1m" }).performLater())).at).toEqual(waitUntil);
  expect(await (await Mail.set({ waitUntil: new Date(0), wait: "1h" }).performLater()).status()).toBe("ready");
});

test("set ignores null, and counts 0", async () => {
  const Mail = jobClass((c) => {
    c.queueAs("mail");
    c.queueWithPriority(7);
  });
  const { stored } = start([Mail]);
  const nulls = Mail.set({ wait: null, waitUntil: null, queue: null, priority: undefined });
  expect(await stored(await nulls.performLater())).toMatchObject({ state: "ready", queue: "mail", priority: 7 });
  const zero = Mail.set({ priority: 0, queue: "low" });
  expect(await stored(await zero.performLater())).toMatchObject({ queue: "low", priority: 0 });
});

test("set chains option by option, leaving a configured class as it was and changing a built job", async () => {
  const Mail = jobClass();
  const { stored } = start([Mail]);
  const low = Mail.set({ queue: "low", priority: 1 });
  expect(await stored(await low.set({ priority: 2 }).performLater())).toMatchObject({ queue: "low", priority: 2 });
  const built = low.build("x");
  built.set({ queue: "a" }).set({ queue: "b" });
  expect(await stored(await built.enqueue())).toMatchObject({ queue: "b", priority: 1, arguments: ["x"] });
  expect(await stored(await low.performLater())).toMatchObject({ queue: "low", priority: 1 });
});

test("lower priorities run first, then older jobs", async () => {
  const order = [];
  const Mail = jobClass(undefined, (_, name) => order.push(name));
  const { app } = start([Mail]);
  for (const [name, priority] of Object.entries({ d: 5, b: 0, a: -1, c: 0 })) {
    await Mail.set({ priority }).performLater(name);
  }
  await app.drain({ concurrency: 1 });
  expect(order).toEqual(["a", "b", "c", "d"]);
});

test("queue and priority functions get the arguments, once, and the worker uses what was stored", async () => {
  const queue = vi.fn((plan) => (plan === "paid" ? "fast" : null));
  const priority = vi.fn((_, rank) => rank);
  const seen = [];
  const declare = (c) => {
    c.queueAs(queue);
    c.queueWithPriority(priority);
    c.beforeEnqueue((job) => seen.push([job.queueName, job.priority]));
  };
  const Mail = jobClass(declare, (job) => seen.push([job.queueName, job.priority]));
  const { app, stored } = start([Mail]);
  await Mail.performLater("paid", 3);
  await app.drain();
  expect(seen.flat()).toEqual(["fast", 3, "fast", 3]);
  expect([queue.mock.calls.length, priority.mock.calls.length]).toEqual([1, 1]);
  expect(await stored(await Mail.performLater("free", null))).toMatchObject({ queue: "default", priority: 0 });
});

test("the prefix in force at enqueue goes on default, declared, set and retry queues, once", async () => {
  const Plain = jobClass();
  const declare = (c) => {
    c.queueAs("mail");
    c.retryOn(Error, { queue: "slow", wait: "1h" });
  };
  const Mail = jobClass(declare, throwing(new Error()));
  const { app, stored } = start([Plain, Mail], { queuePrefix: "prod" });
  const queueOf = async (job) => (await stored(await job.performLater())).queue;
  expect(await queueOf(Plain)).toBe("prod_default");
  expect(await queueOf(Plain.set({ queue: "low" }))).toBe("prod_low");
  expect(await queueOf(Plain.set({ queue: "prod_low" }))).toBe("prod_low");
  const handle = await Mail.performLater();
  expect((await stored(handle)).queue).toBe("prod_mail");
  await app.drain();
  expect((await stored(handle)).queue).toBe("prod_slow");

  const other = start([Mail], { queuePrefix: "test", queueDelimiter: "." });
  expect((await other.stored(await Mail.performLater())).queue).toBe("test.mail");
});

test("changing an argument after the call does not change the job", async () => {
  const Mail = jobClass();
  const { stored } = start([Mail]);
  const list = [1];
  const enqueueing = Mail.performLater(list);
  list.push(2);
  expect((await stored(await enqueueing)).arguments).toEqual([[1]]);
});
