import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE = 60_000;

/** Resolves to the first truthy result. */
export async function waitFor<T>(what: string, look: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (const deadline = performance.now() + PATIENCE; performance.now() < deadline; await sleep(50)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`Waited ${PATIENCE / 1000} s in vain for ${what}.`);
}
