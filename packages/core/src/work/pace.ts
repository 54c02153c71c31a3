import { BOUNDS } from "../adapter/contract.ts";

/** A worker claims about what it will start within this many milliseconds. */
export const HORIZON = 50;

/** Counts recent short jobs. Slow ones never count, so they are never claimed ahead while other workers are idle. */
export class Pace {
  #since = 0;
  #current = 0;
  #previous = 0;

  record(duration: number, now: number): void {
    this.#advance(now);
    if (duration < HORIZON) this.#current++;
  }

  /** How many jobs to claim beyond the free slots. */
  lookAhead(now: number): number {
    this.#advance(now);
    return Math.min(Math.max(this.#current, this.#previous), BOUNDS.batch);
  }

  #advance(now: number): void {
    if (now - this.#since < HORIZON) return;
    this.#previous = now - this.#since < 2 * HORIZON ? this.#current : 0;
    this.#current = 0;
    this.#since = now;
  }
}
