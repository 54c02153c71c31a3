import { readFileSync } from "node:fs";
import { startServer } from "@jobwright/test-servers";

export async function ownServer({ onTestFinished }, options = {}) {
  const server = await startServer("redis", options);
  onTestFinished(() => server.destroy());
  return server;
}

const manual = readFileSync(new URL("../../../docs/redis.md", import.meta.url), "utf8");
/** The ACL rules in the manual's code span that starts with `start`. */
export const rightsInManual = (start) => `${start}${manual.split(`\`${start}`)[1].split("`")[0]}`.split(/\s+/);

export const inOrder = (numbers) => numbers.toSorted((a, b) => a - b);

export const failureOf = (promise) =>
  promise.then(
    () => {
      throw new Error("It succeeded.");
    },
    (error) => error,
  );

/** A ready job, as core hands it to an adapter. */
export const job = (id, fields = {}) => ({
  id,
  name: "note",
  queue: "default",
  priority: 0,
  rank: 0,
  state: "ready",
  owner: "",
  payload: "[]",
  notes: "",
  at: null,
  delay: 0,
  ...fields,
});

/** Returns a function that sends one sender's exchanges. */
export function senderOn(adapter, sender = "tester") {
  let number = 0;
  return (request) =>
    adapter.exchange({ sender, number: ++number, stamp: `${sender}.${number}`, changes: [], ...request });
}

/** Source for a process that enqueues one job through `redis(options)`, and then has nothing left to do. */
export const enqueuer = (options) => `
  import { configure, Job } from "@jobwright/core";
  import { redis } from "@jobwright/redis";
  class NoteJob extends Job { static jobName = "note"; perform() {} }
  configure({ adapter: redis(${JSON.stringify(options)}), timeout: "50s" });
  await NoteJob.performLater(-1);`;
