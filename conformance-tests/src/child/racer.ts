// A worker that, at the gate "race", enqueues under the same keys as its rivals.
import type { JobHandle } from "@jobwright/core";
import { range } from "../harness/lists.ts";
import app, { jobs, ledger } from "./config.ts";

const note = ({ id, enqueued }: JobHandle) => ledger.write({ event: enqueued ? "enqueued" : "dropped", id });
const { pid } = process;

await app.work({ concurrency: 4 });
ledger.write({ event: "quiet" });
await ledger.waitAt("race");
await Promise.all([
  ...range(40).map(() => jobs.UniqueJob.performLater({ id: "unique", gated: true }).then(note)),
  ...range(5).map(() => jobs.DebouncedJob.performLater({ id: "debounced" })),
  ...range(4).map(() => jobs.RatedJob.performLater({ id: "rated" })),
  ...range(5).map((n) => jobs.OrderedJob.performLater({ id: `ordered ${pid} ${n}`, sleepMs: 5 })),
]);
await ledger.waitAt("end");
await app.close();
