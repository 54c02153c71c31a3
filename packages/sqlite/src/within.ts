import { existsSync, realpathSync } from "node:fs";
import { type CallerRow, messageOf, type Script, type Within } from "@jobwright/core/adapter";
import { all, byState, type Dialect, JOB_COLUMNS, upgradeFrom } from "@jobwright/sql";

const SELECTED = JOB_COLUMNS.map((column) => {
  if (column === "stamp") return "?";
  return column === "at"
    ? "coalesce(value ->> 'at', cast(? as integer) + (value ->> 'delay'))"
    : `value ->> '${column}'`;
});

/** The caller may hold the one write lock, so everything goes through its transaction, even making the tables. */
export function within(dialect: Dialect, path: string): Within {
  const { tables } = dialect;
  const isOurs = new WeakMap<object, boolean>();

  function* readVersion(): Script<number> {
    try {
      // A write comes first: a transaction that has only read cannot wait for the lock.
      yield { sql: `delete from main.${tables.schema} where false` };
    } catch (error) {
      if (messageOf(error).includes("no such table")) return 0;
      throw error;
    }
    const [row = { version: 0 }]: CallerRow[] = yield { sql: `select version from main.${tables.schema}` };
    return Number(row.version);
  }

  return {
    *joins({ dialect: name, connection }, { migrate }) {
      if (name !== "sqlite") return false;
      if (!isOurs.has(connection)) {
        const [main]: CallerRow[] = yield { sql: "pragma database_list" };
        const file = String(main?.file);
        isOurs.set(connection, existsSync(path) && existsSync(file) && realpathSync(path) === realpathSync(file));
      }
      if (!isOurs.get(connection)) return false;
      // Each time, since tables that a transaction made go with its rollback.
      for (const { sql } of upgradeFrom(yield* readVersion(), dialect, migrate)) yield { sql };
      return true;
    },

    *add(added, stamp) {
      for (const [state, jobs] of byState(added)) {
        yield {
          sql: `insert into main.${tables[state]} (${JOB_COLUMNS}) select ${SELECTED} from json_each(?)`,
          values: [Date.now(), stamp, JSON.stringify(jobs)],
        };
      }
    },

    *mark({ id, owner }, { notes, stamp, unless }) {
      const rows: CallerRow[] = yield {
        sql: `update main.${tables.running} set notes = ?, stamp = ? where id = ? and owner = ? and instr(notes, ?) = 0 returning id`,
        values: [notes, stamp, id, owner, unless],
      };
      return rows.length > 0;
    },

    // Once the write lock has been had, every earlier transaction is over.
    pinned: () => dialect.run("write", () => all<string>([])),
  };
}
