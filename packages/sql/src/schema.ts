import type { Dialect, Table } from "./dialect.ts";
import type { Shape } from "./shape.ts";

/** Version n is reached by the n-th entry. A released entry never changes, so it shares no list with other code. */
export const MIGRATIONS: readonly ((dialect: Dialect) => Shape[])[] = [createTables];

function createTables({ tables, syntax, remote }: Dialect): Shape[] {
  const { builder, types, finishTable = (table: Table) => table } = syntax;
  const finish =
    (...sized: string[]) =>
    (table: Table) =>
      finishTable(table, sized);
  const { schema } = builder;
  const byTime = { by_time: ["at", "id"], by_queue: ["queue", "at", "id"] };
  // Every job passes through ready and running, so those two have no index that they can do without.
  const indexes = {
    scheduled: byTime,
    ready: { by_turn: ["queue", "priority", "rank", "id"] },
    running: {},
    blocked: { by_turn: ["owner", "priority", "rank", "id"], by_queue: ["queue", "id"] },
    dead: byTime,
    finished: byTime,
  };
  const jobTables = Object.entries(indexes).flatMap(([state, named]) => {
    const table = tables[state as keyof typeof indexes];
    return [
      schema
        .createTable(table)
        .addColumn("id", types.name, (column) => column.notNull().primaryKey())
        .addColumn("name", types.name, (column) => column.notNull())
        .addColumn("queue", types.name, (column) => column.notNull())
        .addColumn("priority", "integer", (column) => column.notNull())
        .addColumn("rank", types.integer, (column) => column.notNull())
        .addColumn("owner", types.name, (column) => column.notNull())
        .addColumn("at", types.integer, (column) => column.notNull())
        .addColumn("stamp", types.name, (column) => column.notNull())
        // Large values come last, so that reading the others never walks their overflow pages.
        .addColumn("notes", types.text, (column) => column.notNull())
        .addColumn("payload", types.text, (column) => column.notNull())
        .$call(finish("notes", "payload")),
      ...Object.entries<string[]>(named).map(([name, columns]) =>
        schema.createIndex(`${table}_${name}`).on(table).columns(columns),
      ),
    ];
  });
  const receipts = schema
    .createTable(tables.receipts)
    .addColumn("sender", types.name, (column) => column.notNull().primaryKey())
    .addColumn("number", types.integer, (column) => column.notNull())
    .addColumn("at", types.integer, (column) => column.notNull())
    .addColumn("conflicts", types.text, (column) => column.notNull())
    .$call(finish());
  return [
    ...jobTables,
    schema
      .createTable(tables.records)
      .addColumn("key", types.name, (column) => column.notNull().primaryKey())
      .addColumn("stamp", types.name, (column) => column.notNull())
      .addColumn("at", types.integer, (column) => column.notNull())
      .addColumn("expires_at", types.integer)
      .addColumn("value", types.text, (column) => column.notNull())
      .$call(finish()),
    schema.createIndex(`${tables.records}_by_expiry`).on(tables.records).column("expires_at"),
    ...(remote ? [receipts] : []),
    schema
      .createTable(tables.schema)
      .addColumn("version", "integer", (column) => column.notNull().primaryKey())
      .$call(finish()),
  ].map((statement) => statement.compile());
}
