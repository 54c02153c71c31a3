import { randomBytes } from "node:crypto";
import type { Adapter } from "@jobwright/core/adapter";
import { Client } from "./client.ts";
import type { OpenAdapter } from "./open-adapter.ts";
import type { ConformanceOptions } from "./options.ts";

/** One case's namespace, and all that it opened. */
export class Rig {
  readonly namespace = `t${randomBytes(8).toString("hex")}`;
  readonly options: ConformanceOptions;
  /** Where the adapters and processes that are opened from now on connect. */
  url: string | undefined;
  /** What workers and child processes complained of, shown if the case fails. */
  readonly remarks: string[] = [];
  readonly #open: OpenAdapter;
  readonly #cleanUps: (() => unknown)[] = [];

  constructor(options: ConformanceOptions, open: OpenAdapter) {
    this.options = options;
    this.url = options.url;
    this.#open = open;
  }

  /** A new adapter that nothing has been asked of. */
  async open(namespace = this.namespace): Promise<Adapter> {
    const adapter = await this.#open({ namespace, url: this.url });
    this.defer(() => adapter.close());
    return adapter;
  }

  /** A new adapter, migrated. */
  async connect(namespace = this.namespace): Promise<Client> {
    const adapter = await this.open(namespace);
    await adapter.migrate({ apply: true });
    // An adapter that has only ever added jobs may hand them on, for others to see a moment later.
    await adapter.read({});
    return new Client(adapter);
  }

  defer(cleanUp: () => unknown): void {
    this.#cleanUps.push(cleanUp);
  }

  /** Runs every clean-up, the latest first, even if some throw. */
  async dispose(): Promise<void> {
    const errors: unknown[] = [];
    for (let cleanUp = this.#cleanUps.pop(); cleanUp; cleanUp = this.#cleanUps.pop()) {
      try {
        await cleanUp();
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw errors[0];
  }
}
