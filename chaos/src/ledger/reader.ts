import { closeSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Entry } from "./entries.ts";

/** Follows a folder of ledger files as they grow. */
export class LedgerReader {
  readonly #folder: string;
  readonly #offsets = new Map<string, number>();
  readonly #entries: Entry[] = [];

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Every whole line so far, in order within each process. */
  read(): readonly Entry[] {
    for (const name of readdirSync(this.#folder)) if (name.endsWith(".jsonl")) this.#readOn(join(this.#folder, name));
    return this.#entries;
  }

  #readOn(path: string): void {
    const offset = this.#offsets.get(path) ?? 0;
    const bytes = Buffer.alloc(statSync(path).size - offset);
    if (bytes.length === 0) return;
    const file = openSync(path, "r");
    readSync(file, bytes, 0, bytes.length, offset);
    closeSync(file);
    const whole = bytes.lastIndexOf("\n") + 1;
    this.#offsets.set(path, offset + whole);
    for (const line of bytes.toString("utf8", 0, whole).split("\n")) if (line) this.#entries.push(JSON.parse(line));
  }
}
