import { performance } from "node:perf_hooks";
import { clearTimeout, setTimeout } from "node:timers";
import type { Runtime } from "../app/runtime.ts";
import type { Chores } from "./chores.ts";
import type { Lease } from "./lease.ts";

const BEATS_PER_LEASE = 4;
/** For a lease that outlives its time because the store is frozen. */
const RECHECK = 50;

export interface LeaseListener {
  renewed(): void;
  /** It could not be renewed in time, so others may be about to take the worker's jobs. */
  expired(): void;
  /** They have. */
  revoked(): void;
}

/** Renews a lease on a timer, and starts the chores after each renewal without ever waiting for them. */
export class Heartbeat {
  readonly #runtime: Runtime;
  readonly #lease: Lease;
  readonly #chores: Chores;
  readonly #listener: LeaseListener;
  #timer: NodeJS.Timeout | undefined;
  #expiry: NodeJS.Timeout | undefined;
  #beating: Promise<void> | undefined;
  #choresUnderWay: Promise<void> | undefined;
  #isStopped = false;
  #isFailing = false;

  constructor(runtime: Runtime, lease: Lease, chores: Chores, listener: LeaseListener) {
    this.#runtime = runtime;
    this.#lease = lease;
    this.#chores = chores;
    this.#listener = listener;
  }

  /** Rejects if the first lease cannot be taken. */
  async start(): Promise<void> {
    await this.#lease.renew();
    this.#afterRenewal();
    this.#schedule();
  }

  beatNow(): void {
    if (this.#beating || this.#isStopped) return;
    clearTimeout(this.#timer);
    this.#beating = this.#beat().finally(() => {
      this.#beating = undefined;
      this.#schedule();
    });
  }

  /** Resolves once nothing is under way. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    clearTimeout(this.#timer);
    clearTimeout(this.#expiry);
    await Promise.all([this.#beating, this.#choresUnderWay]);
  }

  #schedule(): void {
    if (this.#isStopped) return;
    const interval = this.#runtime.config.lease / BEATS_PER_LEASE;
    // After a failure, soon: the lease must be renewed as soon as an outage ends.
    this.#timer = setTimeout(() => this.beatNow(), this.#isFailing ? Math.min(interval, 500) : interval).unref();
  }

  async #beat(): Promise<void> {
    try {
      while (!(await this.#lease.renew())) this.#listener.revoked();
    } catch (error) {
      if (!this.#isFailing && !this.#isStopped) this.#runtime.events.report(error, "The worker cannot renew its lease");
      this.#isFailing = true;
      return;
    }
    this.#isFailing = false;
    if (this.#isStopped) return;
    this.#afterRenewal();
    this.#listener.renewed();
  }

  #expireIn(ms: number): void {
    clearTimeout(this.#expiry);
    const check = () => (this.#lease.holdsAt(performance.now()) ? this.#expireIn(RECHECK) : this.#listener.expired());
    this.#expiry = setTimeout(check, ms).unref();
  }

  #afterRenewal(): void {
    this.#expireIn(this.#lease.validUntil - performance.now());
    this.#choresUnderWay ??= this.#chores
      .run(this.#lease.unbrokenFor)
      .catch((error) => {
        if (!this.#isStopped) this.#runtime.events.report(error, "The worker's upkeep failed and will be tried again");
      })
      .finally(() => {
        this.#choresUnderWay = undefined;
      });
  }
}
