import { kindOf } from "../kinds/index.ts";
import { type FaultKind, PRODUCER } from "../ledger/entries.ts";
import type { Run, Story } from "../ledger/history.ts";
import { type Evidence, tell } from "./evidence.ts";
import { deathOf, deployOf, linkFaults } from "./faults.ts";
import { lapseOf } from "./leases.ts";

type Cause = FaultKind | "pill";

/**
 * An outcome that waits longer with its backend in reach has been dropped, and a later kill is no excuse. Seconds are
 * possible: it may wait for a silent machine's SQL locks, or keep losing the race for a limit's record.
 */
const STORED_WITHIN = 30_000;
/** A broker never confirms an acknowledgement or a delivery, so either may be under way for this long. */
const IN_TRANSIT = 1500;

/** Each run of an attempt that had been started before, with the fault that explains it if one does. */
export function* repeatsOf(evidence: Evidence): Iterable<{ story: Story; cause: Cause | undefined }> {
  for (const story of evidence.stories.values()) {
    const { ticket, runs, revival } = story;
    const isAdded = kindOf(ticket).isAdded?.(ticket);
    const latest = new Map<string, Run>();
    for (const run of runs) {
      // Each copy of an added job has attempts of its own, and a retry by hand counts them from 1 again.
      const attempt = [run.execution, isAdded && run.id, revival && run.start > revival.at].join();
      const earlier = latest.get(attempt);
      latest.set(attempt, run);
      if (!earlier) continue;
      const cause = lostOutcome(earlier, run, evidence) ?? redelivery(story, earlier, run, evidence);
      yield { story, cause };
    }
  }
}

/** Cut connections and dead servers explain nothing by themselves, since an outcome is resent until it is stored. */
function lostOutcome(run: Run, repeat: Run, evidence: Evidence): Cause | undefined {
  if (run.stored !== undefined) return undefined;
  const { process, start, end = Number.POSITIVE_INFINITY, outcome } = run;
  const trouble = linkFaults(
    process.machine,
    start - evidence.lease,
    Math.min(end + STORED_WITHIN, repeat.start),
    evidence,
  );
  const storedBy = Math.max(end, ...trouble.map(({ to }) => to)) + STORED_WITHIN;

  const death = deathOf(process, evidence);
  if (death && death.at <= repeat.start && death.at <= storedBy) return death.cause;
  const deploy = deployOf(process, evidence);
  if (deploy && deploy.from <= repeat.start) {
    const wasCutShort = outcome === "aborted" || end >= deploy.from + evidence.shutdownTimeout;
    if (wasCutShort || trouble.some(({ to }) => to >= deploy.from)) return "deploy";
  }
  // A worker that cannot renew its lease aborts the jobs that hold slots, whoever is at fault.
  const outage = trouble.find(({ kind }) => kind === "partition" || kind === "server kill");
  if (outcome === "aborted" && outage) return outage.kind;
  const lapse = lapseOf(process, start, evidence);
  if (!lapse || lapse.from > repeat.start) return undefined;
  return linkFaults(process.machine, lapse.from - evidence.lease, lapse.from, evidence).at(-1)?.kind;
}

/** A broker hands out again what it holds unacknowledged, and a publisher resends what was not confirmed. */
export function redelivery(story: Story, earlier: Run, repeat: Run, evidence: Evidence): Cause | undefined {
  if (!evidence.isBroker || earlier.execution > 1 || !isPlain(story)) return undefined;
  for (const { process, start, stored = Number.POSITIVE_INFINITY } of [earlier, repeat]) {
    const until = Math.min(stored + IN_TRANSIT, repeat.start);
    const death = deathOf(process, evidence);
    if (process !== repeat.process && death && death.at <= until) return death.cause;
    const [fault] = linkFaults(process.machine, start - IN_TRANSIT, until, evidence);
    if (fault) return fault.kind;
  }
  return linkFaults(PRODUCER, story.asked, story.answered ?? Number.POSITIVE_INFINITY, evidence)[0]?.kind;
}

const isPlain = ({ ticket, runs }: Story) => !kindOf(ticket).isTracked && runs[0]?.priority === 0;

export function* unexplainedRepeats(evidence: Evidence): Iterable<string> {
  for (const { story, cause } of repeatsOf(evidence)) {
    if (!cause) yield `${tell(story, evidence)} ran again, and no fault explains it.`;
  }
}
