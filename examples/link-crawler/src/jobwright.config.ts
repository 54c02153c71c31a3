import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { configure } from "@jobwright/core";
import { CrawlJob } from "./crawl-job.ts";
import { folder } from "./folder.ts";

export default configure({
  url: `sqlite:${pathToFileURL(join(folder, "jobs.db")).pathname}`,
  jobs: [CrawlJob],
  workers: [{ concurrency: 4, processes: 2 }],
});
