// An adapter does not know why a job is scheduled or dead, so these read the first of them and count.
import type { JobState, StoredJob } from "../adapter/contract.ts";
import type { Runtime } from "../app/runtime.ts";
import { errorGroupOf, isRetrying } from "./job-details.ts";
import { type JobFilter, parseFilter } from "./job-filter.ts";
import { findJobs } from "./job-listing.ts";

const MOST_SURVEYED = 2000;

interface Survey {
  /** How many jobs were looked at. */
  readonly surveyed: number;
  /** If so there are more, and the counts are lower bounds. */
  readonly isPartial: boolean;
}

export interface DeadGroup {
  readonly jobName: string;
  readonly errorGroup: string;
  readonly count: number;
  readonly latestId: string;
  readonly latestAt: Date;
}

export interface DeadGroups extends Survey {
  /** The largest first. */
  readonly groups: DeadGroup[];
}

export interface RetryingCount extends Survey {
  readonly total: number;
  readonly queues: Record<string, number>;
}

async function survey(
  { backend, config }: Runtime,
  state: JobState,
  filter: JobFilter,
): Promise<Survey & { jobs: StoredJob[] }> {
  const sections = parseFilter(filter, config).sectionsIn([state]);
  // With a test of its own, a listing reads in pages that suit the jobs' size.
  const { jobs, cursor } = await findJobs(backend, sections, () => true, { limit: MOST_SURVEYED });
  return { jobs, surveyed: jobs.length, isPartial: cursor !== null };
}

export async function groupDead(runtime: Runtime, filter: JobFilter): Promise<DeadGroups> {
  const { jobs, ...extent } = await survey(runtime, "dead", filter);
  const groups = new Map<string, DeadGroup>();
  for (const job of jobs) {
    const errorGroup = errorGroupOf(job, runtime.config) as string;
    const key = JSON.stringify([job.name, errorGroup]);
    const first = { jobName: job.name, errorGroup, count: 0, latestId: job.id, latestAt: new Date(job.at) };
    const group = groups.get(key) ?? first;
    groups.set(key, { ...group, count: group.count + 1 });
  }
  return { groups: [...groups.values()].sort((a, b) => b.count - a.count), ...extent };
}

export async function countRetrying(runtime: Runtime): Promise<RetryingCount> {
  const { jobs, ...extent } = await survey(runtime, "scheduled", {});
  const retrying = jobs.filter(isRetrying);
  const queues = new Map<string, number>();
  for (const { queue } of retrying) queues.set(queue, (queues.get(queue) ?? 0) + 1);
  return { total: retrying.length, queues: Object.fromEntries(queues), ...extent };
}
