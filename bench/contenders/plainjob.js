import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import Database from "better-sqlite3";
import { better, defineQueue, defineWorker, JobStatus } from "plainjob";

export const settings = "10 ms poll, synchronous=NORMAL, one worker for each unit of concurrency";

const logger = { debug() {}, info() {}, warn: console.warn, error: console.error };

export function open({ url }) {
  const path = new URL(url).pathname;
  mkdirSync(dirname(path), { recursive: true });
  const queue = defineQueue({ connection: better(new Database(path)), logger });
  const count = (status) => queue.countJobs({ type: "bench", status });
  return {
    enqueue: async (payload) => queue.add("bench", payload),
    enqueueAll: async (payloads) => queue.addMany("bench", payloads),
    async work(concurrency, handler) {
      for (let worker = 0; worker < concurrency; worker++) {
        defineWorker("bench", (job) => handler(JSON.parse(job.data)), { queue, pollIntervall: 10, logger }).start();
      }
    },
    remaining: async () => count(JobStatus.Pending) + count(JobStatus.Processing),
  };
}
