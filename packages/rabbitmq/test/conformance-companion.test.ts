import { defineConformance } from "@jobwright/conformance";
import { sharedUrl } from "@jobwright/test-servers";
import { describe } from "vitest";

const [url, companionUrl] = [sharedUrl("rabbitmq"), sharedUrl("redis")];
// In the environment, so that the suite's child processes use the same servers.
process.env.CONFORMANCE_RABBITMQ_URL = url;
process.env.CONFORMANCE_COMPANION_URL = companionUrl;

describe.skipIf(!url || !companionUrl)("rabbitmq with Redis as its state store", () => {
  defineConformance({ adapter: new URL("./open-companion.ts", import.meta.url) });
});
