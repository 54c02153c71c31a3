// Enqueues delayed tasks before it has heard the backend's time, and then works.
import app, { jobs } from "./config.ts";
import { settings } from "./settings.ts";

const { pid } = process;
const trueTime = Date.now() - (settings.skew ?? 0);

await jobs.TaskJob.set({ waitUntil: new Date(trueTime + 5 * 60_000) }).performLater({ id: `until-${pid}` });
await jobs.TaskJob.set({ wait: "5m" }).performLater({ id: `long-${pid}` });
await jobs.TaskJob.set({ wait: "500ms" }).performLater({ id: `short-${pid}` });
await app.work();
