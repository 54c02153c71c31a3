import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { folder } from "./folder.ts";

const JOBWRIGHT = fileURLToPath(new URL("bin/jobwright.js", import.meta.resolve("@jobwright/core/package.json")));

/** Runs `jobwright work`, as a deployment would. */
export function startWorkers(configFile = "jobwright.config.js") {
  const config = fileURLToPath(new URL(configFile, import.meta.url));
  const child = spawn(process.execPath, [JOBWRIGHT, "work", "--config", config, "--log-level", "error"], {
    env: { ...process.env, COFFEE_SHOP_FOLDER: folder },
    detached: true,
    stdio: ["ignore", "inherit", "inherit"],
  });
  const exited = once(child, "exit");
  process.prependListener("exit", () => {
    try {
      // The whole group: a worker that outlived its supervisor by a moment could make the folder again.
      process.kill(-(child.pid as number), "SIGKILL");
    } catch {
      // It has exited already, or this system has no process groups.
      child.kill("SIGKILL");
    }
  });
  return {
    isAlive: () => child.exitCode === null && child.signalCode === null,
    async stop(): Promise<void> {
      child.kill("SIGTERM");
      await exited;
    },
  };
}
