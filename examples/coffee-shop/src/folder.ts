import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

function temporaryFolder(): string {
  const path = mkdtempSync(join(tmpdir(), "coffee-shop-"));
  process.on("exit", () => rmSync(path, { recursive: true, force: true }));
  return path;
}

/** Holds this run's files. The main process makes it, and tells its workers. */
export const folder = process.env.COFFEE_SHOP_FOLDER ?? temporaryFolder();
