import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const require = createRequire(import.meta.url);
const manifest = require.resolve("typescript/package.json");
const tsc = join(dirname(manifest), require(manifest).bin.tsc);
const fixture = fileURLToPath(new URL("types", import.meta.url));

test("right uses compile and wrong ones do not", () => {
  const { status, stdout, stderr } = spawnSync(process.execPath, [tsc, "-p", fixture], { encoding: "utf8" });
  expect({ status, output: stdout + stderr }).toEqual({ status: 0, output: "" });
}, 120_000);
