const REMEMBERED_MS = 86_400_000;
/** An application can make up a queue for each customer. */
const MOST_REMEMBERED = 200;

/** A backend knows a queue only while it holds a job, so a fast one would come and go. */
export class KnownQueues {
  /** When each was last seen, the longest ago first. */
  readonly #seenAt = new Map<string, number>();

  /** These, and those that were seen lately. */
  including(names: readonly string[]): Set<string> {
    const now = performance.now();
    for (const name of names) {
      this.#seenAt.delete(name);
      this.#seenAt.set(name, now);
    }
    for (const [name, at] of this.#seenAt) {
      if (this.#seenAt.size <= MOST_REMEMBERED && now - at < REMEMBERED_MS) break;
      this.#seenAt.delete(name);
    }
    return new Set([...names, ...this.#seenAt.keys()]);
  }
}
