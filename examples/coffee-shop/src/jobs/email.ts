import { type Args, Job } from "@jobwright/core";
import { z } from "zod";
import { MalformedAddress, sendReceipt } from "../services.ts";
import { run } from "../shop.ts";

export class EmailJob extends Job {
  static jobName = "shop.email";
  static args = z.object({ orderId: z.int(), address: z.string() });
  static {
    this.queueAs("mailers");
    // Trying again cannot mend an address, so note it for the shop and give up.
    this.discardOn(MalformedAddress, (job) => {
      run("INSERT OR IGNORE INTO bad_addresses VALUES (?)", job.arguments[0].orderId);
    });
  }

  async perform({ orderId, address }: Args<typeof EmailJob>) {
    await sendReceipt(orderId, address);
  }
}
