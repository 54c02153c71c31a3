import type { Change, JobRef, JobState, JobWrite, RecordWrite } from "@jobwright/core/adapter";
import { all, type Plan, together } from "./plan.ts";
import type { Queries } from "./queries.ts";

/** Beyond one for each record written, so that deleting always outpaces writing. */
const EXPIRED_PER_EXCHANGE = 100;

/** An exchange's changes, as the rows that they write. */
export class Writes {
  readonly conflicts: number[] = [];
  readonly records = new Map<string, RecordWrite>();
  /** Jobs that were checked under a lock. */
  readonly deletes: JobRef[] = [];
  readonly inserts: JobWrite[] = [];
  /** Jobs whose deletion is its own check, and the index of each one's change. */
  readonly removals = new Map<JobState, { jobs: JobRef[]; changes: number[] }>();

  remove(job: JobRef, change: number): void {
    let group = this.removals.get(job.state);
    if (!group) {
      group = { jobs: [], changes: [] };
      this.removals.set(job.state, group);
    }
    group.jobs.push(job);
    group.changes.push(change);
  }
}

/** Decides which changes apply. Plain enqueues and plain settles need no statement for that. */
export function* decide(queries: Queries, changes: readonly Change[], stamp: string): Plan<Writes> {
  const writes = new Writes();
  const guarded = new Map<number, Change>();
  for (let index = 0; index < changes.length; index++) {
    const change = changes[index] as Change;
    const { records, add, move, remove, keep } = change;
    if (records?.length || move?.length || keep?.length) guarded.set(index, change);
    else if (!remove?.length) for (const job of add ?? []) writes.inserts.push(job);
    else if (remove.length === 1 && !add?.length) writes.remove(remove[0] as JobRef, index);
    else guarded.set(index, change);
  }
  if (guarded.size === 0) return writes;

  const { recordStamps, jobs } = yield* lock(queries, [...guarded.values()]);
  const isCurrent = (job: JobRef) => jobs.get(job.id)?.stamp === job.stamp && jobs.get(job.id)?.state === job.state;
  for (const [index, change] of guarded) {
    const { records = [], add = [], move = [], remove = [] } = change;
    const holds =
      records.every((record) => (recordStamps.get(record.key) ?? null) === record.stamp) &&
      jobsNamedBy(change).every(isCurrent);
    if (!holds) {
      writes.conflicts.push(index);
      continue;
    }
    for (const record of records) {
      if (record.value === undefined) continue;
      writes.records.set(record.key, record);
      recordStamps.set(record.key, record.value === null ? null : stamp);
    }
    for (const job of [...move.map(({ from }) => from), ...remove]) {
      writes.deletes.push(job);
      jobs.delete(job.id);
    }
    for (const job of [...add, ...move.map(({ to }) => to)]) writes.inserts.push(job);
  }
  return writes;
}

/** Writes in a single list, and returns the indexes of all the changes that conflicted. */
export function* write(queries: Queries, writes: Writes, stamp: string): Plan<number[]> {
  const records = [...writes.records.values()];
  const puts = records.filter(({ value }) => value !== null);
  const keys = records.filter(({ value }) => value === null).map(({ key }) => key);
  const removals = [...writes.removals];
  const certain = [
    ...(keys.length > 0 ? [queries.deleteRecords({ keys })] : []),
    ...(puts.length > 0
      ? [queries.putRecords(puts, stamp), queries.deleteExpiredRecords(puts.length + EXPIRED_PER_EXCHANGE)]
      : []),
    ...byState(writes.deletes).map(([state, jobs]) => queries.deleteJobs(state, jobs)),
    ...byState(writes.inserts).map(([state, jobs]) => queries.insertJobs(state, jobs, stamp)),
  ];
  const results = yield* all<unknown>([
    ...certain,
    ...removals.map(([state, { jobs }]) => queries.deleteJobs(state, jobs)),
  ]);
  const missed = removals.flatMap(([, { changes }], group) =>
    (results[certain.length + group] as number[]).map((index) => changes[index] as number),
  );
  return writes.conflicts.concat(missed).sort((a, b) => a - b);
}

function* lock(queries: Queries, changes: readonly Change[]) {
  const keys = [...new Set(changes.flatMap(({ records = [] }) => records.map(({ key }) => key)))];
  const groups = byState(changes.flatMap(jobsNamedBy));
  const [[records = []], found] = yield* together(
    all(keys.length > 0 ? [queries.lockRecords(keys)] : []),
    all(groups.map(([state, jobs]) => queries.lockJobs(state, [...new Set(jobs.map(({ id }) => id))]))),
  );
  const jobs = new Map<string, JobRef>();
  groups.forEach(([state], group) => {
    for (const { id, stamp } of found[group] ?? []) jobs.set(id, { id, state, stamp });
  });
  return { recordStamps: new Map<string, string | null>(records.map(({ key, stamp }) => [key, stamp])), jobs };
}

function jobsNamedBy({ move = [], remove = [], keep = [] }: Change): JobRef[] {
  return [...move.map(({ from }) => from), ...remove, ...keep];
}

export function byState<Job extends { state: JobState }>(jobs: readonly Job[]): [JobState, Job[]][] {
  if (jobs.length === 0) return [];
  const groups = new Map<JobState, Job[]>();
  for (const job of jobs) {
    const group = groups.get(job.state);
    if (group) group.push(job);
    else groups.set(job.state, [job]);
  }
  return [...groups];
}
