import { execFileSync } from "node:child_process";
import { waitUntil } from "./wait.ts";

const PATIENCE = 20_000;

/**
 * Zombies hold nothing, and in a container nobody may ever collect them, so they do not count. One marked "l" does:
 * its other threads are still ending, and keep its sockets open.
 */
function livingProcesses() {
  return execFileSync("ps", ["-A", "-o", "pid=,ppid=,stat="], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state = ""]) => !state.startsWith("Z") || state.includes("l"))
    .map(([pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));
}

function send(pid: number, signal: NodeJS.Signals) {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  }
}

const allGone = (pids: number[]) => waitUntil(() => !livingProcesses().some(({ pid }) => pids.includes(pid)), PATIENCE);

/** Each process is frozen first, so that it starts no other. Postgres gives each child a process group of its own. */
function freezeTree(root: number) {
  const tree: number[] = [];
  for (let level = [root]; level.length > 0; ) {
    for (const pid of level) send(pid, "SIGSTOP");
    tree.push(...level);
    level = livingProcesses().flatMap(({ pid, parent }) => (level.includes(parent) ? pid : []));
  }
  return tree;
}

/** Ends a process and all that it started. One that ignores a gentler signal is killed. */
export async function endTree(root: number, signal: NodeJS.Signals) {
  if (signal !== "SIGKILL") {
    send(root, signal);
    if (await allGone([root])) return;
  }
  const tree = freezeTree(root);
  for (const pid of tree) send(pid, "SIGKILL");
  await allGone(tree);
}
