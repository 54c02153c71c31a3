import { type Fragment, param, type Shape, type Syntax } from "@jobwright/sql";
import { DummyDriver, Kysely, PostgresAdapter, PostgresIntrospector, PostgresQueryCompiler, sql } from "kysely";

export const syntax: Syntax = {
  builder: new Kysely({
    dialect: {
      createAdapter: () => new PostgresAdapter(),
      createDriver: () => new DummyDriver(),
      createIntrospector: (builder) => new PostgresIntrospector(builder),
      createQueryCompiler: () => new PostgresQueryCompiler(),
    },
  }),
  types: { name: sql`text collate "C"`, text: "text", integer: "bigint" },
  // A subquery is worked out once, not for every row.
  now: sql`(select floor(date_part('epoch', now()) * 1000)::bigint)`,
  limit: param("limit"),
  isOneOf: (column, list) => sql`${sql.ref(column)} = any(${list}::text[])`,
  sizeOf: (column) => sql`octet_length(${sql.ref(column)})`,
};

export const compile = (fragment: Fragment): Shape => fragment.compile(syntax.builder);
