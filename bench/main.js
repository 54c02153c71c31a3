import { cpus } from "node:os";
import { Option, program } from "commander";
import { BACKENDS } from "./backends.js";
import { toMarkdown, toRows } from "./report.js";
import { choose, GROUPS, SCENARIOS } from "./scenarios/index.js";
import { runTrial } from "./trial.js";

const choice = (flags, table) => new Option(flags).choices(Object.keys(table)).default(Object.keys(table), "all");
const options = program
  .name("npm run bench --")
  .addOption(choice("--backend <names...>", BACKENDS))
  .addOption(choice("--scenario <names...>", { ...GROUPS, ...SCENARIOS }))
  .option("--no-peers", "measure Jobwright alone")
  .option("--quick", "one short round in place of the median of three")
  .addOption(new Option("--rounds <n>", "how many rounds to take the median of").choices(["1", "3", "5"]))
  .option("--json", "print JSON in place of tables")
  .parse()
  .opts();

const rounds = Number(options.rounds ?? (options.quick ? 1 : 3));
const scale = options.quick ? 0.4 : 1;
const scenarios = choose(options.scenario);
const machine = `Node ${process.version}, ${cpus().length} ${process.arch} cores`;
const output = { machine, backends: {} };

async function measure(backend, server) {
  const contenders = ["jobwright", ...(options.peers ? backend.peers : [])];
  const trials = {};
  // Interleaved, so that a slow minute on the machine hits every contender alike.
  for (let round = 1; round <= rounds; round++) {
    for (const name of scenarios) {
      const scenario = SCENARIOS[name];
      for (const contender of scenario.feature ? ["jobwright"] : contenders) {
        if (backend.onlyIn?.[contender]?.includes(name) === false) continue;
        const jobs = Math.round((backend.fewerJobs?.[contender] ?? backend.jobs) * scale);
        const result = await runTrial(scenario, { contender, storage: await server.fresh(scenario), jobs, scale });
        console.error(`Round ${round} of ${rounds}: ${name}, ${contender}: ${JSON.stringify(result)}`);
        trials[name] ??= {};
        trials[name][contender] = [...(trials[name][contender] ?? []), result];
      }
    }
  }
  const settingsOf = async (contender) => [contender, (await import(`./contenders/${contender}.js`)).settings];
  const settings = Object.fromEntries(await Promise.all(contenders.map(settingsOf)));
  return { rows: toRows(trials), settings: { server: server.settings, ...settings } };
}

for (const name of options.backend) {
  const server = await BACKENDS[name].start();
  try {
    output.backends[name] = await measure(BACKENDS[name], server);
  } finally {
    await server.stop();
  }
}

if (options.json) console.log(JSON.stringify(output, null, 2));
else {
  console.log(machine);
  for (const [name, { rows, settings }] of Object.entries(output.backends)) {
    console.log(`\n${toMarkdown(name, rows)}\n`);
    for (const [contender, text] of Object.entries(settings)) if (text) console.log(`- ${contender}: ${text}`);
  }
}
