import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect } from "vitest";
import { BIN, jobClass, openApp, project, start } from "../app/support.ts";

export { allowConcurrentTests, BIN, cleanUp, gate, jobClass, openApp, project, start, until } from "../app/support.ts";

/** That of util-linux, which gives a command a terminal. */
export const hasScript = spawnSync("script", ["-qec", "true", "/dev/null"]).status === 0;

export const quoted = (...words) => words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");

export function commandsIn(root, env = {}) {
  const run = (...args) => start(process.execPath, [BIN, ...args], root, env).ended;
  return {
    run,
    async json(...args) {
      const { code, stdout, stderr } = await run(...args, "--json");
      expect(code, stderr).toBe(0);
      return JSON.parse(stdout);
    },
    onTerminal(columns, ...args) {
      const line = `stty cols ${columns}; exec ${quoted(process.execPath, BIN, ...args)}`;
      return start("script", ["-qec", line, "/dev/null"], root, { ...env, NO_COLOR: "1", TERM: "xterm" });
    },
  };
}

/** An app in this process, and commands that reach it by its URL. Its class `Failing` dies with its first argument. */
export async function setUp(options = {}) {
  const root = project({});
  const url = `sqlite:${join(root, "jobs.db")}`;
  const Note = jobClass("note");
  const Failing = jobClass("failing", (message) => {
    throw new Error(message);
  });
  Failing.retryOn(Error, { attempts: 1 });
  const app = openApp({ url, ...options, jobs: [Note, Failing, ...(options.jobs ?? [])] });
  await app.migrate();
  const add = async (type, args = [], settings = {}) =>
    (await app.scope(() => type.set(settings).performLater(...args))).id;
  return { root, url, app, add, Note, Failing, ...commandsIn(root, { JOBWRIGHT_URL: url }) };
}
