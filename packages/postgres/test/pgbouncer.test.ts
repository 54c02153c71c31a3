import { defineConformance } from "@jobwright/conformance";
import { RefusedError } from "@jobwright/core";
import { sharedUrl } from "@jobwright/test-servers";
import { describe, expect, test } from "vitest";
import { openApp } from "../../../test-servers/test/network-cases.ts";

const url = sharedUrl("pgbouncer");

describe.skipIf(!url)("pgbouncer", () => {
  test("a wrong password is refused", async (context) => {
    const wrong = Object.assign(new URL(url), { password: "wrong" }).href;
    await expect(openApp(context, { url: wrong }).enqueue(1)).rejects.toThrow(RefusedError);
  });

  defineConformance({ adapter: new URL("./open-adapter.ts", import.meta.url), url });
});
