import type { Adapter, Duration } from "@jobwright/core/adapter";
import { loadOpener } from "../harness/open-adapter.ts";

/** What a case tells its child processes, through the environment. */
export interface ChildSettings {
  readonly moduleUrl: string;
  readonly namespace: string;
  /** The folder of the case's ledger. */
  readonly ledger: string;
  readonly lease?: Duration;
  readonly shutdownTimeout?: Duration;
  readonly concurrency?: number;
}

export const settings: ChildSettings = JSON.parse(process.env.JOBWRIGHT_CONFORMANCE as string);

export async function openAdapter(): Promise<Adapter> {
  const open = await loadOpener(settings.moduleUrl);
  return open({ namespace: settings.namespace });
}
