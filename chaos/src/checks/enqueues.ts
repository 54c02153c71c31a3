import { PRODUCER } from "../ledger/entries.ts";
import type { Evidence } from "./evidence.ts";
import { linkFaults } from "./faults.ts";

/** Without this, a backend that accepted nothing would lose nothing, and pass. */
export function* refusedEnqueues(evidence: Evidence): Iterable<string> {
  for (const entry of evidence.entries) {
    if (entry.type !== "rejected") continue;
    const asked = evidence.stories.get(entry.seqs[0] as number)?.asked ?? entry.at;
    if (entry.mayBeStored && linkFaults(PRODUCER, asked, entry.at, evidence).length > 0) continue;
    yield `An enqueue of ${entry.seqs.length} at ${evidence.time(asked)} failed, and no fault explains it: ${entry.error}`;
  }
}
