import { RUNTIME } from "../app/app.ts";
import { ConfigurationError } from "../errors.ts";
import { loadApp } from "./load-app.ts";

export async function migrate(flags: { readonly config?: string; readonly print?: boolean }): Promise<void> {
  const app = await loadApp(flags.config);
  const { adapter } = app[RUNTIME].config;
  if (!flags.print) {
    await app.migrate();
    console.log("The storage is up to date.");
  } else if (adapter.migrationSql) process.stdout.write(adapter.migrationSql());
  else throw new ConfigurationError("This backend has no SQL to print. Run the command without --print.");
  await app.close();
}
