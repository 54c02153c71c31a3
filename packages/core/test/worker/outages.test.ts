import { performAllLater, RefusedError } from "@jobwright/core";
import { expect, test } from "vitest";
import { down, gate, isHeartbeat, jobClass, never, openApp, remote, sleep, times, until } from "./support.ts";

const settles = ({ changes }) => changes?.some(({ remove }) => remove?.length);

function count(app, event) {
  const seen = { count: 0 };
  app.on(event, () => seen.count++);
  return seen;
}

test.each(["between heartbeats", "as a worker looks for expired leases"])(
  "an outage longer than the lease that begins %s requeues nothing",
  async (moment) => {
    const link = remote();
    const { open, opened } = gate();
    let runs = 0;
    const Long = jobClass("long", () => ++runs && opened);
    const app = openApp({ adapter: link.adapter, jobs: [Long], lease: "1s" });
    const [beats, recovered] = [count(app, "heartbeat"), count(app, "recovered")];
    await Promise.all(times(2, () => app.work({ concurrency: 1 })));
    await performAllLater(times(2, () => Long.build()));
    await until(() => expect(beats.count).toBeGreaterThan(10));

    const [begun, over] = [gate(), gate()];
    let isDown = moment === "between heartbeats";
    link.before = async ({ prefix }) => {
      isDown ||= prefix === "worker/";
      if (!isDown) return;
      begun.open();
      await (prefix === "worker/" ? over.opened : down());
    };
    await begun.opened;
    await sleep(1300);
    link.before = undefined;
    over.open();
    beats.count = 0;
    await until(() => expect(beats.count).toBeGreaterThan(10));
    open();
    expect([runs, recovered.count]).toEqual([2, 0]);
  },
);

test("one heartbeat that is never answered does not cost the lease", async () => {
  const link = remote();
  const app = openApp({ adapter: link.adapter, jobs: [jobClass("plain")], lease: "1s", timeout: "1m" });
  const beats = count(app, "heartbeat");
  await app.work();
  let sent = 0;
  link.before = (request) => isHeartbeat(request) && sent++ === 0 && never();
  await expect.poll(() => beats.count, { timeout: 5000 }).toBeGreaterThan(0);
});

test("a refused outcome is kept and stored later", async () => {
  const link = remote();
  let runs = 0;
  const Plain = jobClass("plain", () => void runs++);
  const app = openApp({ adapter: link.adapter, jobs: [Plain] });
  const [succeeded, errors] = [count(app, "succeeded"), count(app, "error")];
  link.before = (request) => {
    if (settles(request)) throw new RefusedError("the disk is full");
  };
  const handle = await Plain.performLater();
  await app.work();
  await until(() => expect(errors.count).toBe(1));
  expect([await handle.status(), succeeded.count]).toEqual(["running", 0]);
  link.before = undefined;
  await until(() => expect(succeeded.count).toBe(1));
  expect([await handle.status(), runs]).toEqual(["gone", 1]);
});

test("a worker goes on claiming after an exchange is refused once", async () => {
  const link = remote();
  let runs = 0;
  const Plain = jobClass("plain", () => void runs++);
  const app = openApp({ adapter: link.adapter, jobs: [Plain] });
  let refusals = 0;
  link.before = (request) => {
    if (settles(request) && refusals++ === 0) throw new RefusedError("the disk is full");
  };
  await performAllLater(times(3, () => Plain.build()));
  await app.work({ concurrency: 1 });
  await expect.poll(() => runs, { timeout: 5000 }).toBe(3);
});

test("every job runs once when a third of all replies are lost", async () => {
  const link = remote();
  const runs = [];
  const Limited = jobClass("limited", (n) => void runs.push(n));
  Limited.limitsConcurrency({ key: (n) => n % 10 });
  const app = openApp({ adapter: link.adapter, jobs: [Limited] });
  let replies = 0;
  link.after = () => ++replies % 3 === 0 && down();
  await Promise.all(times(100, (n) => Limited.performLater(n)));
  await app.drain();
  expect(runs.sort((a, b) => a - b)).toEqual(times(100, (n) => n));
});

test("jobs whose claim is answered after the lease was revoked do not start", async () => {
  const link = remote();
  const [claimed, answered] = [gate(), gate()];
  let runs = 0;
  const Plain = jobClass("plain", () => void runs++);
  const app = openApp({ adapter: link.adapter, jobs: [Plain], lease: "250ms" });
  await Plain.performLater();
  link.after = (_, reply) => {
    if (!reply?.claimed?.length) return;
    link.before = (request) => isHeartbeat(request) && down();
    claimed.open();
    return answered.opened;
  };
  const worker = await app.work();
  const firstId = worker.id;
  await claimed.opened;
  await openApp({ adapter: remote(link.store).adapter, jobs: [Plain], lease: "250ms" }).work();
  await until(() => expect(runs).toBe(1));

  link.before = link.after = undefined;
  const beats = count(app, "heartbeat");
  await until(() => expect(worker.id !== firstId && beats.count > 0).toBe(true));
  answered.open();
  beats.count = 0;
  await until(() => expect(beats.count).toBeGreaterThan(1));
  expect(runs).toBe(1);
});

test("a call that fails after the event loop was blocked for most of its timeout is tried again", async () => {
  const link = remote();
  const app = openApp({ adapter: link.adapter, timeout: "1s" });
  link.before = () => {
    link.before = undefined;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 700);
    down();
  };
  expect((await app.stats()).totals.ready).toBe(0);
});
