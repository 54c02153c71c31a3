// Migrates and adds one job. It never closes its adapter: the process must end by itself.
import { Client, job } from "../harness/client.ts";
import { openAdapter } from "./settings.ts";

const adapter = await openAdapter();
await adapter.migrate({ apply: true });
await adapter.read({});
const stopWatching = adapter.watch?.(() => {});
await new Client(adapter).add(job(`from-${process.pid}`));
stopWatching?.();
