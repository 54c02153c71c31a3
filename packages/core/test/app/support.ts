import { AsyncLocalStorage } from "node:async_hooks";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { configure, Job } from "@jobwright/core";
import { aroundEach, onTestFinished, vi } from "vitest";

export const CORE = fileURLToPath(new URL("../..", import.meta.url));
export const BIN = join(CORE, "bin/jobwright.js");

export const until = (check) => vi.waitFor(check, { timeout: 20_000, interval: 10 });

const finisher = new AsyncLocalStorage<typeof onTestFinished>();
export const cleanUp = (work) => (finisher.getStore() ?? onTestFinished)(work);
/** Call at the top of a file with concurrent tests, among which `onTestFinished` cannot tell who is calling. */
export function allowConcurrentTests() {
  // Each starts several processes, and more at once would only bring each closer to its timeout.
  vi.setConfig({ maxConcurrency: 3 });
  aroundEach((run, context) => finisher.run(context.onTestFinished, run));
}

export function jobClass(jobName, perform = (..._args) => {}) {
  return class extends Job {
    static jobName = jobName;
    perform(...args) {
      return perform.apply(this, args);
    }
  };
}

/** An app on the memory adapter, with its log kept in `logs`. */
export function openApp(options = {}) {
  const logs = [];
  const levels = ["debug", "info", "warn", "error"];
  const logger = Object.fromEntries(
    levels.map((level) => [level, (fields, msg) => logs.push({ level, msg, ...fields })]),
  );
  const app = configure({ ...(options.adapter ? {} : { url: "memory:" }), logger, ...options });
  cleanUp(() => app.close());
  return Object.assign(app, { logs });
}

export function gate() {
  let open: (value?: unknown) => void;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

export function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "jobwright-app-")));
  cleanUp(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** An application's folder, with these files and with Jobwright's `packages` installed. */
export function project(files, packages = ["core", "sqlite"]) {
  const root = temporaryFolder();
  for (const [name, text] of Object.entries({ "package.json": '{"type":"module"}', ...files })) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  mkdirSync(join(root, "node_modules/@jobwright"), { recursive: true });
  for (const name of packages) symlinkSync(join(CORE, "..", name), join(root, "node_modules/@jobwright", name));
  return root;
}

export function start(command, args, cwd, env = {}) {
  // The test runner's NODE_PATH would show the child packages that its project has not installed.
  const child = spawn(command, args, { cwd, env: { ...process.env, NODE_PATH: "", ...env } });
  cleanUp(() => void child.kill("SIGKILL"));
  const run = {
    child,
    stdout: "",
    stderr: "",
    logs: () =>
      run.stdout
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
    ended: once(child, "close").then(([code]) => ({ ...run, code })),
  };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (run[name] += text));
  return run;
}

export const node = (cwd, ...args) => start(process.execPath, args, cwd);
export const cli = (cwd, ...args) => node(cwd, BIN, ...args);
