import { mysql } from "@jobwright/mysql";
import { createPool } from "mysql2/promise";
import { freshNamespace } from "../../../test-servers/test/network-cases.ts";
import { defineRemoteCases } from "../../sql/test/remote-cases.ts";
import { KINDS, query } from "./support.ts";

function lend(uri) {
  const pool = createPool({ uri, allowPublicKeyRetrieval: true });
  const adapter = mysql({ pool, namespace: freshNamespace() });
  return { adapter, check: () => pool.query("select 1"), end: () => pool.end() };
}

for (const kind of KINDS) defineRemoteCases({ kind, query, lend });
