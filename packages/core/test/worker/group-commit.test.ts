import { BackendError, RefusedError } from "@jobwright/core";
import { expect, test } from "vitest";
import { down, jobClass, never, openApp, remote, times } from "./support.ts";

const Plain = jobClass("plain");

test("concurrent enqueues share exchanges", async () => {
  const link = remote();
  const app = openApp({ adapter: link.adapter });
  await Promise.all(times(5000, (n) => Plain.performLater(n)));
  expect(link.exchanges.length).toBe(3);
  expect((await app.stats()).totals.ready).toBe(5000);
});

test("a refused job fails only its own call", async () => {
  const link = remote();
  const app = openApp({ adapter: link.adapter });
  link.before = ({ changes }) => {
    if (changes?.some(({ add }) => add[0].payload.includes("bad"))) throw new RefusedError("too large");
  };
  const results = await Promise.allSettled(times(100, (n) => Plain.performLater(n === 37 ? "bad" : n)));
  expect(results.flatMap(({ status }, n) => (status === "rejected" ? n : []))).toEqual([37]);
  expect(results[37].reason).toBeInstanceOf(RefusedError);
  expect((await app.stats()).totals.ready).toBe(99);
});

test("an enqueue whose reply is lost is stored once", async () => {
  const link = remote();
  const app = openApp({ adapter: link.adapter });
  let lost = 0;
  link.after = ({ changes }) => changes && lost++ < 2 && down();
  await Plain.performLater();
  expect([lost, link.exchanges.length, (await app.stats()).totals.ready]).toEqual([3, 1, 1]);
});

test.each([
  ["is down", down],
  ["hangs", never],
])("enqueues reject at the timeout when the backend %s, however many wait", async (_, fault) => {
  const link = remote();
  const app = openApp({ adapter: link.adapter, timeout: "300ms" });
  await app.stats();
  const tried = new Set();
  link.before = ({ number }) => tried.add(number) && fault();
  const results = await Promise.allSettled(times(40_000, (n) => Plain.performLater(n)));
  expect(results.every(({ reason }) => reason instanceof BackendError)).toBe(true);
  // Each further exchange with a backend that hangs would be more waiting.
  if (fault === never) expect(tried.size).toBeLessThanOrEqual(2);

  link.before = undefined;
  await Plain.performLater();
  expect((await app.stats()).totals.ready).toBe(1);
});
