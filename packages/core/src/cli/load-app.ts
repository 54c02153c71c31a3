import { createRequire } from "node:module";
import { type App, RUNTIME } from "../app/app.ts";
import { ConfigurationError } from "../errors.ts";
import { findConfig } from "./config-file.ts";

// An import would first scan all of its source for export names, at the start of every process.
const { createJiti }: typeof import("jiti") = createRequire(import.meta.url)("jiti");

/** Imports the config file, TypeScript included, and returns the app that it exports. */
export async function loadApp(configPath: string | undefined): Promise<App> {
  const file = findConfig(configPath?.trim());
  const jiti = createJiti(file, { tsconfigPaths: true, nativeModules: ["@jobwright/core"] });
  const app = await jiti.import<App | undefined>(file, { default: true });
  if (app?.[RUNTIME]) return app;
  throw new ConfigurationError(`${file} does not export an app. End it with: export default configure({ ... });`);
}
