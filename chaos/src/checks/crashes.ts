import { kindOf } from "../kinds/index.ts";
import type { Process, Story } from "../ledger/history.ts";
import { diedOfCrash } from "./endings.ts";
import { type Evidence, tell } from "./evidence.ts";
import { killOf, linkFaults } from "./faults.ts";

/** Jobs that are dead of a `CrashError` and were not meant to be. */
export function deadInnocents(evidence: Evidence): Story[] {
  return [...evidence.stories.values()].filter((story) => {
    const { ending } = kindOf(story.ticket);
    return diedOfCrash(story, evidence) && (typeof ending === "string" || ending.dead !== "CrashError");
  });
}

/** The processes that it was recovered from. A kill can come between taking a job and starting it, so runs cannot tell. */
function lostHolders({ ticket }: Story, { entries, processes, deadJobs }: Evidence): Process[] {
  const { id } = deadJobs.get(ticket.seq) ?? {};
  const workers = new Set(
    entries.flatMap((entry) => (entry.type === "recovered" && entry.id === id ? entry.worker : [])),
  );
  const holders = entries.flatMap((entry) => (entry.type === "beat" && workers.has(entry.worker) ? entry.pid : []));
  return [...new Set(holders)].flatMap((pid) => processes.get(pid) ?? []);
}

function wasKilledAlone(story: Story, evidence: Evidence): boolean {
  return lostHolders(story, evidence).some((process) => {
    const { runs } = process;
    // Each other job there was over before the next began, and none was a pill.
    const wasAlone = runs.every(({ seq, end, outcome }, index) => {
      const next = runs[index + 1];
      if (outcome === "crashed") return false;
      return next ? end !== undefined && end <= next.start : seq === story.ticket.seq || end !== undefined;
    });
    return wasAlone && killOf(process, evidence) !== undefined;
  });
}

export function* wrongfulDeaths(evidence: Evidence): Iterable<string> {
  for (const story of deadInnocents(evidence)) {
    if (wasKilledAlone(story, evidence)) continue;
    const pids = lostHolders(story, evidence).map(({ pid }) => pid);
    yield `${tell(story, evidence)} is dead of a CrashError, but was never killed alone. It was recovered from: ${pids}.`;
  }
}

/** How long a starting supervisor or child tries to reach its backend, and a margin. */
const START_PATIENCE = 15_000;

/** Processes that ended without being made to. */
export function* ownCrashes(evidence: Evidence): Iterable<string> {
  for (const entry of evidence.entries) {
    if (entry.type === "uncaught") yield `Process ${entry.pid} had an uncaught error: ${entry.error}`;
    if (entry.type !== "exited") continue;
    const fault = evidence.faults.findLast(({ boot }) => boot === entry.boot);
    if (fault && (fault.kind !== "deploy" || entry.how === "0")) continue;
    const outages = linkFaults(entry.machine, entry.at - START_PATIENCE, entry.at, evidence);
    const hadWorked = [...evidence.processes.values()].some(
      ({ boot, beats }) => boot === entry.boot && beats.length > 0,
    );
    if (!hadWorked && outages.some(({ kind }) => kind === "server kill" || kind === "partition")) continue;
    yield `The supervisor ${entry.boot} exited with ${entry.how} at ${evidence.time(entry.at)}.`;
  }
}
