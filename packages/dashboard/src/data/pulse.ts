import { setTimeout as sleep } from "node:timers/promises";
import { type App, BackendError } from "@jobwright/core";

/** Counted in steps, so that a blocked event loop does not use up the backend's time. */
const [STEPS, STEP_MS] = [10, 100];

/** Tells within a second whether the backend answers, where core's own calls keep trying for the whole `timeout`. */
export class Pulse {
  readonly #app: App;
  /** Shared until its read ends, so that reads do not pile up in an outage. */
  #verdict: Promise<void> | undefined;
  /** Why the last read failed, which says more than silence does. */
  #failure: unknown;

  constructor(app: App) {
    this.#app = app;
  }

  check(): Promise<void> {
    this.#verdict ??= this.#take();
    return this.#verdict;
  }

  async #take(): Promise<void> {
    let hasEnded = false;
    const read = this.#app.queues
      .paused()
      .then(
        () => undefined,
        (error: unknown) => error,
      )
      .then((failure) => {
        [hasEnded, this.#failure, this.#verdict] = [true, failure, undefined];
      });
    for (let step = 0; step < STEPS && !hasEnded; step++) await Promise.race([read, sleep(STEP_MS)]);
    if (this.#failure) throw this.#failure;
    if (!hasEnded) throw new BackendError("The job backend has not answered for a second.");
  }
}
