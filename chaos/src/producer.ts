import { setTimeout as sleep } from "node:timers/promises";
import { BackendError, type BuiltJob, BulkEnqueueError, performAllLater, RefusedError } from "@jobwright/core";
import { kindOf } from "./kinds/index.ts";
import type { ChaosJob } from "./kinds/kind.ts";
import type { Ticket } from "./ledger/entries.ts";
import type { Stage } from "./stage.ts";

/** How long one round's calls are spread over. */
export const ROUND = 300;
const BURSTS = 15;

function build(ticket: Ticket): BuiltJob<typeof ChaosJob & { jobName: string }> {
  const kind = kindOf(ticket);
  return kind.job.build(ticket).set(kind.options?.(ticket) ?? {});
}

/** A call that fails is not made again, so every job in the ledger was asked for once. */
async function enqueue({ app, write }: Stage, tickets: readonly Ticket[]): Promise<void> {
  const seqs = tickets.map(({ seq }) => seq);
  const jobs = tickets.map(build);
  write({ type: "asked", tickets: [...tickets] });
  try {
    await app.scope<unknown>(() => (jobs.length === 1 ? jobs[0]?.enqueue() : performAllLater(jobs)));
    write({ type: "acknowledged", seqs });
  } catch (error) {
    const cause = error instanceof BulkEnqueueError ? error.cause : error;
    const mayBeStored = cause instanceof BackendError && !(cause instanceof RefusedError);
    write({ type: "rejected", seqs, error: String(cause), mayBeStored });
  }
}

/** Makes the calls without waiting for one another, as a web process would. */
export async function produce(stage: Stage, calls: readonly (readonly Ticket[])[]): Promise<void> {
  const underWay: Promise<void>[] = [];
  const burst = Math.ceil(calls.length / BURSTS);
  for (const [index, tickets] of calls.entries()) {
    underWay.push(enqueue(stage, tickets));
    if ((index + 1) % burst === 0) await sleep(ROUND / BURSTS);
  }
  await Promise.all(underWay);
}
