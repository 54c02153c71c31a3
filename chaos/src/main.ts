import { randomInt } from "node:crypto";
import { Command, InvalidArgumentError, Option } from "commander";
import { BACKENDS, type BackendName } from "./backends.ts";
import { FULL, QUICK } from "./plan.ts";
import { account, table } from "./report.ts";
import { type Result, runTrial } from "./trial.ts";

const wholeNumber = (low: number, high: number) => (typed: string) => {
  if (/^\s*\d+\s*$/.test(typed) && Number(typed) >= low && Number(typed) <= high) return Number(typed);
  throw new InvalidArgumentError(`Give a whole number from ${low} to ${high}.`);
};

const names = Object.keys(BACKENDS);
const flags = new Command("npm run chaos --")
  .description("Kills workers, servers and connections under load, and judges what became of every job.")
  .addOption(new Option("--backend <names...>", "the backends to try").choices(names).default(names, "all"))
  .option("--seed <n>", "decides the jobs and the faults (default: a random one)", wholeNumber(0, 2 ** 31 - 1))
  .option("--jobs <n>", `how many jobs (default: ${FULL.jobs}, or ${QUICK.jobs} if quick)`, wholeNumber(100, 1_000_000))
  .option("--quick", "a small storm, and no recovery times")
  .option("--json", "print the results as JSON")
  .parse()
  .opts<{ backend: BackendName[]; seed?: number; jobs?: number; quick?: true; json?: true }>();

const { seed = randomInt(1_000_000), quick, json } = flags;
const preset = quick ? QUICK : FULL;
const size = { ...preset, jobs: flags.jobs ?? preset.jobs };
const say = json ? console.error : console.log;

say(
  `Seed ${seed}: ${size.jobs} jobs on ${size.machines} workers. The storm's lease is shortened to ${size.lease / 1000} s.`,
);
if (!quick) say("Recovery is timed afterwards, with default settings.");
const results: Result[] = [];
for (const backend of flags.backend) {
  const result = await runTrial(backend, seed, size, !quick);
  results.push(result);
  say(`\n${account(result)}`);
}
console.log(json ? JSON.stringify({ seed, size, results }, null, 2) : `\n${table(results)}`);
process.exitCode = results.some(({ folder }) => folder) ? 1 : 0;
