import { MemoryStore, memory } from "@jobwright/core/adapter";

const stores = new Map();

export default function openMemory({ namespace }) {
  if (!stores.has(namespace)) stores.set(namespace, new MemoryStore());
  return memory({ store: stores.get(namespace) });
}
