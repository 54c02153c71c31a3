import { once } from "node:events";
import { TimeoutError } from "@jobwright/core";
import { expect, test } from "vitest";
import { jobClass, openApp, sleep } from "./support.ts";

function timed(perform) {
  const Timed = jobClass("timed", perform);
  Timed.timeoutAfter("20ms");
  return Timed;
}

async function returnsOnSignal() {
  await once(this.signal, "abort");
}

async function throwsOnSignal() {
  await sleep(60_000, undefined, { signal: this.signal });
}

test.each([returnsOnSignal, throwsOnSignal])(
  "a job that is cut short has failed with a TimeoutError: %o",
  async (perform) => {
    const Timed = timed(perform);
    Timed.retryOn(TimeoutError, { wait: "0s", attempts: 2 });
    const app = openApp({ jobs: [Timed] });
    const { id } = await Timed.performLater();
    await app.drain();
    const error = { name: "TimeoutError", message: expect.stringContaining("timeoutAfter of 20 ms") };
    expect(await app.jobs.get(id)).toMatchObject({ state: "dead", errors: [error, error] });
  },
);

test("a job that finishes late without having read its signal is not run again", async () => {
  const Timed = timed(() => sleep(60));
  const app = openApp({ jobs: [Timed] });
  const job = await Timed.performLater();
  await app.drain();
  expect(await job.status()).toBe("gone");
});

test("performNow has the timeout too, a subclass inherits it, and null lifts it", async () => {
  async function waits() {
    return sleep(60, "done", { signal: this.signal });
  }
  class Heir extends timed(waits) {
    static jobName = "heir";
  }
  await expect(Heir.performNow()).rejects.toBeInstanceOf(TimeoutError);
  Heir.timeoutAfter(null);
  expect(await Heir.performNow()).toBe("done");
});

test.each([
  [30, "needs a unit"],
  ["0s", 'between "1ms" and "20d"'],
  ["30 days", 'between "1ms" and "20d"'],
  [undefined, "one number and one unit"],
])("timeoutAfter(%o) is refused", (duration, message) => {
  expect(() => jobClass("timed").timeoutAfter(duration)).toThrow(message);
});
