import type { Adapter } from "../adapter/contract.ts";
import { checkOptions } from "../input/options.ts";
import { MemoryStore } from "./store.ts";

export interface MemoryOptions {
  /** Lets several adapters in one process share their jobs. Each has its own by default. */
  readonly store?: MemoryStore;
  /** The backend's clock. */
  readonly now?: () => number;
}

/** Keeps jobs in this process, and loses them when it ends. For tests and trials. */
export function memory(options: MemoryOptions = {}): Adapter {
  checkOptions(options, ["store", "now"], "memory()");
  const { store = new MemoryStore(), now = () => Date.now() } = options;
  return {
    capabilities: { multiProcess: false, replays: false },
    migrate: async () => {},
    exchange: async (exchange) => store.exchange(exchange, now()),
    read: async (request) => store.read(request, now()),
    scan: async (request) => store.scan(request, now()),
    find: async (query) => store.find(query),
    count: async () => store.count(now()),
    watch(wake) {
      store.watchers.add(wake);
      return () => void store.watchers.delete(wake);
    },
    inNamespace: () => memory({ now }),
    close: async () => {},
  };
}
