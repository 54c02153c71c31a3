import { expect, test } from "vitest";
import { gate, jobClass, openApp, remote, sleep, until } from "./support.ts";

const HOUR = 3_600_000;

/** Rewrites a stored job, as earlier crashes would have left it. */
function rewrite({ store }, id, changes) {
  const [from] = store.read({ ids: [id] }, Date.now()).jobs;
  const to = {
    ...from,
    delay: 0,
    ...changes,
    notes: JSON.stringify({ ...JSON.parse(from.notes || "{}"), ...changes.notes }),
  };
  store.exchange({ sender: "test", number: 1, stamp: "test", changes: [{ move: [{ from, to }] }] }, Date.now());
}

function setUp(declare = (_job) => {}) {
  const link = remote();
  const { open, opened } = gate();
  const log = [];
  const Task = jobClass("task", async (name) => {
    log.push(`+${name}`);
    await (name === "long" ? opened : sleep(30));
    log.push(`-${name}`);
  });
  declare(Task);
  const app = openApp({ adapter: link.adapter, jobs: [Task] });
  async function enqueue(name, notes?, place = {}) {
    const { id } = await Task.set({ queue: name === "long" ? "other" : "default" }).performLater(name);
    if (notes) rewrite(link, id, { notes, ...place });
    return id;
  }
  return { app, log, open, enqueue };
}

test("an unsupervised suspect waits until no worker of the app runs anything, and nothing starts beside it", async () => {
  const { app, log, open, enqueue } = setUp();
  await enqueue("long");
  await app.work({ queues: ["other"] });
  await until(() => expect(log).toEqual(["+long"]));
  for (const name of ["one", "two"]) await enqueue(name, { crashes: 2, crashedAt: Date.now() - 71 * HOUR });
  await enqueue("plain");
  await app.work({ queues: ["default"] });
  await sleep(300);
  expect(log).toEqual(["+long"]);
  open();
  await until(() => expect(log).toHaveLength(8));
  for (const name of ["one", "two"]) expect(log[log.indexOf(`+${name}`) + 1]).toBe(`-${name}`);
});

test("a worker that stops hands back a suspect that is still waiting, and the others go on", async () => {
  const { app, log, open, enqueue } = setUp();
  await enqueue("long");
  await app.work({ queues: ["other"] });
  await until(() => expect(log).toEqual(["+long"]));
  const id = await enqueue("suspect", { crashes: 2, crashedAt: Date.now() });
  const worker = await app.work({ queues: ["default"] });
  await until(async () => expect((await app.jobs.get(id)).state).toBe("running"));
  await sleep(50);
  await worker.stop();
  expect(await app.jobs.get(id)).toMatchObject({ state: "ready", crashes: 2 });
  await enqueue("long");
  await until(() => expect(log).toEqual(["+long", "+long"]));
  open();
});

test("crashes are forgotten after 72 hours", async () => {
  const { app, log, open, enqueue } = setUp();
  await enqueue("long");
  await enqueue("old", { crashes: 2, crashedAt: Date.now() - 73 * HOUR });
  await app.work();
  await until(() => expect(log).toEqual(["+long", "+old", "-old"]));
  open();
});

test("only the suspect that ran alone is killed by a crash, and a manual retry forgives it", async () => {
  const { app, log, enqueue } = setUp();
  const orphaned = { state: "running", owner: "gone" };
  await enqueue("bystander", { crashes: 2, crashedAt: Date.now() }, orphaned);
  const id = await enqueue("pill", { crashes: 2, crashedAt: Date.now(), alone: true }, orphaned);
  await app.drain();
  expect(log).toEqual(["+bystander", "-bystander"]);
  expect(await app.jobs.get(id)).toMatchObject({ state: "dead", crashes: 3, errors: [{ name: "CrashError" }] });
  await app.jobs.retry(id);
  await app.drain();
  expect(log.at(-1)).toBe("-pill");
});

test("a suspect's start counts against its rate when it runs, not while it waits to be alone", async () => {
  const starts = [];
  const { app, log, open, enqueue } = setUp((job) => {
    job.limitsRate({ key: (name) => name === "long", to: 1, per: "300ms" });
    job.beforePerform(() => starts.push(Date.now()));
  });
  await enqueue("long");
  await app.work({ queues: ["other"] });
  await until(() => expect(log).toEqual(["+long"]));
  for (const name of ["one", "two"]) await enqueue(name, { crashes: 2, crashedAt: Date.now() });
  await app.work({ queues: ["default"] });
  await sleep(350);
  const since = Date.now();
  open();
  await until(() => expect(log).toHaveLength(6));
  expect(starts[2] - since).toBeGreaterThanOrEqual(290);
});
