import type { JobState, StoredJob } from "../adapter/contract.ts";
import type { Codec } from "../arguments/codec.ts";
import { arrivalOf } from "../enqueue/arrival.ts";
import { type AttemptError, type Ending, parseNotes } from "../store/notes.ts";

export interface JobDetails {
  readonly id: string;
  readonly jobName: string;
  readonly queue: string;
  readonly priority: number;
  readonly state: JobState;
  /** As they were given. Undefined if the payload cannot be read. */
  readonly arguments: unknown[] | undefined;
  /** The arguments as they are stored. */
  readonly payload: string;
  readonly executions: number;
  /** How often its worker died while holding it. */
  readonly crashes: number;
  /** One for each failed run, oldest first. */
  readonly errors: readonly (Omit<AttemptError, "at"> & { readonly at: Date })[];
  readonly enqueuedAt: Date;
  /** When a scheduled job is due, when a ready or running one became ready, or when it was blocked, died or finished. */
  readonly at: Date;
  /** The worker that holds a running job. */
  readonly worker: string | undefined;
  /** The line that a blocked job waits on. */
  readonly blockedOn: string | undefined;
  /** What it last gave to `this.progress()`. */
  readonly progress: unknown;
  /** The names of its finished steps, and the one that it is in, with its cursor. */
  readonly steps:
    | { readonly done: readonly string[]; readonly current?: string; readonly cursor?: unknown }
    | undefined;
  /** The batch or workflow that it is a member of. */
  readonly batchId: string | undefined;
  /** How a finished job ended. */
  readonly ending: Ending | undefined;
}

export function detailsOf(job: StoredJob, codec: Codec): JobDetails {
  const {
    executions = 0,
    crashes = 0,
    errors = [],
    order,
    progress,
    steps,
    batch,
    ending,
    finishedAt,
  } = parseNotes(job.notes);
  const valueIn = (text: string | undefined) => (text === undefined ? undefined : read(text, job, codec)?.[0]);
  return {
    id: job.id,
    jobName: job.name,
    queue: job.queue,
    priority: order?.place?.priority ?? job.priority,
    state: job.state,
    arguments: read(job.payload, job, codec),
    payload: job.payload,
    executions,
    crashes,
    errors: errors.map((error) => ({ ...error, at: new Date(error.at) })),
    enqueuedAt: arrivalOf(job.id),
    at: new Date(finishedAt ?? job.at),
    worker: job.state === "running" ? job.owner : undefined,
    blockedOn: job.state === "blocked" ? job.owner : undefined,
    progress: valueIn(progress),
    steps: steps && {
      done: steps.done.flatMap(([name, value]) => (value ? name : [])),
      current: steps.current?.[0],
      cursor: valueIn(steps.current?.[1]),
    },
    batchId: batch?.[0],
    ending,
  };
}

function read(text: string, job: StoredJob, codec: Codec): unknown[] | undefined {
  try {
    return codec.decode(text, job.name);
  } catch {
    return undefined;
  }
}
