import { type Fragment, param, type Shape, type Syntax } from "@jobwright/sql";
import { DummyDriver, Kysely, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler, sql } from "kysely";

export const syntax: Syntax = {
  builder: new Kysely({
    dialect: {
      createAdapter: () => new SqliteAdapter(),
      createDriver: () => new DummyDriver(),
      createIntrospector: (builder) => new SqliteIntrospector(builder),
      createQueryCompiler: () => new SqliteQueryCompiler(),
    },
  }),
  types: { name: "text", text: "text", integer: "integer" },
  now: param("now"),
  isOneOf: (column, list) => sql`${sql.ref(column)} in (select value from json_each(${list}))`,
  sizeOf: (column) => sql`octet_length(${sql.ref(column)})`,
};

export const compile = (fragment: Fragment): Shape => fragment.compile(syntax.builder);
