import { BOUNDS, type Claim, type Exchange, type Outcome } from "@jobwright/core/adapter";
import { decide, write } from "./changes.ts";
import { takeReady } from "./claim.ts";
import { one, type Plan, together } from "./plan.ts";
import type { Queries } from "./queries.ts";
import { readRecords } from "./read.ts";

/** Promoting copies payloads, so their size is bounded as well as their number. */
const PROMOTION = { limit: BOUNDS.batch, maxSize: 4 * BOUNDS.batchSize };

export function* exchange(queries: Queries, { changes, claim, observe, stamp }: Exchange): Plan<Outcome> {
  const writes = yield* decide(queries, changes, stamp);
  const [conflicts, records, work, now] = yield* together(
    write(queries, writes, stamp),
    readRecords(queries, observe),
    promoteAndClaim(queries, claim, stamp),
    one(queries.clock),
  );
  return { now, conflicts, records, claimed: work?.jobs ?? [], nextAt: work?.isFull ? now : (work?.nextDue ?? null) };
}

function* promoteAndClaim(queries: Queries, claim: Claim | undefined, stamp: string) {
  if (!claim) return undefined;
  const [, [next], { jobs, size }] = yield* together(
    one(queries.promote(PROMOTION, stamp)),
    one(queries.nextDue()),
    takeReady(queries, claim),
  );
  return { jobs, isFull: size >= claim.maxSize, nextDue: next?.at };
}
