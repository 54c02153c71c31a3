import { configure } from "@jobwright/core";
import { shop } from "./settings.ts";

export default configure({
  ...shop,
  workers: [{ queues: ["payments", "default", "mailers"], concurrency: 20, processes: 2 }],
});
