// The app of a child process, whether it embeds a worker or `jobwright work` loads it.
import { configure } from "@jobwright/core";
import { Ledger } from "../harness/ledger.ts";
import { taskJobs } from "../harness/task-jobs.ts";
import { withMishaps } from "./mishaps.ts";
import { openAdapter, settings } from "./settings.ts";

const ledger = new Ledger(settings.ledger);
const { adapter, suffer } = withMishaps(await openAdapter());
const { lease, shutdownTimeout } = settings;

export const jobs: ReturnType<typeof taskJobs> = taskJobs(ledger, suffer);

const app = configure({ adapter, jobs: Object.values(jobs), lease, shutdownTimeout });
app.on("quiet", () => ledger.write({ event: "quiet" }));

export default app;
