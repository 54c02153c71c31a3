import type { StoredRecord } from "../adapter/contract.ts";
import type { Runtime } from "../app/runtime.ts";
import { parseQueueName } from "../input/names.ts";
import { parseValue } from "../store/draft.ts";

/** Lists the paused queues. Every claim brings it back, so a pause needs no signal and cannot be missed. */
export const PAUSED_KEY = "paused";

const asNames = (value: unknown): string[] => (Array.isArray(value) ? value : []);

export const pausedIn = (record: StoredRecord | undefined) => asNames(parseValue(record?.value));

export class QueuesAdmin {
  readonly #runtime: Runtime;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  /** The queue still accepts jobs, but no worker takes any. Jobs that were taken already go on. */
  async pause(queue: string): Promise<void> {
    await this.#change(queue, (paused, name) => paused.add(name));
  }

  async resume(queue: string): Promise<void> {
    await this.#change(queue, (paused, name) => paused.delete(name));
    this.#runtime.wakeWorkers();
  }

  async paused(): Promise<string[]> {
    const { records } = await this.#runtime.backend.call((adapter) => adapter.read({ keys: [PAUSED_KEY] }));
    return pausedIn(records[0]);
  }

  #change(queue: string, edit: (paused: Set<string>, name: string) => void): Promise<unknown> {
    const name = this.#runtime.config.fullQueueName(parseQueueName(queue, "The queue name"));
    return this.#runtime.channel.submit({
      keys: [PAUSED_KEY],
      size: name.length,
      apply(draft) {
        const paused = new Set(asNames(draft.get(PAUSED_KEY)));
        edit(paused, name);
        draft.set(PAUSED_KEY, paused.size > 0 ? [...paused].sort() : undefined);
      },
    });
  }
}
