import { endingOf } from "../kinds/index.ts";
import type { Process, Story } from "../ledger/history.ts";
import { diedOfCrash } from "./endings.ts";
import { type Evidence, tell } from "./evidence.ts";
import { killOf, linkFaults } from "./faults.ts";

/** Jobs that died of a `CrashError` and were not meant to be. */
export function deadInnocents(evidence: Evidence): Story[] {
  return [...evidence.stories.values()].filter((story) => {
    if (story.revival) return true;
    const ending = endingOf(story);
    return diedOfCrash(story, evidence) && (typeof ending === "string" || ending.dead !== "CrashError");
  });
}

/** The crashes that make a job a suspect, and cannot kill it. */
const FREE_CRASHES = 2;

/** The processes that it was recovered from. A kill can come between taking a job and starting it, so runs cannot tell. */
function lostHolders({ ticket, revival }: Story, { entries, processes, deadJobs }: Evidence): Process[] {
  const { id } = revival?.job ?? deadJobs.get(ticket.seq) ?? {};
  return entries.flatMap((entry) => {
    if (entry.type !== "recovered" || entry.id !== id) return [];
    const beat = entries.find((other) => other.type === "beat" && other.worker === entry.worker);
    return (beat && processes.get(beat.pid)) ?? [];
  });
}

/** Whether each other job there was over before the next began, and none was a pill. */
function ranOneAtATime({ runs }: Process, { ticket }: Story): boolean {
  return runs.every(({ seq, end, outcome }, index) => {
    const next = runs[index + 1];
    if (outcome === "crashed") return false;
    return next ? end !== undefined && end <= next.start : seq === ticket.seq || end !== undefined;
  });
}

/** From outside, a machine that is cut off past its lease is as lost as one that is killed. */
function wasCutOff({ machine, beats }: Process, evidence: Evidence): boolean {
  return beats.some((beat, index) => {
    const hasLapsed = (beats[index + 1] ?? Number.POSITIVE_INFINITY) - beat > evidence.lease;
    return (
      hasLapsed && linkFaults(machine, beat, beat + evidence.lease, evidence).some(({ kind }) => kind === "partition")
    );
  });
}

function wasKilledAlone(story: Story, evidence: Evidence): boolean {
  const holders = lostHolders(story, evidence);
  // A recoverer can be killed before it logs, so the last one known always counts.
  return holders
    .slice(Math.min(FREE_CRASHES, holders.length - 1))
    .some((process) => ranOneAtATime(process, story) && (killOf(process, evidence) || wasCutOff(process, evidence)));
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
