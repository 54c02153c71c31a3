import { type Access, drive, NumberUsed, type Plan, retryingDeadlocks } from "@jobwright/sql";
import type { PoolConnection } from "mysql2";
import { explain, isAlreadyMade, isDeadlock, isNumberUsed } from "./errors.ts";
import { PATIENCE } from "./patience.ts";
import { type Connections, discard, release } from "./pool.ts";
import { Session, statement } from "./session.ts";
import { CLOCK, NOW, quote } from "./syntax.ts";

/** MySQL has no settings that last for one transaction, so these are saved and put back. */
const SETTINGS = Object.entries({
  wait_timeout: PATIENCE.client,
  net_read_timeout: PATIENCE.client,
  net_write_timeout: PATIENCE.client,
  innodb_lock_wait_timeout: PATIENCE.lock,
});
const ENTER = `set ${NOW} = ${CLOCK}, ${SETTINGS.map(
  ([name, value]) => `@jobwright_${name} = @@session.${name}, @@session.${name} = ${value}`,
)}`;
const LEAVE = `set ${NOW} = null, ${SETTINGS.map(
  ([name]) => `@@session.${name} = @jobwright_${name}, @jobwright_${name} = null`,
)}`;

/** Once for each connection of the adapter's own pool. */
const SET_UP = [
  "set session transaction isolation level read committed",
  `set autocommit = 1, innodb_lock_wait_timeout = ${PATIENCE.lock}`,
];

export const commit = statement(async (session) => void (await session.send("commit and no chain no release")));
const leave = statement((session) => session.send(LEAVE));

export class Transactions {
  readonly #connections: Connections;
  readonly #lock: string;
  readonly #setUp = new WeakSet<PoolConnection>();

  constructor(connections: Connections, lockName: string) {
    this.#connections = connections;
    // Locks are named across the whole server, in at most 64 characters.
    this.#lock = `concat('jobwright:', crc32(database()), ':', crc32(${quote(lockName)}))`;
  }

  readonly run = <Result>(access: Access, plan: () => Plan<Result>): Promise<Result> =>
    retryingDeadlocks(isDeadlock, () =>
      this.#borrow((session) =>
        access === "migrate" ? this.#migrate(session, plan()) : this.#transact(session, access, plan()),
      ),
    );

  /** Runs one query that takes no lock. */
  glance<Row>(text: string): Promise<Row[]> {
    if (this.#connections.isOwn) return this.#borrow((session) => session.send<Row>(text));
    // A lent connection may be without autocommit.
    return this.run("read", function* () {
      return (yield [statement((session) => session.send(text))])[0] as Row[];
    });
  }

  async #borrow<Result>(use: (session: Session) => Promise<Result>): Promise<Result> {
    let connection: PoolConnection | undefined;
    try {
      connection = await this.#connections.acquire();
      const session = new Session(connection, this.#connections.sharesTrips);
      if (this.#connections.isOwn && !this.#setUp.has(connection)) {
        this.#setUp.add(connection);
        for (const text of SET_UP) session.post(text);
      }
      const result = await use(session);
      release(connection);
      return result;
    } catch (error) {
      // It may be silent, hold locks and settings, or lead to a server that has become a replica.
      if (connection) discard(connection);
      throw isNumberUsed(error) ? new NumberUsed() : explain(error);
    }
  }

  async #transact<Result>(session: Session, access: Access, plan: Plan<Result>): Promise<Result> {
    let isBrief: boolean | undefined;
    let isCommitted = false;
    const result = await drive(plan, (list) => {
      isCommitted = list.includes(commit);
      if (isBrief === undefined) {
        // A plain enqueue never waits for the client while it holds a lock that others want, so it needs no timeouts.
        isBrief = isCommitted && this.#connections.isOwn;
        session.post(isBrief ? `set ${NOW} = ${CLOCK}` : ENTER);
        if (access === "read") session.post("set transaction isolation level repeatable read");
        else if (!this.#connections.isOwn) session.post("set transaction isolation level read committed");
        session.post("start transaction");
      }
      return session.runList(isCommitted && !isBrief ? [...list, leave] : list);
    });
    if (!isCommitted) await session.runList([commit, leave]);
    return result;
  }

  /** Each step commits by itself, so a run that was cut short has left some of the tables and indexes behind. */
  async #migrate<Result>(session: Session, plan: Plan<Result>): Promise<Result> {
    session.post(ENTER);
    for (let isHeld = false; !isHeld; ) {
      const [row] = await session.send<{ held: number }>(`select get_lock(${this.#lock}, ${PATIENCE.lock}) as held`);
      isHeld = row?.held === 1;
    }
    const result = await drive(plan, async (list) => {
      const results: unknown[] = [];
      for (const step of list) {
        try {
          results.push(await step.run(session));
        } catch (error) {
          if (!isAlreadyMade(error)) throw error;
          session.forgetFailure();
          results.push([]);
        }
      }
      return results;
    });
    await session.runList([commit, statement(() => session.send(`do release_lock(${this.#lock})`)), leave]);
    return result;
  }
}
