import { type EnqueueOptions, Job } from "@jobwright/core";
import type { Evidence } from "../checks/evidence.ts";
import type { Ticket } from "../ledger/entries.ts";
import type { Story } from "../ledger/history.ts";
import type { Random } from "../random.ts";
import { witnessGivingUp, witnessRun } from "../witness.ts";

/** One sort of job in the mix. */
export interface Kind<Drawn = unknown> {
  readonly name: string;
  readonly job: typeof ChaosJob & { jobName: string };
  /** Of every 100,000 jobs. A run has at least one of each kind. */
  readonly share: number | "the rest";
  /** How each of its jobs must end. A dead one names its last error. */
  readonly ending: "succeeded" | "discarded" | { readonly dead: string };
  /** Set if it never travels through a broker as a plain job, whatever its priority. */
  readonly isTracked?: true;
  /** What sets one job apart. It goes in the ticket. */
  draw?(random: Random): Drawn;
  options?(ticket: Ticket<Drawn>): EnqueueOptions;
  /** Yields a sentence for each broken promise that is this kind's own. */
  check?(stories: readonly Story<Drawn>[], evidence: Evidence): Iterable<string>;
}

export class PlannedError extends Error {
  override name = "PlannedError";
}

/** Writes the start and end of `work` in the ledger. */
export class ChaosJob extends Job {
  static {
    this.afterDiscard((job, error) => witnessGivingUp(job.arguments[0] as Ticket, error));
  }

  protected work(_ticket: Ticket): unknown {
    return undefined;
  }

  async perform(ticket: Ticket): Promise<void> {
    const end = witnessRun(this, ticket);
    try {
      await this.work(ticket);
    } catch (error) {
      end(error instanceof PlannedError ? "failed" : "aborted");
      throw error;
    }
    end("succeeded");
  }
}
