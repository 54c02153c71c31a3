import { isThenable } from "../transactions/script.ts";
import type { Job } from "./job.ts";

export interface Callback {
  readonly kind: "before" | "around" | "after";
  readonly run: (job: Job, next: () => Promise<void>) => unknown;
}

/**
 * Runs `body` inside its callbacks. Each wraps all that were declared after it, so afters run in reverse. They are
 * skipped after a halt, and if `body` resolves to false.
 */
export async function runCallbacks(
  callbacks: readonly Callback[],
  job: Job,
  state: { readonly halted: boolean },
  body: () => Promise<boolean>,
): Promise<void> {
  let stopped = false;
  let reached = 0;
  const runFrom = async (index: number): Promise<void> => {
    reached = index;
    stopped = state.halted;
    if (stopped) return;
    const callback = callbacks[index];
    if (!callback) {
      stopped = !(await body());
      return;
    }
    const rest = () => runFrom(index + 1);
    if (callback.kind === "around") {
      await runAround(callback, job, rest);
      if (reached === index) stopped = state.halted;
      return;
    }
    const before = callback.kind === "before" && (callback.run as (job: Job) => unknown)(job);
    // Only if it must, since a synchronous transaction ends at the first wait.
    if (isThenable(before)) await before;
    await rest();
    if (callback.kind === "after" && !stopped) await (callback.run as (job: Job) => unknown)(job);
  };
  await runFrom(0);
}

/**
 * An around that forgets to await `next()` must not turn a failed or unfinished job into a success, so what it left
 * running is awaited here. One that awaits it may catch the error.
 */
async function runAround({ run }: Callback, job: Job, rest: () => Promise<void>): Promise<void> {
  const started: WatchedPromise[] = [];
  try {
    await run(job, () => {
      const promise = new WatchedPromise((resolve, reject) => rest().then(resolve, reject));
      started.push(promise);
      return promise;
    });
  } finally {
    await Promise.all(started.map((promise) => promise.ended));
  }
  for (const promise of started) if (!promise.isWatched) await promise;
}

/** Knows whether anyone has asked for its result. */
class WatchedPromise extends Promise<void> {
  static get [Symbol.species]() {
    return Promise;
  }

  isWatched = false;
  readonly ended: Promise<unknown> = super.then(undefined, () => {});

  // biome-ignore lint/suspicious/noThenProperty: this is a promise
  then<A = void, B = never>(
    onValue?: ((value: undefined) => A | PromiseLike<A>) | null,
    onError?: ((reason: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    this.isWatched = true;
    return super.then(onValue as () => A, onError);
  }
}
