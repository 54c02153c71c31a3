import { defineConformance } from "@jobwright/conformance";
import { describe } from "vitest";
import { conformanceHooks } from "../../../test-servers/test/conformance-hooks.ts";

for (const kind of ["mariadb", "mysql8"]) {
  const hooks = conformanceHooks(kind);
  describe.skipIf(!hooks.url)(kind, () => {
    defineConformance({ adapter: new URL("./open-adapter.ts", import.meta.url), ...hooks });
  });
}
