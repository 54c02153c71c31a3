import type { JobQuery, StoredJob } from "../adapter/contract.ts";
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
