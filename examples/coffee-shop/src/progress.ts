import type { Tally } from "@jobwright/core";
import { ORDERS } from "./orders.ts";
import { readNumber } from "./shop.ts";

const STAGES = {
  ordered: "SELECT count(*) FROM orders",
  charged: "SELECT count(DISTINCT order_id) FROM charges",
  stocked: "SELECT count(*) FROM stock_taken",
  shipped: "SELECT count(DISTINCT order_id) FROM warehouse_calls WHERE accepted",
  emailed: "SELECT count(*) FROM receipts",
};
const BAR_WIDTH = 28;
const { stdout } = process;

let linesToRedraw = 0;
let lastPrintedAt = 0;

/** Live bars on a terminal, and a line a second anywhere else. */
export function showProgress({ ready, running, scheduled, blocked }: Tally, isLast: boolean): void {
  const stages = Object.entries(STAGES).map(([name, sql]) => ({ name, done: readNumber(sql) }));
  const jobs = `${ready} ready, ${running} running, ${scheduled} to retry, ${blocked} blocked`;
  if (stdout.isTTY) {
    const bars = stages.map(({ name, done }) => {
      const bar = "█".repeat(Math.floor((done / ORDERS) * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
      return `  ${name}  ${bar} ${done}/${ORDERS}`;
    });
    say(["", ...bars, `  jobs     ${jobs}`].join("\n"));
    linesToRedraw = isLast ? 0 : bars.length + 2;
  } else if (isLast || Date.now() - lastPrintedAt >= 1000) {
    say(`  ${stages.map(({ name, done }) => `${done} ${name}`).join(", ")} | jobs: ${jobs}`);
    lastPrintedAt = Date.now();
  }
}

/** Prints in place of the bars, which are then drawn again below. */
export function say(text: string): void {
  if (linesToRedraw > 0) {
    stdout.moveCursor(0, -linesToRedraw);
    stdout.clearScreenDown();
    linesToRedraw = 0;
  }
  console.log(text);
}
