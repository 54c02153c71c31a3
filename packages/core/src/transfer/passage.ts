import { performance } from "node:perf_hooks";
import type { StoredJob } from "../adapter/contract.ts";
import type { Runtime } from "../app/runtime.ts";
import { refuseLiveWorkers, storedAmong } from "./checks.ts";
import { FENCE_KEY, Fences, MOVE_MANIFEST_PREFIX } from "./fence.ts";
import { Ferry, type Shore } from "./ferry.ts";
import { type Heads, land } from "./landing.ts";
import { Post } from "./post.ts";

/** What one run has carried. */
export interface Moved {
  readonly jobs: number;
  readonly states: Readonly<Record<"ready" | "scheduled" | "blocked" | "dead" | "finished", number>>;
  /** Keys, batches, recurring tasks and the like. */
  readonly records: number;
}

const LOOK_FOR_WORKERS_EVERY = 250;

/** The way between two backends, for one run of a move. */
export class Passage {
  readonly from: Runtime;
  readonly to: Shore;
  readonly fences: Fences;
  onProgress: (() => void) | undefined;
  readonly #ferry: Ferry;
  readonly #post: Post | undefined;
  readonly #signal: AbortSignal | undefined;
  readonly #states = { ready: 0, scheduled: 0, blocked: 0, dead: 0, finished: 0 };
  #records = 0;
  #lookedAt = Number.NEGATIVE_INFINITY;

  constructor(from: Runtime, to: Shore, signal: AbortSignal | undefined) {
    this.from = from;
    this.to = to;
    this.fences = new Fences(from, to);
    this.#ferry = new Ferry(from, to, MOVE_MANIFEST_PREFIX);
    this.#post = to.backend.adapter.capabilities.untracked ? new Post(to, this.fences) : undefined;
    this.#signal = signal;
  }

  get moved(): Moved {
    const jobs = Object.values(this.#states).reduce((sum, count) => sum + count);
    return { jobs, states: { ...this.#states }, records: this.#records };
  }

  async open(): Promise<void> {
    await this.fences.raise();
    await this.#ferry.settle();
    await this.#post?.open();
  }

  async close(): Promise<void> {
    await refuseLiveWorkers(this.from);
    await this.#post?.close();
    await this.fences.lower();
  }

  /** Throws if the move must stop. */
  async checkpoint(): Promise<void> {
    this.#signal?.throwIfAborted();
    if (performance.now() - this.#lookedAt < LOOK_FOR_WORKERS_EVERY) return;
    await refuseLiveWorkers(this.from);
    this.#lookedAt = performance.now();
  }

  async cover(queues: readonly string[]): Promise<void> {
    // A worker that started before the pause may have taken jobs.
    if (await this.fences.cover(queues)) await refuseLiveWorkers(this.from);
  }

  /** `read` gives as many jobs as one change can hold. One that is running has been claimed for the move. */
  async carry(read: () => Promise<readonly StoredJob[]>, heads?: Heads): Promise<void> {
    await this.checkpoint();
    // A broker delivers a job again if its acknowledgement was lost, and a move that turns meets its own last crossing.
    let arrived = new Set<string>();
    const load = async () => {
      const jobs = await read();
      await this.cover(jobs.map(({ queue }) => queue));
      arrived = await storedAmong(this.to, jobs);
      const sent = await this.#post?.send(jobs.filter(({ id }) => !arrived.has(id)).map(unclaimed));
      // It may have left the cache, which would then guess that it is gone.
      this.to.channel.readAhead(FENCE_KEY);
      if (!sent?.length) return jobs;
      const ids = new Set(sent.map(({ id }) => id));
      await this.#ferry.clear(jobs.filter(({ id }) => ids.has(id)));
      this.#count(sent);
      return jobs.filter(({ id }) => !ids.has(id));
    };
    const crossed = await this.#ferry.cross(load, (draft, job) => {
      this.fences.check(draft);
      if (arrived.has(job.id)) return;
      if (land(draft, unclaimed(job), heads, this.fences.hasTurned)) this.fences.forbidTurning(draft);
    });
    this.#count(crossed.map(unclaimed));
  }

  countRecords(count: number): void {
    this.#records += count;
    if (count > 0) this.onProgress?.();
  }

  #count(jobs: readonly StoredJob[]): void {
    for (const { state } of jobs) if (state !== "running") this.#states[state]++;
    if (jobs.length > 0) this.onProgress?.();
  }
}

const unclaimed = (job: StoredJob): StoredJob =>
  job.state === "running" ? { ...job, state: "ready", owner: "" } : job;
