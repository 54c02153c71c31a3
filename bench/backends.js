import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { installMissing, startServer } from "@jobwright/test-servers";
import amqp from "amqplib";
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
      return { url: new URL("/bench", server.url).href };
    },
    stop: () => admin.end().then(server.destroy),
  };
}

async function connectToPostgres(url) {
  const client = new pg.Client(url);
  await client.connect();
  return client;
}

async function startRedis() {
  installMissing(["redis"]);
  const { url, ctl, destroy } = await startServer("redis", { settings: { appendonly: "no" } });
  const setting = async (name) => (await ctl("CONFIG", "GET", name)).trim().replace("\n", " ");
  return {
    settings: `Redis's default persistence for all (${await setting("appendonly")}, ${await setting("save")})`,
    fresh: () => ctl("FLUSHALL", "SYNC").then(() => ({ url })),
    stop: destroy,
  };
}

async function startRabbitmq() {
  installMissing(["rabbitmq"]);
  const { url, ctl, destroy } = await startServer("rabbitmq");
  const connection = await amqp.connect(url, { noDelay: true });
  const channel = await connection.createChannel();
  let trials = 0;
  return {
    settings: "one node. AMQP counts only ready messages, so a drain ends when every job is handled and none is ready",
    async fresh() {
      for (const queue of (await ctl("list_queues", "--no-table-headers", "name")).match(/.+/g) ?? [])
        await channel.deleteQueue(queue);
      return { url, namespace: `bench${++trials}`, countsOnlyReady: true };
    },
    stop: () => connection.close().finally(destroy),
  };
}

/**
 * For each backend: its peers (files in contenders/), how many jobs a drain has, and `start`, whose `fresh` gives
 * each trial the options for a contender's `open`, with nothing stored behind them. `fewerJobs` keeps a slow peer's
 * drain short, and `onlyIn` lists the scenarios of a peer that is no whole queue.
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
          return { url: `sqlite:${join(folder, "jobs.db")}${measuresEnqueue ? "?synchronous=normal" : ""}` };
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
  redis: {
    peers: ["bullmq", "bee-queue"],
    jobs: 150_000,
    fewerJobs: { bullmq: 25_000, "bee-queue": 40_000 },
    start: startRedis,
  },
  rabbitmq: { peers: ["amqplib"], jobs: 60_000, start: startRabbitmq },
};
