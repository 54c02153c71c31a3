import { Command } from "commander";
import { CONFIG_OPTION, examples, lazy } from "./program/shared.ts";

export function dashboardCommand(): Command {
  return new Command("dashboard")
    .description("Serve the web dashboard until SIGTERM or SIGINT.")
    .option(...CONFIG_OPTION)
    .option("--port <n>", "the port to listen on, or 0 for any that is free (default: 4700)")
    .option("--host <address>", "the address; any but loopback needs credentials (default: 127.0.0.1)")
    .option("--read-only", "show everything, and change nothing")
    .addHelpText(
      "after",
      examples(
        "jobwright dashboard",
        'JOBWRIGHT_DASHBOARD_CREDENTIALS="admin:$PASSWORD" jobwright dashboard --host 0.0.0.0 --read-only',
      ),
    )
    .action(lazy(() => import("./serve-dashboard.ts"), "serveDashboard"));
}
