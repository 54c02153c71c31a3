import type { Runtime } from "../app/runtime.ts";
import type { Feature } from "../features/feature.ts";
import { FEATURES } from "../features/index.ts";
import { pagesOf } from "../store/pages.ts";
import { leaveStep } from "../store/steps.ts";
import { recoverOrphans, revokeExpiredLeases } from "./recovery.ts";

const DEAD_RETENTION = 180 * 86_400_000;
const MOST_PRUNED = 10_000;
const SWEEP_PAGE = 500;
const MOST_OVERDUE = 500;
/** Whoever creates this record does the shared chores. It expires when they are next due, so there is no leader. */
const TURN_KEY = "chores";

/** The upkeep that every worker does between heartbeats. */
export class Chores {
  readonly #runtime: Runtime;
  readonly #sweptUpTo = new Map<Feature, string | undefined>();
  #nextTurn = 0;
  #mayHaveOrphans = false;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  /** Resolves to when the next lease can be revoked unless it is renewed, on the `performance.now()` clock. */
  async run(unbrokenFor: number): Promise<number> {
    const { revoked, nextExpiry } = await revokeExpiredLeases(this.#runtime, unbrokenFor);
    this.#mayHaveOrphans ||= revoked;
    const isOurTurn = await this.#takeTurn();
    if (this.#mayHaveOrphans || isOurTurn) await recoverOrphans(this.#runtime);
    this.#mayHaveOrphans = false;
    await this.sweep();
    if (isOurTurn) await this.#pruneDead();
    return nextExpiry;
  }

  /** One page of each feature's records, and more while they need repairs. Says whether it made any. */
  async sweep(): Promise<boolean> {
    let repaired = false;
    for (const feature of FEATURES) {
      while (await this.#sweepPage(feature)) {
        repaired = true;
        this.#runtime.wakeWorkers();
        if (this.#sweptUpTo.get(feature) === undefined) break;
      }
    }
    return repaired;
  }

  async #sweepPage(feature: Feature): Promise<boolean> {
    const { backend, channel } = this.#runtime;
    const request = { prefix: feature.sweep.prefix, after: this.#sweptUpTo.get(feature), limit: SWEEP_PAGE };
    const { now, records } = await backend.call((adapter) => adapter.scan(request));
    this.#sweptUpTo.set(feature, records.length === SWEEP_PAGE ? records.at(-1)?.key : undefined);
    const repairs = await feature.sweep.inspect(records, now, async (ids) => {
      const jobs = [];
      for (let from = 0; from < ids.length; from += MOST_OVERDUE) {
        const some = ids.slice(from, from + MOST_OVERDUE);
        jobs.push(...(await backend.call((adapter) => adapter.read({ ids: some }))).jobs);
      }
      return jobs;
    });
    return (await Promise.all(repairs.map((step) => channel.submit(step)))).includes(true);
  }

  async #takeTurn(): Promise<boolean> {
    const { backend, channel, config } = this.#runtime;
    if (backend.now() < this.#nextTurn) return false;
    this.#nextTurn = backend.now() + config.lease;
    const records = [{ key: TURN_KEY, stamp: null, value: "", ttl: config.lease }];
    return (await channel.submit({ change: { records }, size: 0, jobs: 1 })) === true;
  }

  async #pruneDead(): Promise<void> {
    const { backend, channel } = this.#runtime;
    // The backend's own time, so that a wrong clock here deletes nothing early.
    const { now } = await backend.call((adapter) => adapter.read({}));
    let pruned = 0;
    for await (const jobs of pagesOf(backend, { state: "dead", until: now - DEAD_RETENTION })) {
      await Promise.all(jobs.map((job) => channel.submit(leaveStep(job))));
      pruned += jobs.length;
      if (pruned >= MOST_PRUNED) return;
    }
  }
}
