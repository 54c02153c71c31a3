import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 25_000;

/** Resolves to the first truthy result of `probe`. `what` completes "Waited in vain until". */
export async function until<T>(what: string | (() => string), probe: () => T | Promise<T>): Promise<NonNullable<T>> {
  const deadline = performance.now() + PATIENCE_MS;
  for (let pause = 5; ; pause = Math.min(pause * 2, 50)) {
    const result = await probe();
    if (result) return result;
    if (performance.now() > deadline) {
      throw new Error(`Waited ${PATIENCE_MS / 1000} s in vain until ${typeof what === "string" ? what : what()}.`);
    }
    await sleep(pause);
  }
}

/** Gives something that must not happen the time to happen. */
export const leaveTime = (ms = 400) => sleep(ms);

/** Repeats a call until it does not throw, as core does while a backend is away. */
export async function untilAnswered<T extends object>(what: string, call: () => Promise<T>): Promise<T> {
  let failure: unknown;
  const attempt = () =>
    call().catch((error) => {
      failure = error;
      return undefined;
    });
  return until(() => `the adapter answers ${what}; it throws ${failure}`, attempt);
}
