import { BOUNDS, MemoryStore, memory, RefusedError } from "@jobwright/core/adapter";

const backends = new Map();

/** The memory adapter with what a networked one adds: it remembers each sender's last exchange, and replays it. */
export default function openReplaying({ namespace }) {
  if (!backends.has(namespace)) backends.set(namespace, { store: new MemoryStore(), senders: new Map() });
  const { store, senders } = backends.get(namespace);

  async function exchange(request) {
    const now = Date.now();
    const last = senders.get(request.sender);
    if (request.number < last?.number) throw new RefusedError("A later exchange of this sender has been applied.");
    if (request.number !== last?.number) {
      const outcome = store.exchange(request, now);
      senders.set(request.sender, { number: request.number, conflicts: outcome.conflicts });
      return outcome;
    }
    const running = store.find({ state: "running", limit: BOUNDS.batch }).jobs;
    const claimed = running.filter(({ stamp }) => stamp === request.claim?.stamp);
    const { records } = store.read({ keys: request.observe }, now);
    return { now, conflicts: last.conflicts, claimed, records, nextAt: now };
  }

  // No watch, so that the suite also runs on polling alone.
  return { ...memory({ store }), capabilities: { multiProcess: false, replays: true }, exchange, watch: undefined };
}
