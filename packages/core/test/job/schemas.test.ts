import { InvalidArgumentsError, performAllLater } from "@jobwright/core";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { jobClass, rejection, start } from "./setup.ts";

const zod = z.object({ cents: z.string().transform(Number) });
const validate = async ({ cents }) =>
  typeof cents === "string"
    ? { value: { cents: Number(cents) } }
    : { issues: [{ message: "expected string", path: [{ key: "cents" }] }] };
const withSchema = (args, declare, body) => Object.assign(jobClass(declare, body), { args });

describe.each([
  ["zod", zod],
  ["async zod", zod.refine(async () => true)],
  ["an async Standard Schema", { "~standard": { version: 1, vendor: "test", validate } }],
])("with %s", (_, schema) => {
  test("input is stored as given, and perform and key functions get it parsed", async () => {
    const body = vi.fn((_, args) => args);
    const Charge = withSchema(schema, (c) => c.queueWithPriority(({ cents }) => cents), body);
    const { app, stored } = start([Charge]);
    expect(await stored(await Charge.performLater({ cents: "5" }))).toMatchObject({
      arguments: [{ cents: "5" }],
      priority: 5,
    });
    await performAllLater([Charge.build({ cents: "6" })]);
    await app.drain({ concurrency: 1 });
    expect(body.mock.calls.map((call) => call[1])).toEqual([{ cents: 5 }, { cents: 6 }]);
    expect(await Charge.performNow({ cents: "7" })).toEqual({ cents: 7 });
  });

  test("bad input is refused everywhere, naming the field", async () => {
    const called = vi.fn();
    const Charge = withSchema(schema, (c) => c.beforeEnqueue(called), called);
    const { count } = start([Charge]);
    for (const attempt of [
      () => Charge.performLater({ cents: 5 }),
      () => Charge.performNow({ cents: 5 }),
      () => performAllLater([Charge.build({ cents: "5" }), Charge.build({ cents: 5 })]),
    ]) {
      const error = await rejection(attempt());
      expect(error).toBeInstanceOf(InvalidArgumentsError);
      expect(error.message).toMatch(/cents: .*expected string/);
    }
    expect(called).not.toHaveBeenCalled();
    expect(await count()).toBe(0);
  });

  test("a stored job that no longer fits is dead at once, with its arguments", async () => {
    const Charge = withSchema(schema);
    const { app, stored } = start([Charge]);
    const Older = Object.assign(jobClass(), { jobName: Charge.jobName });
    const handle = await Older.performLater({ cents: 5 });
    await app.drain();
    const errors = [{ name: "DeserializationError" }];
    expect(await stored(handle)).toMatchObject({ state: "dead", arguments: [{ cents: 5 }], errors });
  });
});

test("a second argument is refused", async () => {
  start([]);
  await expect(withSchema(zod).performLater({ cents: "1" }, 2)).rejects.toThrow(/takes one argument/);
});

test("a message lists only the first problems", async () => {
  start([]);
  await expect(withSchema(z.array(z.string())).performLater(Array(1000).fill(1))).rejects.toThrow(/and 995 more\.$/);
});

test("what an enqueue callback leaves is checked again", async () => {
  const { count } = start([]);
  const Charge = withSchema(zod, (c) => c.beforeEnqueue((job) => Object.assign(job, { arguments: [{}] })));
  await expect(Charge.performLater({ cents: "1" })).rejects.toThrow(InvalidArgumentsError);
  expect(await count()).toBe(0);
});
