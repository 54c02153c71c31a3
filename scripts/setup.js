// Installs and builds the workspace with nothing but Node and npm.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const PNPM = "pnpm@10.34.9";
const root = new URL("..", import.meta.url);
const textOf = (path) => (existsSync(new URL(path, root)) ? readFileSync(new URL(path, root), "utf8") : undefined);

function run(command) {
  const { status } = spawnSync(command, { cwd: fileURLToPath(root), stdio: "inherit", shell: true });
  if (status !== 0) process.exit(status ?? 1);
}

// pnpm keeps a copy of the lockfile that it last installed from.
if (textOf("node_modules/.pnpm/lock.yaml") !== textOf("pnpm-lock.yaml") || !textOf("node_modules/.modules.yaml")) {
  console.log("Installing dependencies. Where SQLite has to be compiled, the first run takes a few minutes.");
  run(`npx --yes ${PNPM} install --frozen-lockfile --config.confirmModulesPurge=false`);
}
run("npx tsc -b");
