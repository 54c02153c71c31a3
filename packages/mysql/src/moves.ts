import type { StoredJob } from "@jobwright/core/adapter";
import { type Amount, JOB_COLUMNS, type Statements, type Tables } from "@jobwright/sql";
import { COLUMNS, name, rowsWith } from "./rows.ts";
import { type Session, statement } from "./session.ts";
import { NOW, quote } from "./syntax.ts";

type ClaimedRow = Pick<StoredJob, "id" | "name" | "priority" | "rank" | "at" | "notes" | "payload">;

/** The statements that move the first rows of one state's table to another's. */
export function moves(tables: Tables): Pick<Statements, "promote" | "take"> {
  const scheduled = `${name(tables.scheduled)} force index (${name(`${tables.scheduled}_by_time`)})`;
  const ready = readyByTurn(tables);
  return {
    promote: (amount, stamp) => ({
      goesFirst: true,
      async run(session: Session) {
        const { ids } = await lockFront(session, `${scheduled} where at <= ${NOW} order by at, id`, amount);
        move(session, ids, tables.scheduled, tables.ready, { stamp });
      },
    }),
    take: (queue, amount, { worker: owner, stamp, maxPriority }, from) =>
      statement(async (session) => {
        const urgent = maxPriority === undefined ? "" : ` and priority <= ${+maxPriority}`;
        const inQueue = `${ready} where queue = ${quote(queue)}${urgent}`;
        const resume = from
          ? `and (priority > ${from.priority} or priority = ${from.priority} and \`rank\` >= ${from.rank})
            and not exists (select 1 from ${inQueue} and priority < ${from.priority})`
          : "";
        const { ids, size } = await lockFront(session, `${inQueue} ${resume} order by priority, \`rank\`, id`, amount);
        const columns = "id, name, priority, `rank`, at, notes, payload";
        const reads = rowsWith(tables.ready, "id", ids).map((rows) =>
          session.send<ClaimedRow>(`select ${columns} from ${rows}`),
        );
        move(session, ids, tables.ready, tables.running, { owner, stamp });
        const rows = new Map((await Promise.all(reads)).flat().map((row) => [row.id, row]));
        const jobs = ids.map((id): StoredJob => {
          const { name, priority, rank, at, notes, payload } = rows.get(id) as ClaimedRow;
          return { id, name, queue, priority, rank, state: "running", owner, payload, notes, at, stamp };
        });
        return { jobs, size };
      }),
  };
}

/** With stale statistics the optimizer may sort the table instead, and so lock all of it. */
export const readyByTurn = (tables: Tables): string =>
  `${name(tables.ready)} force index (${name(`${tables.ready}_by_turn`)})`;

/** Locks the first rows that nobody else has, and returns as many as fit in the amount. It reads no payload. */
async function lockFront(session: Session, source: string, { limit, maxSize }: Amount) {
  const rows = await session.send<{ id: string; size: number }>(
    `select id, payload_size as size from ${source} limit ${+limit} for update skip locked`,
  );
  const ids: string[] = [];
  let size = 0;
  for (const row of rows) {
    ids.push(row.id);
    size += row.size;
    if (size >= maxSize) break;
  }
  return { ids, size };
}

function move(session: Session, ids: readonly string[], from: string, to: string, changed: Record<string, string>) {
  const copied = JOB_COLUMNS.map((column) => (column in changed ? quote(changed[column] as string) : name(column)));
  for (const rows of rowsWith(from, "id", ids)) {
    session.post(`insert into ${name(to)} (${COLUMNS}) select ${copied} from ${rows}`);
    session.post(`delete t from ${rows}`);
  }
}
