import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { folder } from "./folder.ts";
import { ChargeJob } from "./jobs/charge.ts";
import { EmailJob } from "./jobs/email.ts";
import { StockJob } from "./jobs/stock.ts";
import { WarehouseJob } from "./jobs/warehouse.ts";

export const shop = {
  url: process.env.JOBS_URL || `sqlite:${pathToFileURL(join(folder, "jobs.db")).pathname}`,
  // A new one each time, so that runs on a shared server never meet.
  namespace: basename(folder),
  jobs: [ChargeJob, StockJob, WarehouseJob, EmailJob],
};
