// The shop stays open, with the dashboard, until it is interrupted.
import { setTimeout as sleep } from "node:timers/promises";
import { serveDashboard } from "@jobwright/dashboard";
import { fail } from "../fail.ts";
import { placeOrder } from "../orders.ts";
import { UNLUCKY_ORDER } from "../services.ts";
import { openShop } from "../shop.ts";
import { startWorkers } from "../workers.ts";
import { ChoreJob, NewBlendJob, RestockJob } from "./jobs.ts";
import app from "./jobwright.config.ts";

// Exiting kills the workers and removes the folder.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(0));

await stayOpen().catch((error) => fail(error.message));

async function stayOpen(): Promise<void> {
  openShop();
  await NewBlendJob.performLater();
  await ChoreJob.set({ wait: "8h" }).performLater("lock up");
  const { url } = await serveDashboard(app, { port: process.env.PORT ? Number(process.env.PORT) : undefined });
  startWorkers("all-day/jobwright.config.js");
  console.log(`The coffee shop is open until Ctrl-C. Its dashboard is at ${url}overview?period=10m`);

  for (let second = 0, orderId = UNLUCKY_ORDER + 1; ; second++) {
    // Trade comes in waves.
    const orders = Math.round(3 + 2 * Math.sin(second / 25) + 3 * Math.random() ** 3);
    for (let order = 0; order < orders; order++) await placeOrder(orderId++);
    if (second % 30 === 0) await RestockJob.performLater({ supplier: "Highland Beans", apiKey: "not-a-real-key" });
    if (second % 240 === 0) await app.metrics.markDeploy(`v1.${second / 240}.0`);
    await sleep(1000);
  }
}
