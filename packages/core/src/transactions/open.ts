// Keeps our statements inside their transaction, which the application may end at any moment.
import type { CallerQuery, CallerRow, Script } from "../adapter/caller.ts";
import { JobStateError } from "../errors.ts";
import type { Client } from "./clients.ts";
import { type Eventually, runScript, waitFor } from "./script.ts";

/** Looks before every statement: one that followed a ROLLBACK would commit by itself. */
export function runWhileOpen<T>(script: Script<T>, client: Client): Eventually<T> {
  function* send(query: CallerQuery): Script<readonly CallerRow[]> {
    if (yield* waitFor(client.isOpen())) return yield query;
    throw new JobStateError(
      "The transaction is not open, so nothing was written. Await the call after it has begun, and before it commits or rolls back.",
    );
  }
  return runScript(script, (query) => runScript(send(query), client.query));
}

const probes = new WeakMap<object, Promise<boolean>>();

/**
 * For drivers that queue statements. `probe` says whether the transaction was open at its turn, which still holds only
 * if nothing has been queued behind it. Callers share one, or each would keep the connection busy for the others.
 */
export function isOpenOnceIdle(connection: object, probe: () => Promise<boolean>, isIdle: () => boolean) {
  async function repeat(): Promise<boolean> {
    while (await probe()) if (isIdle()) return true;
    return false;
  }
  const probing = probes.get(connection) ?? repeat().finally(() => probes.delete(connection));
  probes.set(connection, probing);
  return probing;
}
