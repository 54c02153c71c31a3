import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Writable } from "node:stream";
import { fileURLToPath } from "node:url";

export type Leftover = { folder: string } | { pid: number; signal: NodeJS.Signals };

const leftovers = new Set<Leftover>();
let janitor: Writable | undefined;

function startJanitor() {
  const script = fileURLToPath(new URL("janitor-process.js", import.meta.url));
  // Detached, so that Ctrl-C does not reach it.
  const child = spawn(process.execPath, [script], { detached: true, stdio: ["pipe", "ignore", "ignore"] });
  child.unref();
  return child.stdin;
}

function tellJanitor() {
  janitor ??= startJanitor();
  janitor.write(`${JSON.stringify([...leftovers])}\n`);
}

/** Has it cleared away when this process ends, however that happens. The returned function calls that off. */
export function clearAtExit(leftover: Leftover) {
  leftovers.add(leftover);
  tellJanitor();
  return () => {
    leftovers.delete(leftover);
    tellJanitor();
  };
}

export function temporaryFolder(name: string) {
  const folder = mkdtempSync(join(tmpdir(), `jobwright-${name}-`));
  const callOff = clearAtExit({ folder });
  const remove = () => {
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    callOff();
  };
  return { folder, remove };
}
