import type { Adapter } from "@jobwright/core/adapter";
import type { Dialect } from "./dialect.ts";
import { exchange } from "./exchange.ts";
import { find } from "./find.ts";
import { migrate } from "./migrate.ts";
import { compileQueries } from "./queries.ts";
import { count, read, scan } from "./read.ts";

/** The methods of an adapter that are the same for every SQL database. */
export function sqlStorage(
  dialect: Dialect,
): Pick<Adapter, "migrate" | "exchange" | "read" | "scan" | "find" | "count"> {
  const queries = compileQueries(dialect);
  return {
    migrate: ({ apply }) => migrate(dialect, apply),
    exchange: (request) => dialect.run("write", () => exchange(queries, request)),
    read: (request) => dialect.run("read", () => read(queries, request)),
    scan: (request) => dialect.run("read", () => scan(queries, request)),
    find: (query) => dialect.run("read", () => find(queries, query)),
    count: () => dialect.run("read", () => count(queries)),
  };
}
