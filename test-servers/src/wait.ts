import { setTimeout as sleep } from "node:timers/promises";

const LONGEST_WAIT = 50_000;

/** False if it gave up. */
export async function waitUntil(condition: () => boolean | Promise<boolean>, patience = LONGEST_WAIT) {
  const deadline = Date.now() + patience;
  while (!(await condition())) {
    if (Date.now() > deadline) return false;
    await sleep(20);
  }
  return true;
}
