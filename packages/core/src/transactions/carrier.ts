import type { Script, Within } from "../adapter/caller.ts";
import type { JobWrite } from "../adapter/contract.ts";
import type { Runtime } from "../app/runtime.ts";
import { ConfigurationError } from "../errors.ts";
import { chunksOf } from "../store/pages.ts";
import type { Shore } from "../transfer/ferry.ts";
import { asArrival, asOutboxRow } from "./arrivals.ts";
import { type Client, clientFor } from "./clients.ts";
import { runWhileOpen } from "./open.ts";
import type { Eventually } from "./script.ts";

/** Takes new jobs in place of the backend, so that they exist exactly if a transaction commits. */
export interface Carrier {
  readonly client: Client;
  carry(runtime: Runtime, jobs: readonly JobWrite[]): Eventually<void>;
}

const carriers = new WeakMap<object, Carrier>();

/** For `set({ tx })`. One transaction has one carrier, so a bulk of its jobs shares statements. */
export function carrierFor(tx: object): Carrier {
  let carrier = carriers.get(tx);
  if (!carrier) {
    const client = clientFor(tx, "tx");
    carrier = { client, carry: (runtime, jobs) => runWhileOpen(writeOrRefuse(runtime, client, jobs), client) };
    carriers.set(tx, carrier);
  }
  return carrier;
}

function* writeOrRefuse(runtime: Runtime, client: Client, jobs: readonly JobWrite[]): Script<void> {
  if (yield* writeThrough(runtime, client, jobs)) return;
  throw new ConfigurationError(
    runtime.outbox
      ? "The transaction is not in the outbox's database, so nothing was enqueued. Set configure({ outbox }) to the database that the transaction is in."
      : "The transaction is not in the queue's database, so nothing was enqueued. Name the application's database in configure({ outbox }).",
  );
}

/** Says whether it could: the transaction must be in the outbox's database or, without one, in the queue's. */
export function* writeThrough(runtime: Runtime, client: Client, jobs: readonly JobWrite[]): Script<boolean> {
  const within = yield* join(runtime, runtime.outbox ?? runtime, client);
  if (!within) return false;
  const rows = jobs.map(runtime.outbox ? asOutboxRow : asArrival);
  for (const chunk of chunksOf(rows)) yield* within.add(chunk, `t.${chunk[0]?.id}`);
  runtime.relays.posted(jobs);
  if (runtime.events.isHeard("enqueued")) for (const job of jobs) runtime.announce(job);
  return true;
}

/** The way to write to `shore` through the transaction, if that is in its database. */
export function* join({ config }: Runtime, { backend }: Shore, client: Client): Script<Within | undefined> {
  const { within } = backend.adapter;
  let isJoined = false;
  backend.checkOpen();
  try {
    isJoined =
      within !== undefined && (yield* within.joins(client, { migrate: config.migrate, timeout: backend.timeout }));
  } catch (error) {
    throw backend.explainOwn(error);
  }
  return isJoined ? within : undefined;
}
