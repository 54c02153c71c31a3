import { postgres } from "@jobwright/postgres";
import pg from "pg";
import { expect } from "vitest";
import { defineRemoteCases } from "../../sql/test/remote-cases.ts";
import { query } from "./support.ts";

defineRemoteCases({
  kind: "postgres",
  query,
  lend(url) {
    // One connection, a query timeout and hostile type parsers: none of it may matter.
    const types = { getTypeParser: () => () => "parsed" };
    const pool = new pg.Pool({ connectionString: url, max: 1, query_timeout: 20_000, types });
    const check = async () => {
      const asText = { getTypeParser: () => String };
      expect((await pool.query({ text: "show enable_seqscan", types: asText })).rows).toEqual([
        { enable_seqscan: "on" },
      ]);
      expect(pool.listenerCount("error")).toBe(0);
    };
    return { adapter: postgres({ pool }), check, end: () => pool.end() };
  },
});
