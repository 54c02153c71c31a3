import type { Exchange, Outcome } from "@jobwright/core/adapter";
import type { Connection } from "./connection.ts";
import { ServerFull } from "./errors.ts";
import { parseJob, parseRecord } from "./format.ts";
import { ENQUEUE, EXCHANGE, GROWING_EXCHANGE, REPLAY } from "./lua/exchange.ts";
import { Plan } from "./plan.ts";

/** Empty if the sender has gone on to a later exchange. Numbers are text on a client with `stringNumbers`. */
type Reply = [now?: number, conflicts?: string, claimed?: string[], records?: string[], nextAt?: number | null];

export async function exchange(connection: Connection, request: Exchange): Promise<Outcome> {
  const { args, onlyAdds, needsRoom } = new Plan(request);
  let reply: Reply | null;
  try {
    reply = await connection.run(onlyAdds ? ENQUEUE : needsRoom ? GROWING_EXCHANGE : EXCHANGE, args, request.sender);
  } catch (error) {
    if (!(error instanceof ServerFull)) throw error;
    // This may be a resend of the very exchange that filled the server.
    reply = await connection.run(REPLAY, args.slice(0, 5));
    if (!reply) throw error;
  }
  const [now, conflicts, claimed = [], records = [], nextAt = null] = reply as Reply;
  if (now === undefined) throw new Error("an exchange arrived after a later one from the same sender");
  return {
    now: Number(now),
    conflicts: conflicts ? conflicts.split(",").map(Number) : [],
    claimed: claimed.map((job) => parseJob(job, request.claim)),
    records: records.map(parseRecord),
    nextAt: nextAt === null ? null : Number(nextAt),
  };
}
