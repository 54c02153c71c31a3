import { randomUUID } from "node:crypto";

let rank = 0;

export const job = (fields = {}) => ({
  id: randomUUID(),
  name: "TestJob",
  queue: "default",
  priority: 0,
  rank: ++rank,
  state: "ready",
  owner: "",
  payload: "[]",
  notes: "",
  at: null,
  delay: 0,
  ...fields,
});

export const exchange = (adapter, request) =>
  adapter.exchange({ sender: randomUUID(), number: 1, stamp: randomUUID(), changes: [], ...request });

export const add = (adapter, ...jobs) => exchange(adapter, { changes: [{ add: jobs }] });

export const claimOf = (limit, pattern = "*") => ({
  worker: "worker",
  stamp: randomUUID(),
  limit,
  maxSize: 4_000_000,
  picks: [{ pattern, limit }],
  except: [],
});
