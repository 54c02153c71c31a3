// The app's own config, with a way to hold a rebuild half-way on a machine of any speed.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ThumbnailJob } from "../dist/jobs.js";
import { folder } from "../dist/library.js";

/** While this folder exists, each thumbnail job leaves its photo's id there and waits. */
const gate = join(folder, "gate");

ThumbnailJob.beforePerform(async (job) => {
  if (existsSync(gate)) writeFileSync(join(gate, job.arguments[0]), "");
  while (existsSync(gate)) await sleep(10, undefined, { signal: job.signal });
});

export default (await import("../dist/jobwright.config.js")).default;
