import { defineConformance } from "@jobwright/conformance";
import { sharedUrl } from "@jobwright/test-servers";
import { beforeAll, describe } from "vitest";

for (const kind of ["mariadb", "mysql8"]) {
  const url = sharedUrl(kind);
  describe.skipIf(!url)(kind, () => {
    beforeAll(() => {
      process.env.CONFORMANCE_MYSQL_URL = url;
    });
    defineConformance({ adapter: new URL("./open-adapter.ts", import.meta.url) });
  });
}
