import { defineConformance } from "@jobwright/conformance";
import { describe } from "vitest";
import { conformanceHooks } from "../../../test-servers/test/conformance-hooks.ts";

const hooks = conformanceHooks("redis");

describe.skipIf(!hooks.url)("redis", () => {
  defineConformance({ adapter: new URL("./open-adapter.ts", import.meta.url), ...hooks });
});
