import { performAllLater } from "@jobwright/core";
import { ChargeJob } from "./jobs/charge.ts";
import { EmailJob } from "./jobs/email.ts";
import { StockJob } from "./jobs/stock.ts";
import { WarehouseJob } from "./jobs/warehouse.ts";
import { PRODUCTS, run } from "./shop.ts";

export const ORDERS = 140;

export async function placeOrder(orderId: number): Promise<void> {
  const product = PRODUCTS[orderId % PRODUCTS.length] as string;
  const bags = 1 + (orderId % 4);
  const cents = bags * 1250;
  const address = orderId % 33 === 0 ? `customer${orderId} at example.com` : `customer${orderId}@example.com`;
  run("INSERT INTO orders VALUES (?, ?, ?, ?, ?)", orderId, product, bags, cents, address);

  // Four independent jobs: trouble with one holds up none of the others.
  await performAllLater([
    ChargeJob.build({ orderId, cents }),
    StockJob.build({ orderId, product, bags }),
    WarehouseJob.build({ orderId }),
    EmailJob.build({ orderId, address }),
  ]);
}
