import { setTimeout as sleep } from "node:timers/promises";
import type { Tally } from "@jobwright/core";
import { checkTheBooks } from "./checks.ts";
import { fail } from "./fail.ts";
import app from "./jobwright.config.ts";
import { ORDERS, placeOrder } from "./orders.ts";
import { say, showProgress } from "./progress.ts";
import { UNLUCKY_ORDER } from "./services.ts";
import { openShop, readNumber } from "./shop.ts";
import { startWorkers } from "./workers.ts";

const PATIENCE_MS = 50_000;

// Exiting kills the workers and removes the folder.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => fail("\nThe shop closed early."));

openShop();
await app.stats().catch((error) => fail(error.message));
const workers = startWorkers();
say(`The coffee shop is open: ${ORDERS} orders, 4 jobs each, and two worker processes.`);

setTimeout(() => fail(`The jobs did not finish within ${PATIENCE_MS / 1000} seconds.`), PATIENCE_MS).unref();
let isTakingOrders = true;
await Promise.all([takeOrders(), killOneWorker(), watchUntilDone()]).catch((error) => fail(error.message));
await workers.stop();
// A broker does not count the jobs that it has handed out, so one may have failed unseen and now wait for its retry.
while (!isEmpty((await app.stats()).totals)) await Promise.all([app.drain(), sleep(100)]);
await app.close();

const checks = checkTheBooks();
say("\nThe shop's own books say:");
for (const { passed, text } of checks) say(`  ${passed ? "ok    " : "FAILED"} ${text}`);
process.exitCode = checks.every(({ passed }) => passed) ? 0 : 1;

async function takeOrders(): Promise<void> {
  for (let orderId = 1; orderId <= ORDERS; orderId++) {
    await placeOrder(orderId);
    if (orderId % 10 === 0) await sleep(500);
  }
  isTakingOrders = false;
}

async function killOneWorker(): Promise<void> {
  const stuckWorker = () => readNumber("SELECT pid FROM gateway_calls WHERE order_id = ?", UNLUCKY_ORDER);
  while (!stuckWorker()) await sleep(20);
  const pid = stuckWorker();
  process.kill(pid, "SIGKILL");
  say(`Killed worker ${pid} with SIGKILL in the middle of charging order ${UNLUCKY_ORDER}.`);
}

async function watchUntilDone(): Promise<void> {
  for (let isDone = false; !isDone; await sleep(100)) {
    if (!workers.isAlive()) fail("The workers have exited.");
    const allEnqueued = !isTakingOrders;
    const { totals } = await app.stats();
    isDone = allEnqueued && isEmpty(totals);
    showProgress(totals, isDone);
  }
}

function isEmpty({ ready, running, scheduled, blocked }: Tally): boolean {
  return ready + running + scheduled + blocked === 0;
}
