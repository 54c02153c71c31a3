import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { RefusedError } from "@jobwright/core/adapter";
import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { folderAdapter } from "../src/adapter.ts";

function open() {
  const folder = mkdtempSync(join(tmpdir(), "custom-adapter-"));
  const adapter = folderAdapter({ folder });
  onTestFinished(async () => {
    await adapter.close();
    rmSync(folder, { recursive: true });
  });
  return { folder, adapter, file: join(folder, "jobwright.db") };
}

test("a writer that is killed leaves whole changes only, and every one that had resolved", async () => {
  const { folder, adapter } = open();
  for (const delay of [2, 5, 9, 14]) {
    const writer = spawn(process.execPath, [join(import.meta.dirname, "endless-writer.js"), folder], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    let printed = "";
    writer.stdout.on("data", (chunk) => (printed += chunk));
    writer.stdout.once("data", () => setTimeout(() => writer.kill("SIGKILL"), delay));
    expect(await once(writer, "close")).toEqual([null, "SIGKILL"]);

    await adapter.migrate({ apply: false });
    const total = Number((await adapter.read({ keys: ["total"] })).records[0]?.value);
    expect(total).toBeGreaterThanOrEqual(Number(printed.trim().split("\n").at(-1)));
    expect((await adapter.count()).queues).toMatchObject([{ ready: total }]);
  }
});

test("storage that is newer than the code is refused", async () => {
  const { adapter, file } = open();
  new Database(file).exec("PRAGMA user_version = 2").close();
  await expect(adapter.migrate({ apply: true })).rejects.toThrow(RefusedError);
  await expect(adapter.migrate({ apply: false })).rejects.toThrow("Upgrade the adapter");
});

test("a file that is not a database is refused by name", async () => {
  const { adapter, file } = open();
  writeFileSync(file, "These are somebody's notes.");
  const migrating = adapter.migrate({ apply: true });
  await expect(migrating).rejects.toThrow(RefusedError);
  await expect(migrating).rejects.toThrow(file);
});
