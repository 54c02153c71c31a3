import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import type { ChildSettings } from "../child/settings.ts";
import type { Rig } from "./rig.ts";
import { until } from "./until.ts";

export interface Child {
  readonly pid: number;
  signal(signal: NodeJS.Signals): void;
  /** Waits for the process to end, and fails unless it exits 0. */
  succeeds(when: string): Promise<void>;
  /** Sends SIGKILL and waits for the process to end. */
  kill(): Promise<void>;
  /** Like `until`, but fails at once if the process ends first. */
  until<T>(what: string, probe: () => T | Promise<T>): Promise<NonNullable<T>>;
}

/** The path of a compiled script in ../child. */
export const childScript = (name: string) => fileURLToPath(new URL(`../child/${name}.js`, import.meta.url));

/** Runs Node on the rig's namespace. The process is killed when the case ends. */
export function startNode(rig: Rig, args: readonly string[], settings: Partial<ChildSettings> = {}): Child {
  const { options, namespace, url } = rig;
  const all = { moduleUrl: options.adapter.href, namespace, url, suitePid: process.pid, ...settings };
  // These processes live too briefly for the optimizing compiler to earn its time back.
  const child = spawn(process.execPath, ["--no-opt", ...args], {
    env: { ...process.env, JOBWRIGHT_CONFORMANCE: JSON.stringify(all) },
    stdio: ["ignore", "pipe", "pipe"],
  });
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => rig.remarks.push(`${text}`.trim()));
  let ending: string | undefined;
  const ended = once(child, "close").then(([code, signal]) => {
    ending = signal ?? `exit code ${code}`;
  });
  const failure = (what: string) => new Error(`${what}, but it ended with ${ending}.`);
  async function kill() {
    child.kill("SIGKILL");
    await ended;
  }
  rig.defer(kill);
  return {
    pid: child.pid as number,
    signal: (signal) => void child.kill(signal),
    kill,
    async succeeds(when) {
      await until(`the child process exits ${when}`, () => ending);
      if (child.exitCode !== 0) throw failure(`The child process must exit 0 ${when}`);
    },
    until: (what, probe) =>
      until(what, async () => {
        const hadEnded = ending !== undefined;
        const result = await probe();
        if (!result && hadEnded) throw failure(`The child process must live until ${what}`);
        return result;
      }),
  };
}
