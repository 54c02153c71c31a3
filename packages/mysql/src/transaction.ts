import { type Access, type Dialect, drive, NumberUsed, type Plan, retryingDeadlocks } from "@jobwright/sql";
import { explain, isAlreadyMade, isDeadlock, isNumberUsed } from "./errors.ts";
import { PATIENCE } from "./patience.ts";
import { type Connections, discard, release } from "./pool.ts";
import { Session, statement } from "./session.ts";
import { NOW, quote } from "./syntax.ts";

/** MySQL has no settings that last for one transaction, so these are saved and put back. */
const SETTINGS = Object.entries({
  wait_timeout: PATIENCE.client,
  net_read_timeout: PATIENCE.client,
  net_write_timeout: PATIENCE.client,
  innodb_lock_wait_timeout: PATIENCE.lock,
});
const CLOCK = "timestampdiff(microsecond, '1970-01-01', utc_timestamp(3)) div 1000";
const ENTER = `set ${NOW} = ${CLOCK}, ${SETTINGS.map(
  ([name, value]) => `@jobwright_${name} = @@session.${name}, @@session.${name} = ${value}`,
)}`;
const LEAVE = `set ${NOW} = null, ${SETTINGS.map(
  ([name]) => `@@session.${name} = @jobwright_${name}, @jobwright_${name} = null`,
)}`;

const ended = new WeakSet<Session>();

function end(session: Session, how: "commit" | "rollback"): Promise<void> {
  if (!ended.has(session)) {
    ended.add(session);
    session.post(`${how} and no chain no release`);
    session.post(LEAVE);
  }
  return session.settled();
}

export const commit = statement((session) => end(session, "commit"));

export function transactions(connections: Connections, lockName: string): Dialect["run"] {
  async function attempt<Result>(access: Access, plan: Plan<Result>): Promise<Result> {
    const connection = await connections.acquire();
    const newSession = () => new Session(connection, connections.sharesTrips);
    try {
      const result = await (access === "migrate"
        ? migrate(newSession, lockName, plan)
        : transact(newSession(), access, plan));
      release(connection);
      return result;
    } catch (error) {
      // After any other error the connection may be silent, or lead to a server that has become a replica.
      if (access === "migrate" || !(isDeadlock(error) || isNumberUsed(error))) discard(connection);
      else {
        await end(newSession(), "rollback").then(
          () => release(connection),
          () => discard(connection),
        );
      }
      throw isNumberUsed(error) ? new NumberUsed() : error;
    }
  }

  return (access, plan) =>
    retryingDeadlocks(isDeadlock, () => attempt(access, plan())).catch((error) => {
      throw explain(error);
    });
}

async function transact<Result>(session: Session, access: Access, plan: Plan<Result>): Promise<Result> {
  session.post(ENTER);
  session.post(`set transaction isolation level ${access === "read" ? "repeatable read" : "read committed"}`);
  session.post("start transaction");
  const result = await drive(plan, (list) => session.runList(list));
  await end(session, "commit");
  return result;
}

/** Each step commits by itself, so a run that was cut short has left some of the tables and indexes behind. */
async function migrate<Result>(newSession: () => Session, lockName: string, plan: Plan<Result>): Promise<Result> {
  const session = newSession();
  // Locks are named across the whole server, in at most 64 characters.
  const lock = `concat('jobwright:', hex(crc32(database())), ':', hex(crc32(${quote(lockName)})))`;
  session.post(ENTER);
  for (let isHeld = false; !isHeld; ) {
    const [row] = await session.send<{ held: number }>(`select get_lock(${lock}, ${PATIENCE.lock}) as held`);
    isHeld = row?.held === 1;
  }
  const result = await drive(plan, async (list) => {
    const results: unknown[] = [];
    for (const step of list) {
      try {
        results.push(await step.run(newSession()));
      } catch (error) {
        if (!isAlreadyMade(error)) throw error;
        results.push([]);
      }
    }
    return results;
  });
  await end(session, "commit");
  await session.send(`do release_lock(${lock})`);
  return result;
}
