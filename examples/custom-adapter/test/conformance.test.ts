import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { defineConformance } from "@jobwright/conformance";
import { afterAll } from "vitest";

// The suite cannot drop its storage. Child processes inherit the environment, and so find the same folder.
const folder = mkdtempSync(join(tmpdir(), "custom-adapter-"));
process.env.TEST_FOLDER = folder;
afterAll(() => rmSync(folder, { recursive: true }));

defineConformance({ name: "custom adapter", adapter: new URL("./open-adapter.ts", import.meta.url) });
