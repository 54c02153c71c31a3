import { type Fragment, param, type Shape, type Syntax } from "@jobwright/sql";
import {
  type CreateTableBuilder,
  DummyDriver,
  Kysely,
  MysqlAdapter,
  MysqlIntrospector,
  MysqlQueryCompiler,
  sql,
} from "kysely";

/** Milliseconds since 1970, whatever the session's time zone. */
export const CLOCK = "timestampdiff(microsecond, '1970-01-01', utc_timestamp(3)) div 1000";

/** Set as each transaction starts. */
export const NOW = "@jobwright_now";

export const syntax: Syntax = {
  builder: new Kysely<unknown>({
    dialect: {
      createAdapter: () => new MysqlAdapter(),
      createDriver: () => new DummyDriver(),
      createIntrospector: (builder) => new MysqlIntrospector(builder),
      createQueryCompiler: () => new MysqlQueryCompiler(),
    },
  }),
  // Binary columns hold UTF-8 whatever the database's character set, and even utf8mb4_bin ignores trailing spaces.
  types: { name: sql`varbinary(255)`, text: sql`longblob`, integer: "bigint" as const },
  now: sql.raw(NOW),
  limit: param("limit"),
  isOneOf: (column: string, list: Fragment) => sql`${sql.ref(column)} in (${list})`,
  sizeOf: (column: string) => sql`${sql.ref(`${column}_size`)}`,

  through: (table: string, index: string | undefined): Fragment =>
    sql`${sql.table(table)} force index (${index ? sql.id(`${table}_${index}`) : sql`primary`})`,

  // A comparison of rows is not run as a range of an index.
  follows: (columns: readonly string[], operator: Fragment): Fragment =>
    columns
      .slice(0, -1)
      .reduceRight(
        (rest, name) =>
          sql`(${sql.ref(name)} ${operator} ${param(name)} or ${sql.ref(name)} = ${param(name)} and ${rest})`,
        sql`${sql.ref(columns.at(-1) as string)} ${operator} ${param(columns.at(-1) as string)}`,
      ),

  // InnoDB reads a whole value to tell its length, so the length is stored.
  finishTable: (table: CreateTableBuilder<string, string>, sized: readonly string[]) =>
    sized
      .reduce(
        (wider, name) =>
          wider.addColumn(`${name}_size`, "integer", (column) =>
            column.generatedAlwaysAs(sql`length(${sql.ref(name)})`).stored(),
          ),
        table,
      )
      .modifyEnd(sql`engine = InnoDB row_format = dynamic`),
};

/** Anything but printable ASCII, a quote, or a backslash. */
const NEEDS_ENCODING = /[^ -&(-[\]-~]/;

/**
 * Writes text so that it means the same bytes under every character set and `sql_mode`. Escaped or in hexadecimal, the
 * largest payload might not fit in MariaDB's default packet.
 */
export function quote(text: string): string {
  if (text === "") return "x''";
  return NEEDS_ENCODING.test(text) ? encode(text) : `'${text}'`;
}

export const encode = (text: string): string => `from_base64('${Buffer.from(text).toString("base64")}')`;

export function literal(value: unknown): string {
  if (typeof value === "string") return quote(value);
  return Array.isArray(value) ? value.map(literal).join() : String(Number(value));
}

/** Puts values into a shape. Prepared statements could not share a round trip. */
export function render(shape: Shape, values: object = {}): string {
  let index = 0;
  return shape.sql.replaceAll("?", () => literal(values[shape.parameters[index++] as keyof object]));
}
