import type { Adapter, Duration } from "@jobwright/core/adapter";
import { loadOpener } from "../harness/open-adapter.ts";
import { skewDate } from "./skew.ts";

/** What a case tells its child processes, through the environment. */
export interface ChildSettings {
  readonly moduleUrl: string;
  readonly namespace: string;
  readonly url?: string;
  readonly suitePid: number;
  /** The folder of the case's ledger. */
  readonly ledger: string;
  readonly lease?: Duration;
  readonly shutdownTimeout?: Duration;
  readonly concurrency?: number;
  /** Makes it declare the task "tick", which runs every second. */
  readonly recurs?: boolean;
  /** How many milliseconds the process's `Date` is ahead. */
  readonly skew?: number;
}

export const settings: ChildSettings = JSON.parse(process.env.JOBWRIGHT_CONFORMANCE as string);

// Throws once the suite's process is gone, so that an interrupted run leaves no worker behind.
setInterval(() => process.kill(settings.suitePid, 0), 1000).unref();

if (settings.skew) skewDate(settings.skew);

export async function openAdapter(): Promise<Adapter> {
  const open = await loadOpener(settings.moduleUrl);
  return open({ namespace: settings.namespace, url: settings.url });
}
