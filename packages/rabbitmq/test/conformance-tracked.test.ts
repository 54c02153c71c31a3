import { defineConformance } from "@jobwright/conformance";
import { describe } from "vitest";
import { conformanceHooks } from "../../../test-servers/test/conformance-hooks.ts";

const hooks = conformanceHooks("rabbitmq");

describe.skipIf(!hooks.url)("rabbitmq, tracking all jobs", () => {
  defineConformance({ adapter: new URL("./open-tracked.ts", import.meta.url), ...hooks });
});
