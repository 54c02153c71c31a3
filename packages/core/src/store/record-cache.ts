import type { ReadRequest, ReadResult, StoredJob } from "../adapter/contract.ts";

/** The front of a line. `complete` means that no job waits behind these. */
export interface Line {
  readonly jobs: StoredJob[];
  readonly complete: boolean;
}

export interface KnownRecord {
  readonly stamp: string | null;
  readonly value: string | undefined;
  readonly line: Line | undefined;
}

const ABSENT: KnownRecord = { stamp: null, value: undefined, line: { jobs: [], complete: true } };
const CAPACITY = 8 * 1024 * 1024;
const OVERHEAD = 300;
const LONGEST_LINE = 256;

function sizeOf({ value = "", line }: KnownRecord): number {
  const jobs = line?.jobs ?? [];
  return jobs.reduce((size, job) => size + job.payload.length + job.notes.length + OVERHEAD, value.length + OVERHEAD);
}

/** What this process last saw of each record. A wrong guess costs one conflict, never a wrong result. */
export class RecordCache {
  readonly #records = new Map<string, KnownRecord>();
  #size = 0;

  /** A record never seen is guessed to be absent, which saves a read for every idle key. */
  get(key: string): KnownRecord {
    return this.#records.get(key) ?? ABSENT;
  }

  put(key: string, record: KnownRecord): void {
    this.forget(key);
    this.#records.set(key, record);
    this.#size += sizeOf(record);
  }

  forget(key: string): void {
    const record = this.#records.get(key);
    if (record) this.#size -= sizeOf(record);
    this.#records.delete(key);
  }

  learn({ keys = [], lines = [] }: ReadRequest, result: Pick<ReadResult, "records" | "lines">): void {
    for (const key of keys) this.forget(key);
    for (const { key, stamp, value } of result.records) this.put(key, { stamp, value, line: undefined });
    lines.forEach(({ line, limit }, index) => {
      const jobs = [...(result.lines[index] ?? [])];
      const known = this.get(line);
      if (known !== ABSENT) this.put(line, { ...known, line: { jobs, complete: jobs.length < limit } });
    });
  }

  /** Call between exchanges, so that nothing is dropped between being read and being used. */
  trim(keys: Iterable<string>): void {
    for (const key of keys) {
      const record = this.get(key);
      if (!record.line || record.line.jobs.length <= LONGEST_LINE) continue;
      this.put(key, { ...record, line: { jobs: record.line.jobs.slice(0, LONGEST_LINE), complete: false } });
    }
    for (const oldest of this.#records.keys()) {
      if (this.#size <= CAPACITY) return;
      this.forget(oldest);
    }
  }
}
