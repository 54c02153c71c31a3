import type { Exchange, Outcome } from "@jobwright/core/adapter";
import { compareTurns, matchesQueue } from "@jobwright/core/adapter";
import { all, one, type Plan, together } from "./plan.ts";
import type { Queries } from "./queries.ts";
import { readRecords } from "./read.ts";

/** How long a silent sender's receipt is kept, in milliseconds. */
export const RECEIPT_LIFE = 2 * 86_400_000;

/** Thrown by `openReceipt`, which ends the transaction: the sender has used this number already. */
export class NumberUsed extends Error {}

/** Answers an exchange that has been applied already. */
export function* replay(queries: Queries, { sender, number, claim, observe }: Exchange): Plan<Outcome> {
  const [now, [receipt], records, [jobs = []]] = yield* together(
    one(queries.clock),
    one(queries.receipt({ sender })),
    readRecords(queries, observe),
    all(claim ? [queries.claimedWith({ stamp: claim.stamp })] : []),
  );
  if (receipt?.number !== number) throw new Error("This exchange was overtaken by a later one from the same sender.");
  const pickOf = (queue: string) => claim?.picks.findIndex(({ pattern }) => matchesQueue(pattern, queue)) ?? 0;
  const claimed = jobs.sort((a, b) => pickOf(a.queue) - pickOf(b.queue) || compareTurns(a, b));
  return { now, conflicts: receipt.conflicts ? JSON.parse(receipt.conflicts) : [], records, claimed, nextAt: now };
}
