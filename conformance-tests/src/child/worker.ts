// One process that is exactly one worker, so that a signal to it reaches the running jobs.
import app from "./config.ts";
import { settings } from "./settings.ts";

const worker = await app.work({ concurrency: settings.concurrency });

process.once("SIGTERM", async () => {
  await worker.stop();
  await app.close();
});
