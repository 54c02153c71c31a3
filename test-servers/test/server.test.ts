import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { canStart, sharedUrl, startServer } from "@jobwright/test-servers";
import { describe, expect, onTestFinished, test } from "vitest";
import { connect, query } from "./clients.ts";

const SETTINGS = {
  postgres: {
    settings: { work_mem: "7MB" },
    sql: `SELECT current_setting('work_mem') AS chosen, current_setting('listen_addresses') AS address,
      current_setting('fsync') || current_setting('synchronous_commit') AS durable`,
    expected: { chosen: "7MB", address: "127.0.0.1", durable: "onon" },
  },
  mariadb: {
    settings: { wait_timeout: "77" },
    sql: "SELECT @@wait_timeout AS chosen, @@bind_address AS address, @@innodb_flush_log_at_trx_commit AS durable",
    expected: { chosen: 77, address: "127.0.0.1", durable: 1 },
  },
};

async function serverForTest(kind, options) {
  const server = await startServer(kind, options);
  onTestFinished(server.destroy);
  return server;
}

for (const [kind, { settings, sql, expected }] of Object.entries(SETTINGS)) {
  describe.skipIf(!canStart(kind))(kind, { timeout: 90_000 }, () => {
    test("is durable and on loopback, takes settings, offers TLS and leaves no folder", async () => {
      const { url, caFile, destroy } = await serverForTest(kind, { settings, tls: true });
      expect(await query(url, sql, readFileSync(caFile, "utf8"))).toEqual([expected]);
      await destroy();
      expect(existsSync(dirname(caFile))).toBe(false);
      await expect(connect(url)).rejects.toThrow("ECONNREFUSED");
    });

    test("keeps its data through a kill and a stop, and drops its clients", async () => {
      const server = await serverForTest(kind);
      await query(server.url, "CREATE TABLE notes (how text)");
      for (const how of ["kill", "stop"]) {
        const client = await connect(server.url);
        await client.rows(`INSERT INTO notes VALUES ('${how}')`);
        await server[how]();
        await expect(client.rows("SELECT 1")).rejects.toThrow();
        await expect(connect(server.url)).rejects.toThrow("ECONNREFUSED");
        await server.start();
      }
      expect(await query(server.url, "SELECT * FROM notes ORDER BY how")).toEqual([{ how: "kill" }, { how: "stop" }]);
    });

    test("shows its log when it cannot start", async () => {
      await expect(startServer(kind, { settings: { no_such_setting: "1" } })).rejects.toThrow(/no.such.setting/);
    });
  });
}

test.skipIf(!canStart("postgres"))("kill reaches a Postgres backend that is too busy to notice", async () => {
  const server = await serverForTest("postgres");
  const client = await connect(server.url);
  const [{ pid }] = await client.rows("SELECT pg_backend_pid() AS pid");
  const busy = client.rows("DO $$ BEGIN LOOP END LOOP; END $$").catch((error) => error);
  await server.kill();
  expect(await busy).toBeInstanceOf(Error);
  const processes = execFileSync("ps", ["-A", "-o", "pid=,stat="], { encoding: "utf8" });
  expect(processes).not.toMatch(new RegExp(`^ *${pid} +[^Z ]`, "m"));
});

const upstream = sharedUrl("postgres");
test.skipIf(!upstream || !canStart("pgbouncer"))("PgBouncer shares a backend between transactions", async () => {
  const { url } = await serverForTest("pgbouncer", { upstream, settings: { default_pool_size: "1" } });
  const clients = [await connect(url), await connect(url)];
  const [first, second] = await Promise.all(clients.map(({ rows }) => rows("SELECT pg_backend_pid()")));
  expect(first).toEqual(second);
});
