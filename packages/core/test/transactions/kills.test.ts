import { pathToFileURL } from "node:url";
import { performAllLater } from "@jobwright/core";
import { sharedUrl } from "@jobwright/test-servers";
import { sql } from "kysely";
import { expect, test } from "vitest";
import { allowConcurrentTests, cli, node, project } from "../app/support.ts";
import { connect, DATABASES, jobClass, newName, newSqliteUrl, noting, openApp, until } from "./support.ts";

allowConcurrentTests();

const moduleUrl = (name) => JSON.stringify(pathToFileURL(require.resolve(name)).href);
const CLIENTS = { postgres: "pg", mysql: "mysql2", sqlite: "better-sqlite3" };
const PACKAGES = ["core", "postgres", "mysql", "sqlite", "redis"];

/** The start of a program with `db`, a Knex on that database, and `die()`. */
const preamble = (dialect, url) => `
  import knex from ${moduleUrl("knex")};
  import { configure, enqueueAfterCommit, Job } from "@jobwright/core";
  const connection = ${JSON.stringify(dialect === "sqlite" ? { filename: url.slice("sqlite:".length) } : url)};
  const db = knex({ client: "${CLIENTS[dialect]}", connection, useNullAsDefault: true });
  const die = () => process.kill(process.pid, "SIGKILL");
  class Note extends Job { static jobName = "Note"; perform() {} }`;

test.concurrent.each(DATABASES)("on %s, a kill right after COMMIT loses no job", async (dialect, url) => {
  const redis = sharedUrl("redis");
  const sites = [{ url }, { url: redis ?? newSqliteUrl(), outbox: url }].map((one) => ({
    ...one,
    namespace: newName(),
  }));
  const script = `${preamble(dialect, url)}
    const apps = ${JSON.stringify(sites)}.map(configure);
    await enqueueAfterCommit(db).transaction(async (tx) => {
      for (const app of apps) {
        await app.scope(() => Note.set({ tx }).performLater("named"));
        await app.scope(() => Note.performLater("plain"));
      }
      await tx.raw("commit");
      die();
    });`;
  const { child, ended } = node(project({ "main.js": script }, PACKAGES), "main.js");
  expect([(await ended).stderr, child.signalCode]).toEqual(["", "SIGKILL"]);
  for (const site of sites) expect(await noting(site).drained()).toEqual(["named", "plain"]);
});

test.concurrent.each(DATABASES)(
  "on %s, finishIn takes effect exactly once under kills",
  async (dialect, shared) => {
    const url = dialect === "sqlite" ? newSqliteUrl() : shared;
    const [namespace, table] = [newName(), newName()];
    const { db } = connect(dialect, "Kysely", url);
    await db.schema.createTable(table).addColumn("n", "integer").execute();
    const config = `${preamble(dialect, url)}
    import { existsSync, writeFileSync } from "node:fs";
    const dieOnce = (name) => existsSync(name) || die(writeFileSync(name, ""));
    class Pay extends Job {
      static jobName = "pay";
      static { this.limitsConcurrency({ key: (n) => n % 4 }); }
      async perform(n) {
        await db.transaction(async (tx) => {
          await tx("${table}").insert({ n });
          await this.finishIn(tx);
          if (n === 10) dieOnce("before");
        });
        if (n === 20 || n === 30) die();
      }
    }
    export default configure({ ...${JSON.stringify({ url, namespace })}, jobs: [Pay], workers: [{ concurrency: ${dialect === "sqlite" ? 1 : 4} }] });`;
    const app = openApp({ url, namespace });
    const Pay = jobClass("pay");
    Pay.limitsConcurrency({ key: (n) => n % 4 });
    const numbers = Array.from({ length: 40 }, (_, n) => n);
    await app.scope(() => performAllLater(numbers.map((n) => Pay.build(n))));
    const run = await cli(project({ "jobwright.config.js": config }, PACKAGES), "work", "--drain").ended;
    expect(run).toMatchObject({ code: 0, stderr: "" });
    expect(run.logs().filter(({ how }) => how === "SIGKILL").length).toBe(3);
    const { rows } = await sql.raw(`select n from ${table} order by n`).execute(db);
    expect(rows.map(({ n }) => n)).toEqual(numbers);
    expect((await app.jobs.list()).jobs).toEqual([]);
  },
  60_000,
);

test.concurrent("a relay that is killed between its two writes delivers nothing twice", async () => {
  const site = { url: newSqliteUrl(), outbox: newSqliteUrl(), namespace: newName() };
  const { Note, app, drained } = noting(site);
  const numbers = Array.from({ length: 100 }, (_, n) => n);
  await connect("sqlite", "Kysely", site.outbox).inTransaction((tx) =>
    app.scope(() =>
      performAllLater(
        numbers.map((n) => Note.build(n)),
        { tx },
      ),
    ),
  );
  const script = `${preamble("sqlite", site.outbox)}
    import { sqlite } from "@jobwright/sqlite";
    const inner = sqlite({ path: connection.filename, namespace: "${site.namespace}" });
    const exchange = (request) => (request.changes.some(({ remove }) => remove?.length) ? die() : inner.exchange(request));
    const adapter = sqlite({ path: ${JSON.stringify(site.url.slice("sqlite:".length))}, namespace: "${site.namespace}" });
    await configure({ adapter, outbox: { ...inner, exchange }, jobs: [Note] }).work({ queues: ["none"] });`;
  const { child, ended } = node(project({ "main.js": script }, PACKAGES), "main.js");
  expect([(await ended).stderr, child.signalCode]).toEqual(["", "SIGKILL"]);
  await until(async () => expect((await app.stats()).totals.ready).toBeGreaterThan(0));
  expect(await drained()).toEqual(numbers);
});
