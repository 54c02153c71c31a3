import { defineConformance } from "@jobwright/conformance";
import { sharedUrl } from "@jobwright/test-servers";
import { describe } from "vitest";

const url = sharedUrl("valkey");
// In the environment, so that the suite's child processes use the same server.
process.env.CONFORMANCE_REDIS_URL = url;

describe.skipIf(!url)("valkey", () => {
  defineConformance({ adapter: new URL("./open-adapter.ts", import.meta.url) });
});
