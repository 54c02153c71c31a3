import type { JobQuery, StoredJob, StoredRecord } from "../adapter/contract.ts";
import { BOUNDS } from "../adapter/contract.ts";
import type { Backend } from "./backend.ts";
import { sizeOf } from "./steps.ts";

/** Every job that matches, a page at a time. Pages start small and grow as far as the jobs' size allows. */
export async function* pagesOf(
  backend: Backend,
  query: Omit<JobQuery, "cursor" | "limit">,
): AsyncGenerator<readonly StoredJob[]> {
  let cursor: string | undefined;
  let limit = 20;
  do {
    const page = await backend.call((adapter) => adapter.find({ ...query, cursor, limit }));
    cursor = page.cursor ?? undefined;
    const largest = page.jobs.reduce((size, job) => Math.max(size, sizeOf(job)), 1);
    limit = Math.max(1, Math.min(500, Math.floor(BOUNDS.batchSize / largest)));
    if (page.jobs.length > 0) yield page.jobs;
  } while (cursor !== undefined);
}

const RECORDS_AT_ONCE = 200;

/** Every record under a prefix, a page at a time. */
export async function* recordsUnder(backend: Backend, prefix: string): AsyncGenerator<readonly StoredRecord[]> {
  for (let after: string | undefined, more = true; more; ) {
    const { records } = await backend.call((adapter) => adapter.scan({ prefix, after, limit: RECORDS_AT_ONCE }));
    yield records;
    after = records.at(-1)?.key;
    more = records.length === RECORDS_AT_ONCE;
  }
}
