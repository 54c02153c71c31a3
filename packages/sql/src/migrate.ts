import { RefusedError } from "@jobwright/core/adapter";
import { sql } from "kysely";
import type { Dialect } from "./dialect.ts";
import { all, one, type Plan } from "./plan.ts";
import { MIGRATIONS } from "./schema.ts";
import type { Shape } from "./shape.ts";

const LATEST = MIGRATIONS.length;

export async function migrate(dialect: Dialect, apply: boolean): Promise<void> {
  // Nearly every start finds the tables up to date, and so takes no lock.
  const version = await dialect.run("read", () => readVersion(dialect));
  if (version === LATEST) return;
  if (apply) return dialect.run("migrate", () => upgrade(dialect));
  const fault = version === 0 ? "are missing" : `are at version ${version}, but this release needs ${LATEST}`;
  throw new RefusedError(
    `Jobwright's tables (${dialect.tables.schema} and others) ${fault}. Run "jobwright migrate", or remove "migrate: false".`,
  );
}

function* readVersion({ tables, syntax, statements }: Dialect): Plan<number> {
  if (!(yield* one(statements.hasTable(tables.schema)))) return 0;
  const shape = sql`select version from ${sql.table(tables.schema)}`.compile(syntax.builder);
  const version = (yield* one(statements.query<{ version: number }>(shape)))[0]?.version ?? 0;
  if (version <= LATEST) return version;
  throw new RefusedError(
    `The table ${tables.schema} says that the schema is at version ${version}, newer than the ${LATEST} that this release knows. Upgrade the @jobwright packages.`,
  );
}

function* upgrade(dialect: Dialect): Plan<void> {
  // Another process may have done it while this one waited for the lock.
  const version = yield* readVersion(dialect);
  if (version === LATEST) return;
  yield* all(stepsFrom(version, dialect).map((shape) => dialect.statements.query(shape)));
}

/** What `migrate` runs on an empty database. */
export function migrationSql(dialect: Dialect): string {
  return stepsFrom(0, dialect)
    .map((shape) => `${shape.sql};\n`)
    .join("");
}

function stepsFrom(version: number, dialect: Dialect): Shape[] {
  const { builder } = dialect.syntax;
  const table = sql.table(dialect.tables.schema);
  return [
    ...MIGRATIONS.slice(version).flatMap((migration) => migration(dialect)),
    sql`delete from ${table}`.compile(builder),
    sql`insert into ${table} (version) values (${sql.lit(LATEST)})`.compile(builder),
  ];
}
