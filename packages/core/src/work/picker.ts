import type { QueuePick } from "../adapter/contract.ts";
import type { Pool } from "./pool.ts";

/** Turns a pool's queues into the picks of one claim. */
export class Picker {
  readonly #patterns: readonly string[];
  /** Credit is a queue's claim to the next job: it grows by the queue's share, and falls by one for each turn. */
  readonly #shares: { pattern: string; share: number; credit: number }[] | undefined;

  constructor({ patterns, weights }: Pool) {
    const total = weights?.reduce((sum, weight) => sum + weight) ?? 0;
    this.#patterns = patterns;
    this.#shares = weights?.map((weight, index) => ({
      pattern: patterns[index] as string,
      share: weight / total,
      credit: 0,
    }));
  }

  picks(limit: number): QueuePick[] {
    if (!this.#shares) return this.#patterns.map((pattern) => ({ pattern, limit }));
    for (const queue of this.#shares) queue.credit += queue.share * limit;
    const owed = this.#shares.toSorted((a, b) => b.credit - a.credit);
    let spare = limit - owed.reduce((sum, { credit }) => sum + Math.max(0, Math.floor(credit)), 0);
    const quotas = owed.map((queue) => {
      const quota = Math.max(0, Math.floor(queue.credit)) + (spare-- > 0 ? 1 : 0);
      queue.credit -= quota;
      return { pattern: queue.pattern, limit: quota };
    });
    // Turns that an empty queue cannot use go to the others, drawn by weight.
    const leftovers = this.#shares
      .map(({ pattern, share }) => ({ pattern, draw: -Math.log(1 - Math.random()) / share }))
      .sort((a, b) => a.draw - b.draw)
      .map(({ pattern }) => ({ pattern, limit }));
    return [...quotas.filter((quota) => quota.limit > 0), ...leftovers];
  }
}
