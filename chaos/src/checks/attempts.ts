import { type Evidence, tell } from "./evidence.ts";

/** Only a failure may use an attempt. */
export function* lostAttempts(evidence: Evidence): Iterable<string> {
  for (const story of evidence.stories.values()) {
    let failures = 0;
    for (const { execution, outcome } of story.runs) {
      if (execution > failures + 1) {
        yield `${tell(story, evidence)} began attempt ${execution}, but attempt ${execution - 1} had not failed.`;
        break;
      }
      if (outcome === "failed") failures = Math.max(failures, execution);
    }
  }
}
