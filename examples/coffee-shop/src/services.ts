// Stand-ins for the outside world, each unreliable in its own way.
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { readNumber, run } from "./shop.ts";

export class WarehouseBusy extends Error {}
export class MalformedAddress extends Error {}

/** The gateway takes this order's money and then hangs, which is the worst moment for a worker to die. */
export const UNLUCKY_ORDER = 70;

/** Like a real gateway, it takes the money once for each idempotency key. */
export async function chargeCard(orderId: number, cents: number, idempotencyKey: string): Promise<void> {
  const isFirstCall = readNumber("SELECT count(*) FROM gateway_calls WHERE order_id = ?", orderId) === 0;
  run("INSERT OR IGNORE INTO charges VALUES (?, ?, ?)", orderId, cents, idempotencyKey);
  run("INSERT INTO gateway_calls VALUES (?, ?)", orderId, process.pid);
  await sleep(orderId === UNLUCKY_ORDER && isFirstCall ? 3_600_000 : 200);
}

/** Turns every fifth order away twice. */
export async function requestShipment(orderId: number): Promise<void> {
  await sleep(150);
  const calls = readNumber("SELECT count(*) FROM warehouse_calls WHERE order_id = ?", orderId);
  const accepted = orderId % 5 !== 0 || calls >= 2;
  run("INSERT INTO warehouse_calls VALUES (?, ?)", orderId, Number(accepted));
  if (!accepted) throw new WarehouseBusy("The warehouse is busy.");
}

export async function sendReceipt(orderId: number, address: string): Promise<void> {
  if (!z.email().safeParse(address).success) throw new MalformedAddress("The mail server refused the address.");
  await sleep(100);
  run("INSERT OR IGNORE INTO receipts VALUES (?)", orderId);
}
