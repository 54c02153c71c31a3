import { existsSync } from "node:fs";
import { basename, dirname, isAbsolute, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import callsites from "callsites";

/** The folder of the file that called the function that calls this one, or else the working directory. */
export function callerFolder(): string {
  const name = callsites()[2]?.getFileName() ?? "";
  const file = name.startsWith("file:") ? fileURLToPath(name) : name;
  return isAbsolute(file) && !file.split(sep).includes("node_modules") ? dirname(file) : process.cwd();
}

/** The nearest folder with a package.json, from `start` upwards, or else `start`. */
export function projectRoot(start: string): string {
  for (let folder = start; folder !== dirname(folder); folder = dirname(folder)) {
    // Build output such as .next has a package.json of its own.
    if (!basename(folder).startsWith(".") && existsSync(join(folder, "package.json"))) return folder;
  }
  return start;
}
