import { RUNTIME } from "../app/app.ts";
import { ConfigurationError } from "../errors.ts";
import { loadApp } from "./load-app.ts";

export async function migrate(flags: {
  readonly config?: string;
  readonly print?: boolean;
  readonly outbox?: boolean;
}): Promise<void> {
  const app = await loadApp(flags.config);
  const { config } = app[RUNTIME];
  const adapter = flags.outbox ? config.outbox?.adapter : config.adapter;
  if (!adapter) throw new ConfigurationError("The app has no outbox. Run the command without --outbox.");
  if (!flags.print) {
    await app.migrate();
    console.log("The storage is up to date.");
  } else if (adapter.migrationSql) process.stdout.write(adapter.migrationSql());
  else throw new ConfigurationError("This backend has no SQL to print. Run the command without --print.");
  await app.close();
}
