import type { JobWrite, StoredJob } from "../adapter/contract.ts";

/** What one failed run threw, cut to a bounded size. */
export interface AttemptError {
  readonly name: string;
  readonly message: string;
  /** With its causes. */
  readonly stack?: string;
  /** Which run it was, from 1. */
  readonly execution: number;
  readonly at: number;
}

/** A concurrency limit as it was evaluated when the job was enqueued. */
export interface Limit {
  /** Names both the limit's record and the line that jobs wait on. */
  readonly line: string;
  readonly to: number;
  readonly duration: number;
  /** Set until the job has first been let in: on a full limit it is dropped, not blocked. */
  discard?: true;
  /** Set while the limit's record is known to name this job as a holder. */
  held?: true;
}

/** What core remembers about a job between runs. Stored as JSON, or as nothing if there is nothing to remember. */
export interface Notes {
  /** Runs that have ended with an outcome. */
  executions?: number;
  /** For each retry rule: how often it has matched, and when it first did. */
  retries?: Record<string, [count: number, since: number]>;
  errors?: AttemptError[];
  /** Its counted crashes, and when the last one was. See `work/crashes.ts`. */
  crashes?: number;
  crashedAt?: number;
  /** Set while it is the only job running in its process. */
  alone?: true;
  /** Its last run was killed for outlasting its timeout, and its error rules have yet to hear of it. */
  timedOut?: true;
  /** How often in a row it reached a worker that does not know its name. */
  unknown?: number;
  limits?: Limit[];
  /** The stored text, if it could not be read as notes. */
  unreadable?: string;
}

const isLimit = (limit: Limit) => typeof limit.line === "string" && limit.to > 0 && limit.duration >= 0;

/** Never throws, and always returns an object of the caller's own. */
export function parseNotes(text: string): Notes {
  if (text === "") return {};
  try {
    const notes: Notes = JSON.parse(text);
    const { errors = [], limits = [], retries = {} } = notes;
    const isSound = errors.every((error) => error.at > 0) && limits.every(isLimit);
    if (text.startsWith("{") && isSound && Object.values(retries).every(Array.isArray)) return notes;
  } catch {}
  return { unreadable: text };
}

export function formatNotes(notes: Notes): string {
  for (const field in notes) if (notes[field as keyof Notes] !== undefined) return JSON.stringify(notes);
  return "";
}

export type Placement = Pick<JobWrite, "state"> & Partial<Omit<JobWrite, "id" | "name" | "notes">>;

/** The job as it is to be stored in another place. */
export function rewrite(job: StoredJob | JobWrite, to: Placement, notes: string = job.notes): JobWrite {
  return {
    id: job.id,
    name: job.name,
    queue: to.queue ?? job.queue,
    priority: to.priority ?? job.priority,
    rank: to.rank ?? job.rank,
    state: to.state,
    owner: to.owner ?? "",
    payload: to.payload ?? job.payload,
    notes,
    at: to.at ?? null,
    delay: to.delay ?? 0,
  };
}
