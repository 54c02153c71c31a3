import { enqueueAfterCommit } from "@jobwright/core";
import { startProxy } from "@jobwright/test-servers";
import { describe, expect, onTestFinished, test } from "vitest";
import {
  connect,
  DATABASES,
  gate,
  jobClass,
  newName,
  newSqliteUrl,
  noting,
  openApp,
  Undo,
  undone,
  urlOf,
} from "./support.ts";

const SERVERS = DATABASES.filter(([dialect]) => dialect !== "sqlite");
const BARE = { postgres: "pg", mysql: "mysql2" };
const namespace = newName();

describe.each(SERVERS)("%s", (dialect, url) => {
  test.each([BARE[dialect], "Drizzle", "wrapped Drizzle"])(
    "with %s, no job follows a rollback that overtakes it",
    async (way) => {
      const { db, transact } = connect(dialect, way.replace("wrapped ", ""));
      const isWrapped = way.startsWith("wrapped");
      const { Note, drained } = noting({ url, namespace });
      const enqueue = (tx, text) => Note.set(isWrapped ? {} : { tx }).performLater(text);
      const inTransaction = (work) => transact(isWrapped ? enqueueAfterCommit(db) : db, work);
      for (const when of ["first on its connection", "at once", "after a query"]) {
        let enqueueing: Promise<unknown>;
        await inTransaction(async (tx, run) => {
          const querying = when === "after a query" && run("select 1");
          enqueueing = querying ? querying.then(() => enqueue(tx, when)) : enqueue(tx, when);
          await Promise.all([enqueueing, Promise.reject(new Undo())]);
        }).catch(undone);
        await enqueueing.catch(({ message }) => expect(message).toMatch("not open"));
        await inTransaction((tx, run) => Promise.all([enqueue(tx, 1), run("select 1"), enqueue(tx, 2)]));
        expect(await drained()).toEqual([1, 2]);
      }
    },
  );

  test("a job whose rollback overtakes its finishIn has not succeeded", async () => {
    const { inTransaction } = connect(dialect, BARE[dialect]);
    const Pay = jobClass("pay", function () {
      return inTransaction((tx) => Promise.all([this.finishIn(tx), Promise.reject(new Undo())]));
    });
    Pay.retryOn(Undo, { attempts: 1 });
    const app = openApp({ url, namespace, jobs: [Pay] });
    const pay = await Pay.performLater();
    await app.drain();
    expect(await pay.status()).toBe("dead");
  });

  test("a queue that is silent holds a transaction only until the timeout", async () => {
    const proxy = await startProxy(url);
    onTestFinished(() => proxy.close());
    proxy.freeze();
    const { Note } = noting({ url: proxy.url, timeout: "100ms" });
    const enqueueing = connect(dialect, "Kysely").inTransaction((tx) => Note.set({ tx }).performLater());
    await expect(enqueueing).rejects.toThrow("No answer came within 100 ms");
  });
});

test.each(DATABASES)("on %s, finishIn throws after a cancel that its worker has not heard of", async (dialect, url) => {
  const { inTransaction } = connect(dialect, "Kysely");
  const site = { url, namespace: newName() };
  const operator = openApp(site);
  const Pay = jobClass("pay", async function (isCancelled) {
    await this.progress({ cancelled: "only a value" });
    if (isCancelled) await operator.jobs.cancel(this.jobId);
    await inTransaction((tx) => this.finishIn(tx));
  });
  const app = openApp({ ...site, jobs: [Pay] });
  const endings = [];
  for (const event of ["succeeded", "cancelled"]) app.on(event, () => endings.push(event));
  await Pay.performLater(false);
  await Pay.performLater(true);
  await app.drain({ concurrency: 1 });
  expect(endings).toEqual(["succeeded", "cancelled"]);
});

test("on SQLite, finishIn does not wait for progress that is waiting for its transaction", async () => {
  const url = newSqliteUrl();
  const { inTransaction } = connect("sqlite", "Kysely", url);
  const Pay = jobClass("pay", async function () {
    let saving: Promise<void>;
    await inTransaction(async (tx, run) => {
      await run("create table payments (n)");
      saving = this.progress(1);
      await this.finishIn(tx);
    });
    await saving;
    return { isAborted: this.signal.aborted };
  });
  Pay.keepsResult();
  const app = openApp({ url, jobs: [Pay] });
  const pay = await Pay.performLater();
  await app.drain();
  expect(await pay.result()).toEqual({ isAborted: false });
});

test.skipIf(!urlOf("postgres")).each(["commit", "rollback"])(
  "after Knex's %s(), its callback enqueues as usual",
  async (end) => {
    const { Note, drained } = noting({});
    const enqueued = gate();
    await enqueueAfterCommit(connect("postgres", "Knex").db).transaction(async (trx) => {
      await trx[end]();
      enqueued.open(Note.performLater("afterwards"));
    });
    await enqueued.opened;
    expect(await drained()).toEqual(["afterwards"]);
  },
);
