import { setTimeout as sleep } from "node:timers/promises";
import { type Args, Job } from "@jobwright/core";
import { z } from "zod";
import { db, readNumber, run } from "../shop.ts";

export class StockJob extends Job {
  static jobName = "shop.stock";
  static args = z.object({ orderId: z.int(), product: z.string(), bags: z.int().positive() });
  static {
    this.limitsConcurrency({ key: ({ product }) => product, to: 1 });
  }

  async perform({ orderId, product, bags }: Args<typeof StockJob>) {
    if (readNumber("SELECT count(*) FROM stock_taken WHERE order_id = ?", orderId) > 0) return;

    // Read, wait, write: two of these at once, for one product, would lose an update.
    const onShelf = readNumber("SELECT bags FROM stock WHERE product = ?", product);
    await sleep(40, undefined, { signal: this.signal });
    db.transaction(() => {
      run("UPDATE stock SET bags = ? WHERE product = ?", onShelf - bags, product);
      run("INSERT INTO stock_taken VALUES (?)", orderId);
    })();
  }
}
