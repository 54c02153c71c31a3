import { configure, Job, JobStateError, memory } from "@jobwright/core";
import { UNTRACKED } from "@jobwright/core/adapter";
import { expect, onTestFinished, test } from "vitest";

class MailJob extends Job {
  static jobName = "mail";
  perform() {}
}

/** An app on an adapter that declares `untracked`, and shows no ready job. */
function openBroker(extras = {}) {
  const inner = memory();
  const removals = [];
  const warned = [];
  const adapter = {
    ...inner,
    capabilities: { ...inner.capabilities, untracked: true },
    exchange(request) {
      removals.push(...request.changes.flatMap(({ remove = [] }) => remove));
      return inner.exchange(request);
    },
    async read(request) {
      const result = await inner.read(request);
      return { ...result, jobs: result.jobs.filter(({ state }) => state !== "ready") };
    },
    ...extras,
  };
  const logger = { debug() {}, info() {}, warn: (_, message) => warned.push(message), error() {} };
  const app = configure({ adapter, jobs: [MailJob], logger });
  onTestFinished(() => app.close());
  return { app, removals, warned };
}

test("a plain job's status is untracked, and cancelling it leaves a tombstone", async () => {
  const { removals } = openBroker();
  const handle = await MailJob.performLater();
  expect(await handle.status()).toBe("untracked");
  expect(await handle.cancel()).toBe(true);
  expect(removals).toEqual([{ id: handle.id, state: "ready", stamp: UNTRACKED }]);
});

test("a tracked job is seen and cancelled as on any backend", async () => {
  openBroker();
  const handle = await MailJob.set({ wait: "1h" }).performLater();
  expect(await handle.status()).toBe("scheduled");
  expect([await handle.cancel(), await handle.status(), await handle.cancel()]).toEqual([true, "gone", false]);
});

test("listings say what they omit, and a filter that would miss plain jobs is refused", async () => {
  const { app } = openBroker();
  await MailJob.set({ wait: "1h" }).performLater();
  expect(await app.jobs.list()).toMatchObject({ omitsPlainJobs: true });
  expect(await app.jobs.list({ state: "scheduled" })).not.toHaveProperty("omitsPlainJobs");
  await expect(app.jobs.cancel({ queue: "default" })).rejects.toThrow(JobStateError);
  expect(await app.jobs.cancel({ state: "scheduled" })).toBe(1);
});

test("an adapter's warnings are logged once, however many workers start", async () => {
  const { app, warned } = openBroker({ warnings: async () => ["Nothing is synced."] });
  await Promise.all([app.work(), app.work()]);
  expect(warned).toEqual(["Nothing is synced."]);
});
