import { execFileSync, spawn } from "node:child_process";
import { chownSync, closeSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { clearAtExit, temporaryFolder } from "./janitor.ts";
import { endTree } from "./process-tree.ts";
import { findProgram, isRoot } from "./programs.ts";

const idOfNobody = (flag: string) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));

/** A temporary folder, and the files and programs in it. Servers refuse to run as root, so root lends it to nobody. */
export function createSandbox(name: string, programFolders?: string[]) {
  const { folder, remove } = temporaryFolder(name);
  const owner = isRoot ? { uid: idOfNobody("-u"), gid: idOfNobody("-g") } : undefined;
  if (owner) chownSync(folder, owner.uid, owner.gid);

  function write(file: string, text: string) {
    const path = join(folder, file);
    writeFileSync(path, text, { mode: 0o600 });
    if (owner) chownSync(path, owner.uid, owner.gid);
    return path;
  }

  function launch(program: string, args: string[], discard: NodeJS.Signals) {
    const logFile = write("log", "");
    const output = openSync(logFile, "a");
    const child = spawn(findProgram(program, programFolders) ?? program, args, {
      ...owner,
      cwd: folder,
      // The user's own PG* and MYSQL_* variables are meant for other servers.
      env: { PATH: process.env.PATH, HOME: folder, LC_ALL: "C" },
      detached: true,
      stdio: ["ignore", output, output],
    });
    closeSync(output);
    const { pid } = child;
    if (pid) child.once("exit", clearAtExit({ pid, signal: discard }));
    const exited = new Promise((resolve) => child.once("exit", resolve).once("error", resolve));
    const log = () => readFileSync(logFile, "utf8");
    const isRunning = () => child.exitCode === null && child.signalCode === null;
    return {
      child,
      exited,
      log,
      isRunning,
      async end(signal: NodeJS.Signals) {
        child.ref();
        if (pid && isRunning()) await endTree(pid, signal);
        await exited;
      },
    };
  }

  async function run(program: string, args: string[]) {
    const { exited, log } = launch(program, args, "SIGKILL");
    const outcome = await exited;
    if (outcome !== 0) throw new Error(`${program} failed (${outcome}):\n${log()}`);
  }

  return { folder, remove, write, launch, run };
}

export type Sandbox = ReturnType<typeof createSandbox>;
