import type {
  Counts,
  JobPage,
  JobQuery,
  QueueCount,
  ReadRequest,
  ReadResult,
  ScanRequest,
  ScanResult,
  StoredJob,
  StoredRecord,
} from "@jobwright/core/adapter";
import { JOB_STATES, RefusedError } from "@jobwright/core/adapter";
import type { Connection } from "./connection.ts";

const LIVE_RECORDS = "SELECT * FROM records WHERE (expiresAt IS NULL OR expiresAt > :now)";

export function getRecord(db: Connection, now: number, key: string): StoredRecord | undefined {
  return db.sql<StoredRecord>(`${LIVE_RECORDS} AND key = :key`).get({ now, key });
}

export function read(db: Connection, now: number, { keys = [], ids = [], lines = [] }: ReadRequest): ReadResult {
  const byId = db.sql<StoredJob>("SELECT * FROM jobs WHERE id = ?");
  const byLine = db.sql<StoredJob>(
    "SELECT * FROM jobs WHERE state = 'blocked' AND owner = ? ORDER BY priority, rank, id LIMIT ?",
  );
  return {
    now,
    records: keys.flatMap((key) => getRecord(db, now, key) ?? []),
    jobs: ids.flatMap((id) => byId.get(id) ?? []),
    lines: lines.map(({ line, limit }) => byLine.all(line, limit)),
  };
}

export function scan(db: Connection, now: number, { prefix, after = "", limit }: ScanRequest): ScanResult {
  // A range, because LIKE has wildcards and ignores case. No UTF-8 text holds the byte FF, so it ends the range.
  const page = db.sql<StoredRecord>(`
    ${LIVE_RECORDS} AND key >= max(:prefix, :after) AND key != :after AND key < :prefix || x'FF'
    ORDER BY key LIMIT :limit`);
  return { now, records: page.all({ now, prefix, after, limit }) };
}

export function find(db: Connection, { state, queue, name, until, cursor, limit }: JobQuery): JobPage {
  const [direction, beyond] = state === "dead" || state === "finished" ? ["DESC", "<"] : ["ASC", ">"];
  const where = ["state = :state"];
  if (queue !== undefined) where.push("queue = :queue");
  if (name !== undefined) where.push("name = :name");
  if (until !== undefined) where.push("at <= :until");
  if (cursor !== undefined) where.push(`(at, id) ${beyond} (:at, :id)`);
  const page = db.sql<StoredJob>(`
    SELECT * FROM jobs INDEXED BY jobs_by_time WHERE ${where.join(" AND ")}
    ORDER BY at ${direction}, id ${direction} LIMIT :limit`);
  const jobs = page.all({ state, queue, name, until, limit, ...(cursor === undefined ? {} : parseCursor(cursor)) });
  const last = jobs[limit - 1];
  return { jobs, cursor: last ? `${last.at}/${last.id}` : null };
}

/** A cursor is the last job's position, which keeps its meaning when that job or any other is gone. */
function parseCursor(cursor: string): { at: number; id: string } {
  const [, at, id] = /^(-?\d+)\/(.+)$/.exec(cursor) ?? [];
  if (id === undefined) throw new RefusedError("The cursor is unreadable. Pass the one from the previous page.");
  return { at: Number(at), id };
}

const COUNT = `
  SELECT queue, ${JOB_STATES.map((state) => `sum(state = '${state}') AS ${state}`).join(", ")}, (
    SELECT min((
      SELECT at FROM jobs WHERE state = 'ready' AND queue = counted.queue AND priority = level ORDER BY rank, id LIMIT 1
    )) FROM (SELECT DISTINCT priority AS level FROM jobs WHERE state = 'ready' AND queue = counted.queue)
  ) AS readySince
  FROM jobs AS counted GROUP BY queue`;

export function count(db: Connection, now: number): Counts {
  return { now, queues: db.sql<QueueCount>(COUNT).all() };
}
