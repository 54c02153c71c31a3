import { defineConformance } from "@jobwright/conformance";
import { sharedUrl } from "@jobwright/test-servers";
import { describe } from "vitest";

const url = sharedUrl("rabbitmq");

describe.skipIf(!url)("rabbitmq, tracking all jobs", () => {
  defineConformance({ adapter: new URL("./open-tracked.ts", import.meta.url), url });
});
