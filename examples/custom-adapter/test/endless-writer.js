// Adds a batch of jobs and raises their total in one change, over and over, and prints each total once it is stored.
import { randomUUID } from "node:crypto";
import { writeSync } from "node:fs";
import { folderAdapter } from "../dist/adapter.js";

const adapter = folderAdapter({ folder: process.argv[2] });
await adapter.migrate({ apply: true });
const job = {
  name: "n",
  queue: "q",
  priority: 0,
  rank: 0,
  state: "ready",
  owner: "",
  payload: "",
  notes: "",
  delay: 0,
};
const sender = randomUUID();

for (let number = 1; ; number++) {
  const [record] = (await adapter.read({ keys: ["total"] })).records;
  const add = Array.from({ length: 500 }, () => ({ ...job, id: randomUUID(), at: null }));
  const total = Number(record?.value ?? 0) + add.length;
  const records = [{ key: "total", stamp: record?.stamp ?? null, value: String(total) }];
  await adapter.exchange({ sender, number, stamp: randomUUID(), changes: [{ records, add }] });
  writeSync(1, `${total}\n`);
}
