import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { configure } from "@jobwright/core";
import * as jobs from "./jobs.ts";
import { folder } from "./library.ts";

export default configure({
  url: `sqlite:${pathToFileURL(join(folder, "jobs.db")).pathname}`,
  jobs,
  workers: [{ concurrency: 2 }],
});
