import { deepStrictEqual, ok } from "node:assert";
import { randomUUID } from "node:crypto";
import {
  type Adapter,
  BOUNDS,
  type Change,
  type Claim,
  type Exchange,
  type JobQuery,
  type JobRef,
  type JobWrite,
  type Outcome,
  type StoredJob,
  type StoredRecord,
} from "@jobwright/core/adapter";
import { tracking } from "./tracked.ts";

export const HOUR = 3_600_000;
/** A time that has passed on any backend's clock. */
export const PAST = Date.UTC(2020, 0, 1);
/** A time that no run of the suite reaches. */
export const FUTURE = Date.UTC(2200, 0, 1);

type Request = Partial<Pick<Exchange, "changes" | "claim" | "observe" | "stamp" | "sender">>;

/** A ready job, unless `fields` say otherwise. Running and blocked ones get an owner. */
export function job(id: string, fields: Partial<JobWrite> = {}): JobWrite {
  const { state = "ready" } = fields;
  const owner = state === "running" ? "worker" : state === "blocked" ? "line" : "";
  const plain = { name: "job", queue: "default", priority: 0, rank: 0, payload: "[]", notes: "", at: null, delay: 0 };
  return { id, ...plain, state, owner, ...fields };
}

/** What reading back `write` must give. */
export function asStored({ delay: _, ...write }: JobWrite, stamp: string) {
  return { ...write, stamp };
}

/** A claim of up to 100 jobs from all queues, unless `fields` say otherwise. */
export function claim(fields: Partial<Claim> = {}): Claim {
  const { limit = 100 } = fields;
  const picks = [{ pattern: "*", limit: BOUNDS.batch }];
  return { worker: "worker", stamp: randomUUID(), limit, maxSize: BOUNDS.batchSize, picks, except: [], ...fields };
}

export const refTo = ({ id, state }: Omit<JobRef, "stamp">, stamp: string): JobRef => ({ id, state, stamp });

/** Speaks to an adapter as core does: as one sender, with numbered exchanges and fresh stamps. */
export class Client {
  readonly adapter: Adapter;
  readonly #sender = randomUUID();
  #number = 0;

  constructor(adapter: Adapter) {
    this.adapter = adapter;
  }

  /** The sender's next exchange, not yet sent. */
  prepare(request: Request): Exchange {
    const changes = tracking(this.adapter, request.changes ?? []);
    return { sender: this.#sender, number: ++this.#number, stamp: randomUUID(), ...request, changes };
  }

  async exchange(request: Request): Promise<Outcome & { readonly stamp: string }> {
    const exchange = this.prepare(request);
    return { ...(await this.adapter.exchange(exchange)), stamp: exchange.stamp };
  }

  /** Sends changes that must all apply, and returns their stamp. */
  async apply(...changes: Change[]): Promise<string> {
    const { conflicts, stamp } = await this.exchange({ changes });
    deepStrictEqual(conflicts, [], "A change conflicted although every stamp and state that it named was current.");
    return stamp;
  }

  async applies(change: Change): Promise<boolean> {
    return (await this.exchange({ changes: [change] })).conflicts.length === 0;
  }

  add(...jobs: JobWrite[]): Promise<string> {
    return this.apply({ add: jobs });
  }

  /** Writes records that are absent. */
  put(values: Record<string, string>): Promise<string> {
    return this.apply({ records: Object.entries(values).map(([key, value]) => ({ key, stamp: null, value })) });
  }

  claim(fields?: Partial<Claim>) {
    return this.exchange({ claim: claim(fields) });
  }

  async jobs(...ids: string[]): Promise<readonly StoredJob[]> {
    return (await this.adapter.read({ ids })).jobs;
  }

  /** A job that must exist. */
  async job(id: string): Promise<StoredJob> {
    const [found] = await this.jobs(id);
    ok(found, `The job ${id} was stored and never removed, but read() does not find it.`);
    return found;
  }

  async record(key: string): Promise<StoredRecord | undefined> {
    return (await this.adapter.read({ keys: [key] })).records[0];
  }

  async scan(prefix: string): Promise<readonly StoredRecord[]> {
    return (await this.adapter.scan({ prefix, limit: BOUNDS.batch })).records;
  }

  async now(): Promise<number> {
    return (await this.adapter.read({})).now;
  }

  /** Every page of a listing. `between` runs after each page but the last. */
  async find(query: Omit<JobQuery, "limit"> & { limit?: number }, between?: (page: readonly StoredJob[]) => unknown) {
    const { limit = 100 } = query;
    const found: StoredJob[] = [];
    let cursor: string | undefined;
    for (let pages = 0; pages < 1000; pages++) {
      const page = await this.adapter.find({ ...query, limit, cursor });
      ok(page.jobs.length <= limit, `find() returned ${page.jobs.length} jobs for a limit of ${limit}.`);
      found.push(...page.jobs);
      if (page.cursor === null) return found;
      cursor = page.cursor;
      await between?.(page.jobs);
    }
    throw new Error("find() gave 1000 pages without reaching a null cursor.");
  }
}
