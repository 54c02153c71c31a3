import type { Config } from "../app/config.ts";
import { Backend } from "../store/backend.ts";
import type { Tracing } from "./tracing.ts";

/** Closing is the last thing that an app does, and `jobwright work` then exits without waiting for the SDK's timer. */
export class TracedBackend extends Backend {
  readonly #tracing: Tracing | undefined;

  constructor(config: Config) {
    super(config);
    this.#tracing = config.tracing;
  }

  async close(): Promise<void> {
    await Promise.all([super.close(), this.#tracing?.flush()]);
  }
}
