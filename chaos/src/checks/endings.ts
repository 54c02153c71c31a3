import { endingOf } from "../kinds/index.ts";
import type { Story } from "../ledger/history.ts";
import { type Evidence, tell } from "./evidence.ts";

export const diedOfCrash = ({ ticket }: Story, { deadJobs }: Evidence) =>
  deadJobs.get(ticket.seq)?.errors.at(-1) === "CrashError";

/** One whose enqueue failed need not exist, but once it has run, it must be seen through like any other. */
export function isMissing(story: Story, evidence: Evidence): boolean {
  const { ticket, enqueue, runs, givenUp } = story;
  if ((enqueue !== "acknowledged" && runs.length === 0) || diedOfCrash(story, evidence)) return false;
  const ending = endingOf(story);
  if (ending === "optional") return false;
  if (ending === "succeeded") return !runs.some(({ outcome }) => outcome === "succeeded");
  return ending === "discarded" ? givenUp.length === 0 : !evidence.deadJobs.has(ticket.seq);
}

export function* lostJobs(evidence: Evidence): Iterable<string> {
  for (const story of evidence.stories.values()) {
    if (isMissing(story, evidence)) yield `${tell(story, evidence)} did not come to its end.`;
  }
}

export function* strandedJobs({ left }: Evidence): Iterable<string> {
  for (const [state, count] of Object.entries(left)) if (count > 0) yield `${count} jobs are still ${state}.`;
}

/** Deaths by `CrashError` are judged in crashes.ts. */
export function* wrongEndings(evidence: Evidence): Iterable<string> {
  for (const story of evidence.stories.values()) {
    const ending = endingOf(story);
    const error = evidence.deadJobs.get(story.ticket.seq)?.errors.at(-1);
    if (story.enqueue === "refused" && story.runs.length > 0) yield `${tell(story, evidence)} ran, but was refused.`;
    if (error === undefined) continue;
    if (error !== "CrashError" && (typeof ending === "string" || ending.dead !== error)) {
      yield `${tell(story, evidence)} is dead of a ${error}.`;
    } else if (!story.givenUp.includes(error)) {
      yield `${tell(story, evidence)} is dead, and afterDiscard never heard of its ${error}.`;
    }
  }
}
