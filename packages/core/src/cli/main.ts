import { createRequire } from "node:module";
import { Command, Option } from "commander";
import { escapeControls } from "../app/logger.ts";
import { LONGEST_TIMER } from "../store/deadline.ts";
import { exitAfterLog } from "./exit.ts";
import { explain } from "./explain.ts";
import { migrate } from "./migrate.ts";
import { exitCodeOf, move } from "./move.ts";
import { work } from "./work.ts";

const CONFIG_OPTION = [
  "-c, --config <file>",
  "the file that exports the app (default: jobwright.config.ts, .js or .mjs)",
] as const;

const program = new Command("jobwright")
  .description("Runs and manages Jobwright jobs.")
  .version(createRequire(import.meta.url)("../../package.json").version);

program
  .command("work")
  .description("Run jobs in supervised processes until SIGTERM or SIGINT.")
  .option(...CONFIG_OPTION)
  .option("-q, --queues <names>", "run one pool for these queues, in strict order, in place of the configured pools")
  .option("--concurrency <n>", "how many jobs each process runs at once")
  .option("--processes <n>", "how many processes each pool has")
  .option("--drain", "exit once nothing is due")
  .option("--skip-recurring", "leave the recurring tasks to other processes")
  .addOption(
    new Option("--only-recurring", "enqueue the recurring tasks, and run no jobs").conflicts([
      "skipRecurring",
      "queues",
      "concurrency",
      "processes",
    ]),
  )
  .option("--health-port <port>", "serve /live and /ready over HTTP")
  .option("--health-host <address>", "the address to serve them on (default: all)")
  .option("--log-level <level>", "debug, info, warn or error", "info")
  .addHelpText("after", '\nExamples:\n  jobwright work\n  jobwright work --queues "critical,mail*" --concurrency 20')
  .action(work);

program
  .command("migrate")
  .description("Create or upgrade the backend's storage.")
  .option(...CONFIG_OPTION)
  .option("--print", "print the SQL that sets up an empty database, and change nothing")
  .addOption(new Option("--outbox", "print the SQL for the outbox's database").implies({ print: true }))
  .action(migrate);

program
  .command("move")
  .description("Carry all jobs and their state to another backend. If it is cut short, run it again.")
  .option(...CONFIG_OPTION)
  .addOption(new Option("--to <url>", "the backend to move to").env("JOBWRIGHT_MOVE_TO"))
  .option("--namespace <name>", "the namespace there (default: that of the source)")
  .addOption(new Option("--from <url>", "the backend to move from, in place of the app's").env("JOBWRIGHT_MOVE_FROM"))
  .option("--from-namespace <name>", "the namespace of --from (default: jobwright)")
  .option("--abandon", "give up an unfinished move whose other backend is lost, and let this one's workers go on")
  .option("--json", "print only a summary, as JSON")
  .addHelpText(
    "after",
    `
Examples:
  jobwright move --to postgres://app@db.example.com/jobs
  JOBWRIGHT_MOVE_TO="$REDIS_URL" jobwright move --json

Exit codes: 0 all is moved, 1 failed, 2 workers are live on the source, 130 interrupted`,
  )
  .action(move);

// A closed pipe on the log must not end a worker in the middle of its jobs.
process.stdout.on("error", () => {});

let exitCode = 0;
try {
  await program.parseAsync();
} catch (error) {
  console.error(`jobwright: ${explain(error).split("\n").map(escapeControls).join("\n")}`);
  exitCode = exitCodeOf(error);
}
// Jobs that were handed back may still be running, and the application may hold connections of its own.
exitAfterLog(exitCode, program.args[0] === "work" ? undefined : LONGEST_TIMER);
