// Adds ten jobs and raises their total in one change, over and over.
import { randomUUID } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Client, job } from "../harness/client.ts";
import { range } from "../harness/lists.ts";
import { openAdapter } from "./settings.ts";

const client = new Client(await openAdapter());
await client.adapter.migrate({ apply: true });
for (; ; await nextTurn()) {
  const total = await client.record("total");
  const records = [{ key: "total", stamp: total?.stamp ?? null, value: `${Number(total?.value ?? 0) + 10}` }];
  await client.applies({ records, add: range(10).map(() => job(randomUUID(), { queue: `q${process.pid}` })) });
}
