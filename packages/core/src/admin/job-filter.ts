import { JOB_STATES, type JobQuery, type JobState, type StoredJob } from "../adapter/contract.ts";
import type { Config } from "../app/config.ts";
import { ConfigurationError } from "../errors.ts";
import { parseName, parseQueueName } from "../input/names.ts";
import { parseBoolean, parseChoice } from "../input/options.ts";
import { show } from "../input/show.ts";
import { parseNotes } from "../store/notes.ts";
import { errorGroupOf, isRetrying } from "./job-details.ts";

export interface JobFilter {
  state?: JobState;
  queue?: string;
  /** Also finds the jobs under its former names, if its class is in this app's `jobs`. */
  jobName?: string;
  /** True for scheduled jobs that have failed before, and false for the other scheduled ones. */
  retrying?: boolean;
  /** As in a job's details, or in `deadGroups()`. */
  errorGroup?: string;
  batchId?: string;
}

export const FILTERS: readonly (keyof JobFilter)[] = ["state", "queue", "jobName", "retrying", "errorGroup", "batchId"];

/** What one query of the backend can cover. */
export interface Section {
  readonly query: Omit<JobQuery, "cursor" | "limit">;
  /** Names it in a cursor. */
  readonly label: string;
}

export interface Selection {
  readonly state: JobState | undefined;
  /** Undefined if the backend's own filters are all. */
  readonly matches: ((job: StoredJob) => boolean) | undefined;
  sectionsIn(states: readonly JobState[]): Section[];
}

export function parseFilter(filter: JobFilter, config: Config): Selection {
  const given = <T>(value: unknown, parse: (value: unknown) => T) => (value === undefined ? undefined : parse(value));
  const state = given(filter.state, (value) => parseChoice(value, JOB_STATES, "state"));
  const queue = given(filter.queue, (value) => config.fullQueueName(parseQueueName(value, "The queue name")));
  const names = given(filter.jobName, (value) => config.registry.storedNamesOf(parseName(value, "jobName")));
  const retrying = given(filter.retrying, (value) => parseBoolean(value, "retrying"));
  const errorGroup = given(filter.errorGroup, (value) => parseText(value, "errorGroup"));
  const batchId = given(filter.batchId, (value) => parseText(value, "batchId").toLowerCase());
  if (retrying !== undefined && (state ?? "scheduled") !== "scheduled") {
    throw new ConfigurationError(
      `Only scheduled jobs are retrying or not. Remove retrying, or the state ${show(state)}.`,
    );
  }
  const matches = (job: StoredJob) =>
    (retrying === undefined || isRetrying(job) === retrying) &&
    (errorGroup === undefined || errorGroupOf(job, config) === errorGroup) &&
    (batchId === undefined || parseNotes(job.notes).batch?.includes(batchId) === true);
  return {
    state: retrying === undefined ? state : "scheduled",
    matches: (retrying ?? errorGroup ?? batchId) === undefined ? undefined : matches,
    sectionsIn: (states) =>
      states.flatMap((state) =>
        (names ?? [undefined]).map((name, index) => ({ query: { state, queue, name }, label: state + (index || "") })),
      ),
  };
}

function parseText(value: unknown, what: string): string {
  if (typeof value === "string" && value.trim() !== "") return value.trim();
  throw new ConfigurationError(`${what} must be a string that is not empty, but got ${show(value)}.`);
}
