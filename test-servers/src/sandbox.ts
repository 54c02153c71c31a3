import { execFileSync, spawn } from "node:child_process";
import { chownSync, closeSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { clearAtExit, temporaryFolder } from "./janitor.ts";
import { endTree } from "./process-tree.ts";
import { findProgram, isRoot } from "./programs.ts";
import { waitUntil } from "./wait.ts";

const idOfNobody = (flag: string) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));

/** A temporary folder, and the files and programs in it. Servers refuse to run as root, so root lends it to nobody. */
export function createSandbox(name: string, programFolders?: string[]) {
  const { folder, remove } = temporaryFolder(name);
  const owner = isRoot ? { uid: idOfNobody("-u"), gid: idOfNobody("-g") } : undefined;
  if (owner) chownSync(folder, owner.uid, owner.gid);
  // The user's own PG*, MYSQL_* and RABBITMQ_* variables are meant for other servers.
  const env: NodeJS.ProcessEnv = { PATH: process.env.PATH, HOME: folder, LC_ALL: "C" };
  const discards: (() => Promise<void>)[] = [];
  const locate = (program: string) => findProgram(program, programFolders) ?? program;

  function write(file: string, text: string) {
    const path = join(folder, file);
    writeFileSync(path, text, { mode: 0o600 });
    if (owner) chownSync(path, owner.uid, owner.gid);
    return path;
  }

  function launch(program: string, args: string[], discard: NodeJS.Signals) {
    const logFile = write(`${discards.length}.log`, "");
    const output = openSync(logFile, "a");
    const child = spawn(locate(program), args, {
      ...owner,
      cwd: folder,
      env,
      detached: true,
      stdio: ["ignore", output, output],
    });
    closeSync(output);
    const { pid } = child;
    if (pid) child.once("exit", clearAtExit({ pid, signal: discard }));
    const exited = new Promise((resolve) => child.once("exit", resolve).once("error", resolve));
    const log = () => readFileSync(logFile, "utf8");
    const isRunning = () => child.exitCode === null && child.signalCode === null;

    async function end(signal: NodeJS.Signals) {
      child.ref();
      if (pid && isRunning()) await endTree(pid, signal);
      await exited;
    }

    /** From then on it no longer keeps this process alive. */
    async function hasLogged(ready: RegExp) {
      await waitUntil(() => ready.test(log()) || !isRunning());
      if (!ready.test(log())) throw new Error(`${name} did not start:\n${log()}`);
      child.unref();
    }

    discards.push(() => end(discard));
    return { exited, log, isRunning, end, hasLogged };
  }

  async function run(program: string, args: string[]) {
    const { exited, log } = launch(program, args, "SIGKILL");
    const outcome = await exited;
    if (outcome !== 0) throw new Error(`${program} failed (${outcome}):\n${log()}`);
    return log();
  }

  const serve = (program: string, args: string[], ready: RegExp) => launch(program, args, "SIGKILL").hasLogged(ready);

  async function destroy() {
    await Promise.all(discards.map((discard) => discard()));
    remove();
  }

  return { folder, env, locate, write, launch, run, serve, destroy };
}

export type Sandbox = ReturnType<typeof createSandbox>;
