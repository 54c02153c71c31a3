import type { Process, Run } from "../ledger/history.ts";
import type { Evidence } from "./evidence.ts";
import { deathOf, deployOf } from "./faults.ts";

/** A beat is written once its reply has come, so the backend's lease can end this much of a lease sooner. */
const LATE_REPLY = 0.25;

interface Lapse {
  /** From when others may have revoked the lease. */
  readonly from: number;
  readonly to: number;
}

/** The first gap in a worker's heartbeats, after `since`, that could cost it its lease. A server's outage does not count. */
export function lapseOf({ beats }: Process, since: number, { lease, faults }: Evidence): Lapse | undefined {
  const outages = faults.filter(({ kind }) => kind === "server kill");
  for (const [index, beat] of beats.entries()) {
    const to = beats[index + 1] ?? Number.POSITIVE_INFINITY;
    if (to <= since) continue;
    let from = beat + lease * (1 - LATE_REPLY);
    for (const outage of outages) {
      if (outage.from < from && outage.to > beat) from = Math.max(from, outage.to + lease * (1 - LATE_REPLY));
    }
    if (from < to) return { from, to };
  }
  return undefined;
}

/** Until when a run surely went on under a lease. One that starts well into a lapse has no such excuse. */
export function heldUntil(run: Run, evidence: Evidence): number {
  const end = run.end ?? deathOf(run.process, evidence)?.at ?? deployOf(run.process, evidence)?.from;
  const lapse = lapseOf(run.process, run.start, evidence);
  const isExcused = lapse && run.start <= lapse.from + evidence.lease * LATE_REPLY;
  return Math.min(end ?? Number.POSITIVE_INFINITY, isExcused ? lapse.from : Number.POSITIVE_INFINITY);
}
