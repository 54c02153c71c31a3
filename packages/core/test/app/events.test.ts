import { once } from "node:events";
import { expect, test } from "vitest";
import { jobClass, openApp, until } from "./support.ts";

function record(app, ...names) {
  const heard = [];
  for (const name of names) app.on(name, (event) => heard.push({ name, ...event }));
  return heard;
}
const OUTCOMES = ["succeeded", "retried", "discarded", "dead", "interrupted"];
const error = new Error("Out of beans");
const failing = (name) => jobClass(name, () => Promise.reject(error));

test("a job's life is announced in order", async () => {
  const Flaky = jobClass("flaky", function () {
    if (this.executions === 1) throw error;
  });
  Flaky.retryOn(Error, { wait: "20ms", jitter: 0 });
  const app = openApp({ jobs: [Flaky] });
  const heard = record(app, "enqueued", "started", ...OUTCOMES);
  await app.work();
  const { id } = await Flaky.set({ queue: "q", priority: 2 }).performLater();
  const job = (executions) => ({ id, jobName: "flaky", queue: "q", priority: 2, executions });
  const durationMs = expect.any(Number);
  await until(() => expect(heard).toHaveLength(5));
  expect(heard).toEqual([
    { name: "enqueued", job: job(0) },
    { name: "started", job: job(1) },
    { name: "retried", job: job(1), error, durationMs, waitMs: 20 },
    { name: "started", job: job(2) },
    { name: "succeeded", job: job(2), durationMs },
  ]);
});

test("discarded and dead come after the outcome is stored, and only dead is an error", async () => {
  const [Dropped, Doomed] = [failing("dropped"), failing("doomed")];
  Dropped.discardOn(Error);
  Doomed.retryOn(Error, { attempts: 1 });
  const app = openApp({ jobs: [Dropped, Doomed] });
  const heard = [];
  const errors = [];
  for (const name of OUTCOMES) {
    app.on(name, async (event) => heard.push([name, event.error, (await app.jobs.get(event.job.id))?.state]));
  }
  app.on("error", (thrown, job) => errors.push([thrown, job.jobName]));
  await Promise.all([Dropped.performLater(), Doomed.performLater()]);
  await app.drain();
  await until(() => expect(heard).toHaveLength(2));
  expect(heard.sort()).toEqual([
    ["dead", error, "dead"],
    ["discarded", error, undefined],
  ]);
  expect(errors).toEqual([[error, "doomed"]]);
});

test("a worker's life is announced, and so is the job that it interrupts", async () => {
  const Patient = jobClass("patient", async function () {
    await once(this.signal, "abort");
    this.signal.throwIfAborted();
  });
  const app = openApp({ jobs: [Patient], lease: "1s" });
  const heard = record(app, "startup", "started", "quiet", "shutdown", ...OUTCOMES);
  const beats = record(app, "heartbeat");
  const worker = await app.work({ queues: "default, mail*", concurrency: 3 });
  const job = await Patient.performLater();
  await until(() => expect([heard.length, beats.length > 0]).toEqual([2, true]));
  await worker.stop({ timeout: "200ms" });
  expect(heard.map(({ name }) => name)).toEqual(["startup", "started", "quiet", "interrupted", "shutdown"]);
  expect(beats[0].worker).toEqual({ id: worker.id, queues: ["default", "mail*"], concurrency: 3 });
  expect(await job.status()).toBe("ready");
});

test("listeners and loggers that throw disturb nothing", async () => {
  const Ping = jobClass("ping");
  const app = openApp({ jobs: [Ping] });
  const names = ["startup", "enqueued", "started", "succeeded", "quiet", "shutdown"];
  const errors = [];
  for (const name of [...names, "error"]) {
    app.on(name, () => Promise.reject("rejected"));
    app.on(name, () => {
      throw error;
    });
  }
  const heard = record(app, ...names);
  app.on("error", (thrown) => errors.push(thrown.message));
  const job = await Ping.performLater();
  await app.drain();
  expect(await job.status()).toBe("gone");
  expect(heard.map(({ name }) => name).sort()).toEqual(names.sort());
  await until(() => expect(errors.sort()).toEqual([...Array(6).fill(error.message), ...Array(6).fill("rejected")]));
  expect(app.logs.map(({ msg }) => msg)).toContain("A listener for the error event threw");
});

test("a logger that throws does not keep a retry from being stored", async () => {
  const Failing = failing("failing");
  const fail = () => {
    throw new Error("The disk is full");
  };
  const app = openApp({ jobs: [Failing], logger: { debug: fail, info: fail, warn: fail, error: fail } });
  const heard = record(app, "retried");
  const job = await Failing.performLater();
  await app.drain();
  expect([await job.status(), heard.length]).toEqual(["scheduled", 1]);
});

test("on() returns its undoing, and refuses an unknown event", async () => {
  const app = openApp();
  let calls = 0;
  const listener = () => calls++;
  app.on("enqueued", listener);
  app.on("enqueued", listener)();
  await jobClass("ping").performLater();
  expect(calls).toBe(1);
  expect(() => app.on("succeded", listener)).toThrow('Did you mean "succeeded"?');
  expect(() => app.on("dead")).toThrow("must be a function");
});
