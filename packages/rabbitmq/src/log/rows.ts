import type { Change, Exchange, JobRef, JobState, JobWrite, StoredJob } from "@jobwright/core/adapter";

// Jobs are written as arrays, because field names would be most of the log.

type Fields = [string, string, string, number, number, JobState, string, string, string];
type WriteRow = [...Fields, at: number | null, delay: number];
export type JobRow = [...Fields, at: number, stamp: string];
type RefRow = [id: string, state: JobState, stamp: string];

interface ChangeRow extends Pick<Change, "records"> {
  readonly add?: WriteRow[];
  readonly move?: [RefRow, WriteRow][];
  readonly remove?: RefRow[];
  readonly keep?: RefRow[];
}

export interface ExchangeRow extends Omit<Exchange, "changes" | "observe"> {
  readonly changes: ChangeRow[];
}

function toRow<At, Last>(job: JobWrite | StoredJob, at: At, last: Last): [...Fields, At, Last] {
  return [job.id, job.name, job.queue, job.priority, job.rank, job.state, job.owner, job.payload, job.notes, at, last];
}

export const jobToRow = (job: StoredJob): JobRow => toRow(job, job.at, job.stamp);
const writeToRow = (job: JobWrite): WriteRow => toRow(job, job.at, job.delay);
const refToRow = ({ id, state, stamp }: JobRef): RefRow => [id, state, stamp];

export function jobFromRow([
  id,
  name,
  queue,
  priority,
  rank,
  state,
  owner,
  payload,
  notes,
  at,
  stamp,
]: JobRow): StoredJob {
  return { id, name, queue, priority, rank, state, owner, payload, notes, at, stamp };
}

function writeFromRow([id, name, queue, priority, rank, state, owner, payload, notes, at, delay]: WriteRow): JobWrite {
  return { id, name, queue, priority, rank, state, owner, payload, notes, at, delay };
}

const refFromRow = ([id, state, stamp]: RefRow): JobRef => ({ id, state, stamp });

/** What is observed concerns the writer alone, and stays out of the log. */
export function exchangeToRow({ sender, number, stamp, changes, claim }: Exchange): ExchangeRow {
  return {
    sender,
    number,
    stamp,
    changes: changes.map(({ records, add, move, remove, keep }) => ({
      records,
      add: add?.map(writeToRow),
      move: move?.map(({ from, to }) => [refToRow(from), writeToRow(to)]),
      remove: remove?.map(refToRow),
      keep: keep?.map(refToRow),
    })),
    // JSON has no Infinity.
    claim: claim && { ...claim, maxSize: Math.min(claim.maxSize, Number.MAX_SAFE_INTEGER) },
  };
}

export function exchangeFromRow(row: ExchangeRow): Exchange {
  return {
    ...row,
    changes: row.changes.map(({ records, add, move, remove, keep }) => ({
      records,
      add: add?.map(writeFromRow),
      move: move?.map(([from, to]) => ({ from: refFromRow(from), to: writeFromRow(to) })),
      remove: remove?.map(refFromRow),
      keep: keep?.map(refFromRow),
    })),
  };
}
