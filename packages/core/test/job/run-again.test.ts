import { JobStateError } from "@jobwright/core";
import { expect, test, vi } from "vitest";
import { jobClass, start, Timeout, throwing } from "./setup.ts";

test("snooze ends the run, uses no attempt, records no error and meets no rule", async () => {
  const never = vi.fn();
  const Poll = jobClass(
    (c) => [c.retryOn(Error, { attempts: 2, jitter: 0 }), c.afterPerform(never)],
    (job) => {
      if (job.executions > 30) throw new Timeout();
      job.snooze("1m");
      never();
    },
  );
  const { runOut, waits, stored } = start([Poll]);
  const handle = await Poll.performLater();
  await runOut();
  expect(waits()).toEqual([...Array(30).fill(60_000), 3000]);
  expect((await stored(handle)).errors.map((error) => error.execution)).toEqual([31, 32]);
  expect(never).not.toHaveBeenCalled();
});

test.each([
  ["caught by perform", undefined, (job) => Promise.resolve("1h").then(job.snooze.bind(job)).catch(String)],
  ["in a callback", (c) => c.beforePerform((job) => job.snooze("1h")), undefined],
  ["in a handler", (c) => c.rescueFrom(Timeout, (job) => job.snooze("1h")), throwing(new Timeout())],
])("a snooze %s holds", async (_, declare, body) => {
  const Poll = jobClass(declare, body);
  const { app, waits } = start([Poll]);
  const handle = await Poll.performLater();
  await app.drain();
  expect([await handle.status(), waits()]).toEqual(["scheduled", [3_600_000]]);
});

test("retryJob in a handler has no cap, and takes enqueue options", async () => {
  const Poll = jobClass(
    (c) => c.rescueFrom(Timeout, (job) => job.retryJob({ wait: "1h", queue: "slow", priority: 2 })),
    throwing(new Timeout()),
  );
  const { runOut, stored } = start([Poll]);
  const handle = await Poll.performLater("a");
  await runOut(30);
  expect(await stored(handle)).toMatchObject({ executions: 30, queue: "slow", priority: 2, arguments: ["a"] });
});

test("retryJob can give new arguments, and the run goes on to its end", async () => {
  const seen = [];
  const Page = jobClass(undefined, (job, page) => {
    if (page < 3) job.retryJob({ args: [page + 1] });
    seen.push(page);
  });
  const { app, count } = start([Page]);
  await Page.performLater(1);
  await app.drain();
  expect([seen, await count()]).toEqual([[1, 2, 3], 0]);
});

test("new arguments that cannot be stored make the job dead with its old ones", async () => {
  const Page = jobClass(undefined, (job) => job.retryJob({ args: [() => {}] }));
  const { app, stored } = start([Page]);
  const handle = await Page.performLater(1);
  await app.drain();
  const errors = [{ name: "SerializationError" }];
  expect(await stored(handle)).toMatchObject({ state: "dead", arguments: [1], errors });
});

test("an error after retryJob goes to the rules", async () => {
  const Page = jobClass(
    (c) => c.discardOn(Timeout),
    (job) => {
      job.retryJob({ wait: "1h" });
      throw new Timeout();
    },
  );
  const { app } = start([Page]);
  const handle = await Page.performLater();
  await app.drain();
  expect(await handle.status()).toBe("gone");
});

test("snooze and retryJob are refused outside a run", async () => {
  const { count } = start([]);
  await expect(jobClass((c) => c.beforeEnqueue((job) => job.snooze("1s"))).performLater()).rejects.toThrow(
    JobStateError,
  );
  expect(() => new (jobClass())().retryJob()).toThrow(JobStateError);
  expect(await count()).toBe(0);
});
