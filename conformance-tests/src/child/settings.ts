import type { Adapter, Duration } from "@jobwright/core/adapter";
import { loadOpener } from "../harness/open-adapter.ts";

/** What a case tells its child processes, through the environment. */
export interface ChildSettings {
  readonly moduleUrl: string;
  readonly namespace: string;
  readonly suitePid: number;
  /** The folder of the case's ledger. */
  readonly ledger: string;
  readonly lease?: Duration;
  readonly shutdownTimeout?: Duration;
  readonly concurrency?: number;
}

export const settings: ChildSettings = JSON.parse(process.env.JOBWRIGHT_CONFORMANCE as string);

// Throws once the suite's process is gone, so that an interrupted run leaves no worker behind.
setInterval(() => process.kill(settings.suitePid, 0), 1000).unref();

export async function openAdapter(): Promise<Adapter> {
  const open = await loadOpener(settings.moduleUrl);
  return open({ namespace: settings.namespace });
}
