import { existsSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { type App, RUNTIME } from "../app/app.ts";
import { ConfigurationError } from "../errors.ts";
import { projectRoot } from "../input/project.ts";

// An import would first scan all of its source for export names, at the start of every process.
const { createJiti }: typeof import("jiti") = createRequire(import.meta.url)("jiti");

const CONFIG_FILES = ["ts", "mts", "js", "mjs"].map((extension) => `jobwright.config.${extension}`);

/** Imports the config file, TypeScript included, and returns the app that it exports. */
export async function loadApp(configPath: string | undefined): Promise<App> {
  const file = findConfig(configPath?.trim());
  const jiti = createJiti(file, { tsconfigPaths: true, nativeModules: ["@jobwright/core"] });
  const app = await jiti.import<App | undefined>(file, { default: true });
  if (app?.[RUNTIME]) return app;
  throw new ConfigurationError(`${file} does not export an app. End it with: export default configure({ ... });`);
}

function findConfig(configPath: string | undefined): string {
  if (configPath !== undefined) {
    const file = resolve(configPath);
    if (!existsSync(file))
      throw new ConfigurationError(`There is no config file at ${file}. Check the path after --config.`);
    if (statSync(file).isDirectory())
      throw new ConfigurationError(`${file} is a folder. Name the file after --config.`);
    return file;
  }
  const folders = [process.cwd(), projectRoot(process.cwd())];
  const found = folders.flatMap((folder) => CONFIG_FILES.map((name) => join(folder, name))).find(existsSync);
  if (found) return found;
  throw new ConfigurationError(
    `There is no jobwright.config.ts (or .js, .mjs) in ${[...new Set(folders)].join(" or ")}. Create one, or pass --config FILE.`,
  );
}
