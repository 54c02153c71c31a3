import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sqlite } from "@jobwright/sqlite";
import Database from "better-sqlite3";
import { onTestFinished, vi } from "vitest";

export function tempFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "jobwright-sqlite-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const tempPath = () => join(tempFolder(), "jobs.db");

export function closing<T extends { close(): unknown }>(resource: T): T {
  onTestFinished(async () => void (await resource.close()));
  return resource;
}

export async function migrated(path = tempPath(), options = {}) {
  const adapter = closing(sqlite({ path, ...options }));
  await adapter.migrate({ apply: true });
  return adapter;
}

/** The driver's connection that `open` makes. */
export async function connectionOf(open) {
  const pragma = vi.spyOn(Database.prototype, "pragma");
  try {
    const adapter = await open();
    return { adapter, database: pragma.mock.contexts[0] as Database.Database };
  } finally {
    pragma.mockRestore();
  }
}

/** Starts real processes and lets them go together. Each result rejects if its process fails. */
export async function startChildren(count: number, role: string, path: string) {
  const children = Array.from({ length: count }, () =>
    fork(new URL("child.js", import.meta.url), [role, path], { execArgv: [] }),
  );
  const exits = children.map((child) => once(child, "close"));
  onTestFinished(async () => {
    for (const child of children) child.kill("SIGKILL");
    await Promise.all(exits);
  });
  await Promise.all(children.map((child) => once(child, "message")));
  const messages = children.map((child) => once(child, "message"));
  for (const child of children) child.send("go");
  return {
    results: () =>
      Promise.all(
        exits.map(async (exit, index) => {
          const [code] = await exit;
          if (code !== 0) throw new Error(`A ${role} process ended with code ${code}.`);
          return (await messages[index])[0];
        }),
      ),
  };
}
