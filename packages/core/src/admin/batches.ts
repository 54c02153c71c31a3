import type { Runtime } from "../app/runtime.ts";
import { BatchHandle, type BatchStatus, statusOf } from "../compose/handle.ts";
import { ConfigurationError } from "../errors.ts";
import { BATCH_PREFIX, type Batch, keyOfBatch, keyOfProducer } from "../features/batch/tally.ts";
import { checkOptions, parseInteger } from "../input/options.ts";
import { parseValue } from "../store/draft.ts";
import { wellFormed } from "./jobs.ts";

/** Batches and workflows alike. */
export class BatchesAdmin {
  readonly #runtime: Runtime;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  async get(typed: string): Promise<BatchHandle | undefined> {
    const [id] = wellFormed(typed);
    if (id === undefined) return undefined;
    const { records } = await this.#runtime.backend.call((adapter) => adapter.read({ keys: [keyOfBatch(id)] }));
    const batch = parseValue<Batch>(records[0]?.value);
    return batch && new BatchHandle(this.#runtime, [id, ...batch.parents]);
  }

  /** Oldest first. */
  async list(
    options: { cursor?: string | null; limit?: number } = {},
  ): Promise<{ batches: BatchStatus[]; cursor: string | null }> {
    checkOptions(options, ["cursor", "limit"], "batches.list()");
    const { backend } = this.#runtime;
    const limit = parseInteger(options.limit ?? 50, 1, 1000, "limit");
    const [after] = options.cursor == null ? [] : wellFormed(options.cursor).map(keyOfBatch);
    if (options.cursor != null && !after)
      throw new ConfigurationError("This cursor did not come from batches.list(). Start again without it.");
    const { records } = await backend.call((adapter) => adapter.scan({ prefix: BATCH_PREFIX, after, limit }));
    const found = records.map(({ key, value }) => ({
      id: key.slice(BATCH_PREFIX.length),
      batch: parseValue<Batch>(value),
    }));
    const keys = found.flatMap(({ id, batch }) => (batch?.isOpen ? keyOfProducer(id) : []));
    const producers = await backend.call((adapter) => adapter.read({ keys }));
    return {
      batches: found.flatMap(({ id, batch }) => (batch ? statusOf(id, batch, producers) : [])),
      cursor: records.length === limit ? (found.at(-1)?.id ?? null) : null,
    };
  }
}
