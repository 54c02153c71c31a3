// Each database library behind one shape: `transact(db, (tx, run) => ...)`, where `run` takes raw SQL.
import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import Database from "better-sqlite3";
import { drizzle as drizzleMysql } from "drizzle-orm/mysql2";
import { drizzle as drizzlePg } from "drizzle-orm/node-postgres";
import { drizzle as drizzlePostgresJs } from "drizzle-orm/postgres-js";
import knex from "knex";
import { CamelCasePlugin, Kysely, MysqlDialect, PostgresDialect, SqliteDialect, sql } from "kysely";
import { createPool } from "mysql2";
import pg from "pg";
import postgresJs from "postgres";

const require = createRequire(import.meta.url);
export const pathIn = (url) => url.slice("sqlite:".length);

const kysely = (dialect) => ({
  db: new Kysely({ dialect, plugins: [new CamelCasePlugin()] }),
  transact: (db, work) => db.transaction().execute((tx) => work(tx, (text) => sql.raw(text).execute(tx))),
  close: (db) => db.destroy(),
});

const drizzle = (db, close) => ({
  db,
  transact: (db, work) => db.transaction((tx) => work(tx, (text) => tx.execute(text))),
  close,
});

const knexOn = (client, connection) => ({
  db: knex({ client, connection, useNullAsDefault: true }),
  transact: (db, work) => db.transaction((tx) => work(tx, (text) => tx.raw(text))),
  close: (db) => db.destroy(),
});

const bare = (pool, take) => ({
  db: pool,
  isBare: true,
  async transact(_, work) {
    const client = await take();
    try {
      await client.query("begin");
      const result = await work(client, (text) => client.query(text));
      await client.query("commit");
      return result;
    } catch (error) {
      await client.query("rollback");
      throw error;
    } finally {
      client.release();
    }
  },
  close: () => pool.end(),
});

async function prisma(provider, adapter) {
  // Where the generated client can find @prisma/client.
  const folder = fileURLToPath(new URL(`../../../../node_modules/.cache/prisma-${provider}`, import.meta.url));
  const schema = join(folder, "schema.prisma");
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    schema,
    `generator client {\n provider = "prisma-client-js"\n output = "client"\n}\ndatasource db {\n provider = "${provider}"\n}\n`,
  );
  // Generating never runs the schema engine, which would otherwise be downloaded.
  const env = { ...process.env, CHECKPOINT_DISABLE: "1", PRISMA_SCHEMA_ENGINE_BINARY: process.execPath };
  const generate = [require.resolve("prisma/build/index.js"), "generate", "--schema", schema];
  await promisify(execFile)(process.execPath, generate, { env });
  const { PrismaClient } = require(join(folder, "client"));
  return {
    db: new PrismaClient({ adapter, transactionOptions: { timeout: 30_000, maxWait: 30_000 } }),
    transact: (db, work) => db.$transaction((tx) => work(tx, (text) => tx.$executeRawUnsafe(text))),
    close: (db) => db.$disconnect(),
  };
}

export const LIBRARIES = {
  postgres: {
    pg(url) {
      const pool = new pg.Pool({ connectionString: url });
      return bare(pool, () => pool.connect());
    },
    "postgres.js": (url) => ({
      db: postgresJs(url),
      isBare: true,
      failsAfterCaughtError: true,
      transact: (db, work) => db.begin((tx) => work(tx, (text) => tx.unsafe(text))),
      close: (db) => db.end(),
    }),
    Kysely: (url) => ({
      ...kysely(new PostgresDialect({ pool: new pg.Pool({ connectionString: url }) })),
      failsAfterCaughtError: true,
    }),
    Drizzle: (url) => drizzle(drizzlePg(url), (db) => db.$client.end()),
    "Drizzle on postgres.js": (url) => ({
      ...drizzle(drizzlePostgresJs(url), (db) => db.$client.end()),
      failsAfterCaughtError: true,
    }),
    Knex: (url) => knexOn("pg", url),
    Prisma: (url) => prisma("postgresql", new (require("@prisma/adapter-pg").PrismaPg)({ connectionString: url })),
  },
  mysql: {
    mysql2(url) {
      const pool = createPool(url).promise();
      return bare(pool, () => pool.getConnection());
    },
    Kysely: (url) => kysely(new MysqlDialect({ pool: createPool(url) })),
    Drizzle: (url) => drizzle(drizzleMysql(url), (db) => db.$client.end()),
    Knex: (url) => knexOn("mysql2", url),
    Prisma: (url) => prisma("mysql", new (require("@prisma/adapter-mariadb").PrismaMariaDb)(url)),
  },
  sqlite: {
    Kysely: (url) => kysely(new SqliteDialect({ database: new Database(pathIn(url)) })),
    Knex: (url) => knexOn("better-sqlite3", { filename: pathIn(url) }),
    Prisma: (url) =>
      prisma("sqlite", new (require("@prisma/adapter-better-sqlite3").PrismaBetterSqlite3)({ url: pathIn(url) })),
  },
};
