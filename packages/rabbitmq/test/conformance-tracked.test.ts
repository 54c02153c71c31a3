import { defineConformance } from "@jobwright/conformance";
import { sharedUrl } from "@jobwright/test-servers";
import { describe } from "vitest";

const url = sharedUrl("rabbitmq");
// In the environment, so that the suite's child processes use the same server.
process.env.CONFORMANCE_RABBITMQ_URL = url;

describe.skipIf(!url)("rabbitmq, tracking all jobs", () => {
  defineConformance({ adapter: new URL("./open-tracked.ts", import.meta.url) });
});
