import { type Args, Job } from "@jobwright/core";
import { z } from "zod";
import { requestShipment, WarehouseBusy } from "../services.ts";

export class WarehouseJob extends Job {
  static jobName = "shop.warehouse";
  static args = z.object({ orderId: z.int() });
  static {
    this.retryOn(WarehouseBusy, { wait: "400ms", attempts: 5 });
  }

  async perform({ orderId }: Args<typeof WarehouseJob>) {
    await requestShipment(orderId);
  }
}
