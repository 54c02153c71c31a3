import { fail } from "./fail.ts";

if (/^\W*memory:/i.test(process.env.JOBS_URL ?? "")) {
  fail("The workers are separate processes, so they cannot share a memory: queue. Unset JOBS_URL to use SQLite.");
}
await (process.argv.includes("--dashboard") ? import("./all-day/main.ts") : import("./one-day.ts"));
