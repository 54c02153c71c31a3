import { openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { type Fact, now } from "./entries.ts";

export type Write = (fact: Fact) => void;

/** Each process appends to a file of its own, unbuffered, so SIGKILL can cost only the line being written. */
export function openLedger(folder: string): Write {
  const file = openSync(join(folder, `${process.pid}-${Date.now()}.jsonl`), "a");
  return (fact) => void writeSync(file, `${JSON.stringify({ at: now(), pid: process.pid, ...fact })}\n`);
}
