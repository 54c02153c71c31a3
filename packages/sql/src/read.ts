import {
  type Counts,
  compareText,
  JOB_STATES,
  type JobState,
  type ReadRequest,
  type ReadResult,
  type ScanRequest,
  type ScanResult,
  type StoredRecord,
} from "@jobwright/core/adapter";
import { all, one, type Plan, together } from "./plan.ts";
import { lastWithPrefix, type Queries } from "./queries.ts";
import { perState } from "./tables.ts";

export function* readRecords(queries: Queries, keys: readonly string[] | undefined): Plan<StoredRecord[]> {
  return keys?.length ? yield* one(queries.records({ keys })) : [];
}

export function* read(queries: Queries, { keys, ids = [], lines = [] }: ReadRequest): Plan<ReadResult> {
  const [now, records, [jobs = []], blocked] = yield* together(
    one(queries.clock),
    readRecords(queries, keys),
    all(ids.length > 0 ? [queries.jobs({ ids })] : []),
    all(lines.map((line) => queries.line(line))),
  );
  return { now, records, jobs, lines: blocked };
}

export function* scan(queries: Queries, { prefix, after, limit }: ScanRequest): Plan<ScanResult> {
  // Text holds no NUL, so this is the very next key.
  const first = after !== undefined && compareText(after, prefix) >= 0 ? `${after}\u0001` : prefix;
  const [now, records] = yield* together(
    one(queries.clock),
    one(queries.recordRange({ first, last: lastWithPrefix(prefix), limit })),
  );
  return { now, records };
}

export function* count(queries: Queries): Plan<Counts> {
  const [now, totals, oldest] = yield* together(
    one(queries.clock),
    all(JOB_STATES.map((state) => queries.totals[state]())),
    one(queries.readySince()),
  );
  const tallies = new Map<string, Record<JobState, number>>();
  JOB_STATES.forEach((state, index) => {
    for (const { queue, total } of totals[index] ?? []) {
      tallies.set(queue, { ...(tallies.get(queue) ?? perState(() => 0)), [state]: total });
    }
  });
  const since = new Map(oldest.map(({ queue, at }) => [queue, at]));
  const queues = [...tallies].map(([queue, tally]) => ({ queue, ...tally, readySince: since.get(queue) ?? null }));
  return { now, queues };
}
