import { RefusedError } from "@jobwright/core/adapter";
import type { Connection } from "./connection.ts";

const VERSION = 1;

// The columns are the fields of StoredJob and StoredRecord, so rows need no mapping. SQLite compares text by its UTF-8
// bytes, as the contract asks; most other databases need a binary collation for that.
const SCHEMA = [
  `CREATE TABLE jobs (
    id TEXT PRIMARY KEY, name TEXT, queue TEXT, priority INTEGER, rank INTEGER,
    state TEXT, owner TEXT, at INTEGER, stamp TEXT, notes TEXT, payload TEXT
  ) STRICT`,
  "CREATE INDEX jobs_by_time ON jobs (state, at, id)",
  "CREATE INDEX jobs_by_queue ON jobs (state, queue, priority, rank, id)",
  "CREATE INDEX jobs_by_line ON jobs (state, owner, priority, rank, id) WHERE state = 'blocked'",
  "CREATE TABLE records (key TEXT PRIMARY KEY, stamp TEXT, at INTEGER, expiresAt INTEGER, value TEXT) STRICT",
  "CREATE INDEX records_by_expiry ON records (expiresAt)",
  `PRAGMA user_version = ${VERSION}`,
];

export function migrate(db: Connection, apply: boolean): void {
  const version = db.sql<number>("PRAGMA user_version").pluck().get() ?? 0;
  if (version === VERSION) return;
  if (version > VERSION) throw new RefusedError(`The storage is at version ${version}. Upgrade the adapter to use it.`);
  if (!apply) throw new RefusedError("The storage is not set up. Run `jobwright migrate`.");
  for (const statement of SCHEMA) db.sql(statement).run();
}
