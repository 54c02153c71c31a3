import type { Run, Story } from "../ledger/history.ts";
import type { Evidence } from "./evidence.ts";
import { heldUntil } from "./leases.ts";

/** Whether a job had come to this outcome by then, and no longer ran under a lease. */
export function wasOverBy(runs: readonly Run[], at: number, evidence: Evidence, ending = "succeeded"): boolean {
  const hadEnded = runs.some(({ outcome, end }) => outcome === ending && (end as number) <= at);
  return hadEnded && runs.every((run) => heldUntil(run, evidence) <= Math.max(at, run.start));
}

/** The stories that have the same key, or the same group. */
export function groupedBy<S extends Story>(
  stories: readonly S[],
  keyOf: (ticket: S["ticket"]) => number,
): Map<number, S[]> {
  const groups = new Map<number, S[]>();
  for (const story of stories) {
    const key = keyOf(story.ticket);
    groups.set(key, [...(groups.get(key) ?? []), story]);
  }
  return groups;
}
