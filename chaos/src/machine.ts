import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Options } from "@jobwright/core";
import type { Write } from "./ledger/writer.ts";
import type { Link } from "./link.ts";
import { waitFor } from "./wait.ts";

const CLI = join(dirname(createRequire(import.meta.url).resolve("@jobwright/core/package.json")), "bin/jobwright.js");
const CONFIG = fileURLToPath(new URL("worker-config.js", import.meta.url));

export type WorkerOptions = Pick<Options, "namespace" | "lease" | "shutdownTimeout" | "workers">;

export interface WorkerSettings {
  readonly folder: string;
  readonly machine: string;
  readonly boot: string;
  readonly options: WorkerOptions & { url: string };
}

/** One start of `jobwright work`. */
export interface Boot {
  readonly name: string;
  readonly supervisor: ChildProcess;
  readonly exited: Promise<unknown>;
  /** Set once it has been told to stop, or killed. */
  isDoomed?: boolean;
}

/** Says whether the process, or with a negative id the group, was still there. */
export function sigkill(pid: number): boolean {
  try {
    return process.kill(pid, "SIGKILL");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ESRCH") return false;
    throw error;
  }
}

const childrenOf = ({ pid }: ChildProcess) =>
  new Promise<number[]>((resolve, reject) =>
    execFile("pgrep", ["-P", String(pid)], (error, pids) =>
      // 1 means none.
      error && error.code !== 1 ? reject(error) : resolve(pids.split("\n").filter(Boolean).map(Number)),
    ),
  );

/** Keeps `jobwright work` running in a process group of its own, as a service manager would. */
export class Machine {
  readonly link: Link;
  readonly #folder: string;
  readonly #write: Write;
  readonly #options: WorkerOptions;
  #boots = 0;
  #boot: Boot;
  #isOff = false;

  constructor(link: Link, folder: string, write: Write, options: WorkerOptions) {
    this.link = link;
    this.#folder = folder;
    this.#write = write;
    this.#options = options;
    this.#boot = this.#start();
  }

  /** Its children, unless the supervisor is on its way out. */
  async processes(): Promise<{ boot: Boot; children: number[] }> {
    const boot = this.#boot;
    const children = await childrenOf(boot.supervisor);
    return { boot, children: boot.isDoomed ? [] : children };
  }

  /** No supervisor takes the place of the present one. */
  retire(): void {
    this.#isOff = true;
  }

  /** Kills the supervisor and its children in one stroke. */
  async kill(boot = this.#boot): Promise<void> {
    boot.isDoomed = true;
    const { pid, exitCode, signalCode } = boot.supervisor;
    if (exitCode === null && signalCode === null) sigkill(-(pid as number));
    await boot.exited;
  }

  async terminate(boot: Boot): Promise<void> {
    boot.isDoomed = true;
    boot.supervisor.kill("SIGTERM");
    let hasExited = false;
    void boot.exited.then(() => (hasExited = true));
    await waitFor(`${boot.name} to obey SIGTERM`, () => hasExited);
  }

  async destroy(): Promise<void> {
    this.retire();
    await this.kill();
    await this.link.proxy?.close();
  }

  #start(): Boot {
    const { name: machine, url } = this.link;
    const name = `${machine}.${++this.#boots}`;
    const settings: WorkerSettings = { folder: this.#folder, machine, boot: name, options: { ...this.#options, url } };
    const output = openSync(join(this.#folder, `${machine}.log`), "a");
    const supervisor = spawn(process.execPath, [CLI, "work", "--config", CONFIG, "--log-level", "warn"], {
      detached: true,
      env: { ...process.env, CHAOS_WORKER: JSON.stringify(settings) },
      stdio: ["pipe", output, output],
    });
    closeSync(output);
    const exited = once(supervisor, "exit").then(([code, signal]) => {
      this.#write({ type: "exited", machine, boot: name, how: String(signal ?? code) });
      if (!this.#isOff) this.#boot = this.#start();
    });
    return { name, supervisor, exited };
  }
}
