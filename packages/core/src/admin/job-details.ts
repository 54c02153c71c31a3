import type { JobState, StoredJob } from "../adapter/contract.ts";
import type { Codec } from "../arguments/codec.ts";
import { arrivalOf } from "../enqueue/arrival.ts";
import { type AttemptError, parseNotes } from "../store/notes.ts";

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
  /** When a scheduled job is due, when a ready or running one became ready, or when it was blocked or died. */
  readonly at: Date;
  /** The worker that holds a running job. */
  readonly worker: string | undefined;
  /** The line that a blocked job waits on. */
  readonly blockedOn: string | undefined;
}

export function detailsOf(job: StoredJob, codec: Codec): JobDetails {
  const { executions = 0, crashes = 0, errors = [], order } = parseNotes(job.notes);
  return {
    id: job.id,
    jobName: job.name,
    queue: job.queue,
    priority: order?.place?.priority ?? job.priority,
    state: job.state,
    arguments: argumentsOf(job, codec),
    payload: job.payload,
    executions,
    crashes,
    errors: errors.map((error) => ({ ...error, at: new Date(error.at) })),
    enqueuedAt: arrivalOf(job.id),
    at: new Date(job.at),
    worker: job.state === "running" ? job.owner : undefined,
    blockedOn: job.state === "blocked" ? job.owner : undefined,
  };
}

function argumentsOf(job: StoredJob, codec: Codec): unknown[] | undefined {
  try {
    return codec.decode(job.payload, job.name);
  } catch {
    return undefined;
  }
}
