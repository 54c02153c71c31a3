import { existsSync, writeFileSync } from "node:fs";
import { Job } from "@jobwright/core";
import type { Ticket } from "./ledger/entries.ts";
import { witnessRun } from "./witness.ts";

/** Its first run lasts until its process is killed. The next one ends at once. */
export class ProbeJob extends Job {
  static jobName = "chaos.probe";

  async perform(ticket: Ticket<{ marker: string }>) {
    const isFirst = !existsSync(ticket.marker);
    writeFileSync(ticket.marker, "");
    const end = witnessRun(this, ticket);
    if (isFirst) await new Promise(() => {});
    end("succeeded");
  }
}
