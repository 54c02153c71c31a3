import { compareText, type JobRef, type JobState, type JobWrite } from "@jobwright/core/adapter";
import type { Remote, Statements, Tables } from "@jobwright/sql";
import { moves } from "./moves.ts";
import { rowLists } from "./packets.ts";
import { COLUMNS, deleteUnlocked, name, rowsWith } from "./rows.ts";
import { type Session, statement } from "./session.ts";
import { NOW, quote, render } from "./syntax.ts";
import { commit } from "./transaction.ts";

const RECORD_COLUMNS = "(`key`, stamp, at, expires_at, value)";

const write = (texts: readonly string[]) =>
  statement((session) => {
    for (const text of texts) session.post(text);
    return session.settled();
  });

export const sendAll = async <Row>(session: Session, texts: readonly string[]) =>
  (await Promise.all(texts.map((text) => session.send<Row>(text)))).flat();

export function statements(tables: Tables): Statements {
  const records = name(tables.records);
  const lockJobs = (session: Session, state: JobState, ids: readonly string[]) =>
    sendAll<{ id: string; stamp: string }>(
      session,
      rowsWith(tables[state], "id", ids).map((rows) => `select id, stamp from ${rows} for update`),
    );

  return {
    ...moves(tables),
    query: (shape, values) => statement((session) => session.send(render(shape, values))),
    clock: statement(
      async (session) => (await session.send<{ now: number }>(`select ${NOW} as now`))[0]?.now as number,
    ),
    hasTable: (table) =>
      statement(async (session) => {
        const where = `table_schema = database() and table_name = ${quote(table)}`;
        return (await session.send(`select 1 from information_schema.tables where ${where}`)).length > 0;
      }),

    lockRecords: (keys) =>
      statement((session) => {
        // An absent key has no row to lock, so it gets one that has expired already.
        const placeholders = keys.toSorted(compareText).map((key) => `(${quote(key)}, x'', 0, 0, x'')`);
        for (const rows of rowLists(placeholders)) {
          session.post(`insert into ${records} ${RECORD_COLUMNS} values ${rows} on duplicate key update at = at`);
        }
        const isLive = `expires_at is null or expires_at > ${NOW}`;
        return sendAll(
          session,
          rowsWith(tables.records, "key", keys).map((rows) => `select \`key\`, stamp from ${rows} where ${isLive}`),
        );
      }),
    putRecords(writes, stamp) {
      const rows = writes.map(({ key, value, ttl }) => {
        const expiry = ttl === undefined ? "null" : `${NOW} + ${+ttl}`;
        return `(${quote(key)}, ${quote(stamp)}, ${NOW}, ${expiry}, ${quote(value as string)})`;
      });
      return write(rowLists(rows).map((list) => `replace into ${records} ${RECORD_COLUMNS} values ${list}`));
    },
    deleteExpiredRecords: (limit) =>
      deleteUnlocked(tables.records, "key", `expires_at <= ${NOW} order by expires_at`, limit),

    lockJobs: (state, ids) => statement((session) => lockJobs(session, state, ids)),
    insertJobs: (state, jobs, stamp) => write(insertsOf(tables[state], jobs, stamp, NOW, quote)),
    deleteJobs: (state, jobs) =>
      statement(async (session) => {
        const locked = lockJobs(session, state, [...new Set(jobs.map(({ id }) => id))]);
        for (const [stamp, ids] of idsByStamp(jobs)) {
          for (const rows of rowsWith(tables[state], "id", ids)) {
            session.post(`delete t from ${rows} where stamp = ${quote(stamp)}`);
          }
        }
        const stamps = new Map((await locked).map(({ id, stamp }) => [id, stamp]));
        return jobs.flatMap(({ id, stamp }, index) => (stamps.get(id) === stamp && stamps.delete(id) ? [] : index));
      }),
  };
}

/** `now` is an expression, and `text` writes a literal. */
export function insertsOf(
  table: string,
  jobs: readonly JobWrite[],
  stamp: string,
  now: string,
  text: typeof quote,
): string[] {
  const stamped = text(stamp);
  const rows = jobs.map(
    (job) =>
      `(${text(job.id)},${text(job.name)},${text(job.queue)},${+job.priority},${+job.rank},${text(job.owner)},${
        job.at === null ? `${now}+${+job.delay}` : +job.at
      },${stamped},${text(job.notes)},${text(job.payload)})`,
  );
  return rowLists(rows).map((list) => `insert into ${name(table)} (${COLUMNS}) values ${list}`);
}

export function remote(tables: Tables): Remote {
  return {
    // Only an error stops the rest of a packet, and an overflow is one under every sql_mode.
    openReceipt: (sender, number) =>
      write([
        `insert into ${name(tables.receipts)} (sender, number, at, conflicts) values (${quote(sender)}, ${+number}, ${NOW}, x'')
        on duplicate key update number = if(number < ${+number}, ${+number}, ~0 + number + 1), at = ${NOW}, conflicts = x''`,
      ]),
    deleteOldReceipts: (age, limit) => deleteUnlocked(tables.receipts, "sender", `at < ${NOW} - ${age}`, limit),
    commit,
  };
}

function idsByStamp(jobs: readonly JobRef[]): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const { id, stamp } of jobs) {
    const ids = groups.get(stamp);
    if (ids) ids.push(id);
    else groups.set(stamp, [id]);
  }
  return groups;
}
