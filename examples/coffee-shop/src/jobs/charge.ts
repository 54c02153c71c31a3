import { type Args, Job } from "@jobwright/core";
import { z } from "zod";
import { chargeCard } from "../services.ts";

export class ChargeJob extends Job {
  static jobName = "shop.charge";
  static args = z.object({ orderId: z.int(), cents: z.int().positive() });
  static {
    this.queueAs("payments");
  }

  async perform({ orderId, cents }: Args<typeof ChargeJob>) {
    // A job runs again if its worker dies. Its id stays the same, so the gateway knows the repeat.
    await chargeCard(orderId, cents, this.jobId);
  }
}
