import { columnList, type Fragment, param, type SharedQueries, type Tables, TURN } from "@jobwright/sql";
import { sql } from "kysely";
import { query } from "./statement.ts";
import { compile } from "./syntax.ts";

/** The shared forms of these use a join, which stale statistics can turn into a scan of every ready job. */
export function queries(tables: Tables): Partial<SharedQueries> {
  const turn = columnList(TURN);
  const first = (where: Fragment) =>
    sql`(select queue, ${turn}, at from ${sql.table(tables.ready)} where ${where} order by queue, ${turn} limit 1)`;
  const heads = compile(sql`
    with recursive heads as (
      ${first(sql`queue >= ${param("first")}`)}
      union all
      select next.* from heads, lateral ${first(sql`queue > heads.queue`)} next where heads.queue < ${param("last")}
    )
    select queue, ${turn} from heads`);
  // Two steps, because a row comparison would read through all the jobs of the priority that it starts from.
  const readySince = compile(sql`
    with recursive heads as (
      ${first(sql`true`)}
      union all
      select next.* from heads, lateral (
        ${first(sql`queue = heads.queue and priority > heads.priority`)} union all ${first(sql`queue > heads.queue`)} limit 1
      ) next
    )
    select queue, min(at) as at from heads group by queue`);
  return { heads: (values) => query(heads, values), readySince: () => query(readySince) };
}
