import type { StoredRecord } from "@jobwright/core/adapter";
import { type JobRow, jobFromRow, jobToRow } from "./rows.ts";
import type { Receipt, State } from "./state.ts";

/** A piece of about this many characters takes a few milliseconds to write or read. */
const PIECE_LENGTH = 512 * 1024;
const ROW_LENGTH = 128;

export interface Piece {
  readonly jobs?: readonly JobRow[];
  readonly records?: readonly StoredRecord[];
  readonly receipts?: readonly Receipt[];
}

export interface Seal {
  readonly pieces: number;
  /** The state's time at the mark. */
  readonly now: number;
}

export interface Snapshot {
  /** The offset of its mark. */
  readonly offset: number;
  readonly now: number;
  readonly pieces: Iterable<Piece>;
}

/** Captures the state at once. Its pieces are made as they are asked for. */
export function cutSnapshot(state: State, offset: number): Snapshot {
  const { jobs, records } = state.store.snapshot();
  const receipts = [...state.receipts.values()];
  function* pieces(): Iterable<Piece> {
    for (const some of batches(jobs, (job) => job.payload.length + job.notes.length))
      yield { jobs: some.map(jobToRow) };
    for (const some of batches(records, (record) => record.value.length)) yield { records: some };
    for (const some of batches(receipts, (receipt) => receipt.conflicts.length)) yield { receipts: some };
  }
  return { offset, now: state.now, pieces: pieces() };
}

export function restorePiece(state: State, { jobs = [], records = [], receipts = [] }: Piece): void {
  state.store.restore({ jobs: jobs.map(jobFromRow), records });
  for (const receipt of receipts) state.receipts.set(receipt.sender, receipt);
}

function* batches<T>(items: readonly T[], lengthOf: (item: T) => number): Iterable<T[]> {
  for (let start = 0, end = 0; start < items.length; start = end) {
    for (let length = 0; end < items.length && length < PIECE_LENGTH; end++) {
      length += ROW_LENGTH + lengthOf(items[end] as T);
    }
    yield items.slice(start, end);
  }
}
