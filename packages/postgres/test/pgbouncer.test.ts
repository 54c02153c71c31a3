import { defineConformance } from "@jobwright/conformance";
import { sharedUrl } from "@jobwright/test-servers";
import { describe } from "vitest";

const url = sharedUrl("pgbouncer");
// In the environment, so that the suite's child processes use the same server.
process.env.CONFORMANCE_POSTGRES_URL = url;

describe.skipIf(!url)("pgbouncer", () => {
  defineConformance({ adapter: new URL("./open-adapter.ts", import.meta.url) });
});
