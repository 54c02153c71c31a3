import type { Change, Exchange, JobRef, Outcome } from "@jobwright/core/adapter";
import { claimJobs } from "./claim.ts";
import type { Connection } from "./connection.ts";
import { getRecord } from "./queries.ts";

/** The only write. The caller holds the write lock throughout. */
export function exchange(db: Connection, now: number, { stamp, changes, claim, observe = [] }: Exchange): Outcome {
  const conflicts: number[] = [];
  for (const [index, change] of changes.entries()) {
    if (isCurrent(db, now, change)) apply(db, now, stamp, change);
    else conflicts.push(index);
  }
  const { claimed, nextAt } = claim ? claimJobs(db, now, stamp, claim) : { claimed: [], nextAt: null };
  const records = observe.flatMap((key) => getRecord(db, now, key) ?? []);
  // Only to free space: every query already overlooks expired records.
  db.sql("DELETE FROM records WHERE key IN (SELECT key FROM records WHERE expiresAt <= ? LIMIT 1000)").run(now);
  return { now, conflicts, claimed, records, nextAt };
}

/** Checking everything before writing anything is what makes a change all or nothing. */
function isCurrent(db: Connection, now: number, { records = [], move = [], remove = [], keep = [] }: Change): boolean {
  const isStored = ({ id, state, stamp }: JobRef) =>
    db.sql("SELECT 1 FROM jobs WHERE id = ? AND state = ? AND stamp = ?").get(id, state, stamp) !== undefined;
  return (
    records.every(({ key, stamp }) => (getRecord(db, now, key)?.stamp ?? null) === stamp) &&
    [...move.map(({ from }) => from), ...remove, ...keep].every(isStored)
  );
}

function apply(db: Connection, now: number, stamp: string, change: Change): void {
  const { records = [], add = [], move = [], remove = [] } = change;
  for (const { key, value, ttl } of records) {
    const expiresAt = ttl === undefined ? null : now + ttl;
    if (value === undefined) continue;
    if (value === null) db.sql("DELETE FROM records WHERE key = ?").run(key);
    else db.sql("REPLACE INTO records VALUES (?, ?, ?, ?, ?)").run(key, stamp, now, expiresAt, value);
  }
  for (const job of [...add, ...move.map(({ to }) => to)]) {
    db.sql(
      "REPLACE INTO jobs VALUES (:id, :name, :queue, :priority, :rank, :state, :owner, :at, :stamp, :notes, :payload)",
    ).run({ ...job, at: job.at ?? now + job.delay, stamp });
  }
  for (const { id } of remove) db.sql("DELETE FROM jobs WHERE id = ?").run(id);
}
