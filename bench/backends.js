import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { installMissing, startServer } from "@jobwright/test-servers";
import mysql from "mysql2/promise";
import pg from "pg";

/** A throwaway server whose database `bench` is made anew for each trial. `connect` opens a client for a URL. */
async function startSqlServer(kind, connect, drop) {
  installMissing([kind]);
  const server = await startServer(kind);
  const admin = await connect(server.url);
  return {
    async fresh() {
      await admin.query(drop);
      await admin.query("CREATE DATABASE bench");
      return new URL("/bench", server.url).href;
    },
    stop: () => admin.end().then(server.destroy),
  };
}

async function connectToPostgres(url) {
  const client = new pg.Client(url);
  await client.connect();
  return client;
}

/**
 * For each backend: its peers (files in contenders/), how many jobs a drain has, and `start`, whose `fresh` gives
 * each trial a URL with nothing stored behind it. `fewerJobs` keeps a slow peer's drain short, and `onlyIn` lists the
 * scenarios of a peer that is no whole queue.
 */
export const BACKENDS = {
  sqlite: {
    peers: ["plainjob"],
    jobs: 300_000,
    async start() {
      const folder = mkdtempSync(join(tmpdir(), "jobwright-bench-"));
      const stop = () => rmSync(folder, { recursive: true, force: true });
      return {
        stop,
        fresh({ measuresEnqueue }) {
          stop();
          // plainjob always runs at NORMAL. Enqueues are compared at that setting, and drains at our default, FULL.
          return `sqlite:${join(folder, "jobs.db")}${measuresEnqueue ? "?synchronous=normal" : ""}`;
        },
      };
    },
  },
  postgres: {
    peers: ["graphile-worker", "pg-boss", "bullmq-postgres"],
    jobs: 100_000,
    fewerJobs: { "graphile-worker": 60_000, "pg-boss": 30_000, "bullmq-postgres": 3000 },
    start: () => startSqlServer("postgres", connectToPostgres, "DROP DATABASE IF EXISTS bench WITH (FORCE)"),
  },
  mysql: {
    peers: ["sidequest", "mysql2"],
    jobs: 50_000,
    fewerJobs: { sidequest: 400 },
    onlyIn: { mysql2: ["bulk"] },
    start: () => startSqlServer("mariadb", mysql.createConnection, "DROP DATABASE IF EXISTS bench"),
  },
};
