// Reads what its parent owns, and clears it away when the pipe closes, which even SIGKILL cannot prevent.
import { rmSync } from "node:fs";
import { createInterface } from "node:readline";
import type { Leftover } from "./janitor.ts";
import { endTree } from "./process-tree.ts";

let leftovers: Leftover[] = [];
for await (const line of createInterface({ input: process.stdin })) leftovers = JSON.parse(line);

await Promise.all(leftovers.map((leftover) => "pid" in leftover && endTree(leftover.pid, leftover.signal)));
for (const leftover of leftovers) {
  if ("folder" in leftover) rmSync(leftover.folder, { recursive: true, force: true, maxRetries: 5 });
}
