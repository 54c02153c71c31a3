import type { Command } from "commander";

export const CONFIG_OPTION = [
  "-c, --config <file>",
  "the file that exports the app (default: jobwright.config.ts, .js or .mjs)",
] as const;

export const JSON_OPTION = ["--json", "print the result as JSON"] as const;

export const examples = (...lines: string[]) => `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;

/** An action whose module is imported only if it runs. */
export function lazy<Name extends string>(
  load: () => Promise<Record<Name, (...args: never[]) => unknown>>,
  name: Name,
) {
  return async (...args: unknown[]): Promise<void> => void (await (await load())[name](...(args as never[])));
}

/** For a command that needs no job class, and so no config file. */
export function onBackend(command: Command): Command {
  return command
    .option(...JSON_OPTION)
    .option(...CONFIG_OPTION)
    .option("--url <url>", "the backend, in place of a config file (env: JOBWRIGHT_URL)")
    .option("--namespace <name>", "the namespace at that URL (env: JOBWRIGHT_NAMESPACE)");
}

export function withJobFilters(command: Command): Command {
  return command
    .option("-s, --state <state>", "scheduled, ready, running, blocked, dead or finished")
    .option("-q, --queue <name>", "only jobs in this queue")
    .option("-n, --name <jobName>", "only jobs of this class")
    .option("--retrying", "only scheduled jobs that have failed before")
    .option("--like <id>", "only jobs with the state, class and error of this one")
    .option("--batch <id>", "only members of this batch or workflow");
}
