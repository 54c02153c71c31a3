import { BOUNDS, type Claim, compareTurns, queuesFor, type StoredJob } from "@jobwright/core/adapter";
import type { Connection } from "./connection.ts";

type Turn = Pick<StoredJob, "priority" | "rank" | "id">;

const PROMOTE = `
  UPDATE jobs SET state = 'ready', stamp = :stamp WHERE id IN (
    SELECT id FROM jobs WHERE state = 'scheduled' AND at <= :now ORDER BY at, id LIMIT ${BOUNDS.batch})`;

// Hops through the index from one queue to the next, where SELECT DISTINCT would visit every ready job.
const READY_QUEUES = `
  WITH RECURSIVE queues (previous) AS (
    SELECT min(queue) FROM jobs WHERE state = 'ready'
    UNION ALL
    SELECT (SELECT min(queue) FROM jobs WHERE state = 'ready' AND queue > previous) FROM queues WHERE previous NOT NULL
  ) SELECT previous FROM queues WHERE previous NOT NULL`;

const FIRST_IN_QUEUE = `
  SELECT priority, rank, id FROM jobs WHERE state = 'ready' AND queue = ? AND priority <= ?
  ORDER BY priority, rank, id LIMIT ?`;

const TAKE = "UPDATE jobs SET state = 'running', owner = ?, stamp = ? WHERE id = ? RETURNING *";

/** Promotes due jobs under the exchange's `stamp`, then takes ready ones under the claim's. */
export function claimJobs(db: Connection, now: number, stamp: string, claim: Claim) {
  db.sql(PROMOTE).run({ stamp, now });
  const queues = db.sql<string>(READY_QUEUES).pluck().all();
  const claimed: StoredJob[] = [];
  let size = 0;
  for (const pick of claim.picks) {
    const limit = Math.min(claim.limit, claimed.length + pick.limit);
    for (const group of queuesFor(pick.pattern, queues, claim.except)) {
      for (const { id } of firstInGroup(db, group, limit - claimed.length, claim.maxPriority)) {
        const job = db.sql(TAKE).get(claim.worker, claim.stamp, id) as StoredJob;
        claimed.push(job);
        size += job.payload.length;
        // More may be ready, so the worker should ask again at once.
        if (size >= claim.maxSize) return { claimed, nextAt: now };
      }
    }
  }
  // This is in the past if promotion stopped at its bound, which also brings the worker straight back.
  const nextAt = db.sql<number | null>("SELECT min(at) FROM jobs WHERE state = 'scheduled'").pluck().get() ?? null;
  return { claimed, nextAt };
}

/** The first ready jobs of several queues, as if they were one. */
function firstInGroup(db: Connection, queues: string[], limit: number, maxPriority = Infinity): Turn[] {
  const turns = queues.flatMap((queue) => db.sql<Turn>(FIRST_IN_QUEUE).all(queue, maxPriority, limit));
  return turns.sort(compareTurns).slice(0, limit);
}
