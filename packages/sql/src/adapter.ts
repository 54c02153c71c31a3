import { performance } from "node:perf_hooks";
import type { Adapter } from "@jobwright/core/adapter";
import { Cursors } from "./cursors.ts";
import type { Dialect, Remote } from "./dialect.ts";
import { exchange, remoteExchange } from "./exchange.ts";
import { find } from "./find.ts";
import { migrate, migrationSql } from "./migrate.ts";
import { one } from "./plan.ts";
import { compileQueries, type Queries } from "./queries.ts";
import { count, read, scan } from "./read.ts";
import { NumberUsed, RECEIPT_LIFE, replay } from "./receipts.ts";

const PRUNING = { every: 60_000, limit: 5000 };

/** The methods of an adapter that are the same for every SQL database. */
export function sqlStorage(dialect: Dialect): Omit<Adapter, "watch" | "inNamespace" | "close"> {
  const { remote } = dialect;
  const queries = compileQueries(dialect);
  return {
    capabilities: { multiProcess: true, replays: remote !== undefined, localClock: remote === undefined },
    migrate: ({ apply }) => migrate(dialect, apply),
    migrationSql: () => migrationSql(dialect),
    exchange: remote
      ? exchangeWithReplays(dialect, remote, queries)
      : (request) => dialect.run("write", () => exchange(queries, request)),
    read: (request) => dialect.run("read", () => read(queries, request)),
    scan: (request) => dialect.run("read", () => scan(queries, request)),
    find: (query) => dialect.run("read", () => find(queries, query)),
    count: () => dialect.run("read", () => count(queries)),
  };
}

function exchangeWithReplays(dialect: Dialect, remote: Remote, queries: Queries): Adapter["exchange"] {
  const cursors = new Cursors();
  let prunedAt = Number.NEGATIVE_INFINITY;
  return async (request) => {
    // Workers do it, so that an enqueue never waits for it.
    if (request.claim && performance.now() - prunedAt > PRUNING.every) {
      prunedAt = performance.now();
      await dialect.run("write", () => one(remote.deleteOldReceipts(RECEIPT_LIFE, PRUNING.limit)));
    }
    try {
      return await dialect.run("write", () => remoteExchange(queries, remote, cursors, request));
    } catch (error) {
      if (error instanceof NumberUsed) return dialect.run("read", () => replay(queries, request));
      throw error;
    }
  };
}
