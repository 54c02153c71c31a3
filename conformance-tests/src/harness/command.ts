import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { ChildSettings } from "../child/settings.ts";
import { type Child, childScript } from "./processes.ts";
import type { Stage } from "./stage.ts";

/** `jobwright work` in a child process, once it has started the given tasks. */
export async function cliRunning(
  stage: Stage,
  tasks: readonly string[],
  { concurrency = 3, ...settings }: Partial<ChildSettings> = {},
): Promise<Child> {
  const require = createRequire(import.meta.url);
  const manifest = require.resolve("@jobwright/core/package.json");
  const bin = join(dirname(manifest), require(manifest).bin.jobwright);
  const flags = ["--config", childScript("config"), "--concurrency", `${concurrency}`, "--log-level", "warn"];
  const child = stage.spawn([bin, "work", ...flags], settings);
  await child.until(`it starts ${tasks}`, () => tasks.every((id) => stage.ledger.runs(id).length > 0));
  return child;
}

/** An embedded worker in a child process, once it has started the given task. */
export async function childRunning(stage: Stage, id: string, settings: Partial<ChildSettings> = {}): Promise<Child> {
  const child = stage.spawn([childScript("worker")], { concurrency: 5, ...settings });
  await child.until(`it starts the task "${id}"`, () => stage.ledger.runs(id).length > 0);
  return child;
}
