import { KINDS } from "../kinds/index.ts";
import { lostAttempts } from "./attempts.ts";
import { ownCrashes, wrongfulDeaths } from "./crashes.ts";
import { lostJobs, strandedJobs, wrongEndings } from "./endings.ts";
import { refusedEnqueues } from "./enqueues.ts";
import type { Evidence } from "./evidence.ts";
import { unexplainedRepeats } from "./repeats.ts";

/** For each check that failed, a sentence about each case. */
export type Violations = Record<string, readonly string[]>;

export function judge(evidence: Evidence): Violations {
  const stories = [...evidence.stories.values()];
  const findings: Record<string, Iterable<string>> = {
    lost: lostJobs(evidence),
    stranded: strandedJobs(evidence),
    repeats: unexplainedRepeats(evidence),
    attempts: lostAttempts(evidence),
    endings: wrongEndings(evidence),
    innocents: wrongfulDeaths(evidence),
    processes: ownCrashes(evidence),
    enqueues: refusedEnqueues(evidence),
  };
  for (const kind of KINDS) {
    const own = stories.filter(({ ticket }) => ticket.kind === kind.name);
    findings[`${kind.name} jobs`] = kind.check?.(own, evidence) ?? [];
  }
  const all = Object.entries(findings).map(([check, cases]) => [check, [...cases]] as const);
  return Object.fromEntries(all.filter(([, cases]) => cases.length > 0));
}
