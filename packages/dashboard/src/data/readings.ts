/** The least time for which a value is reused. A slow read is reused for longer, to spare the backend. */
const FRESH_MS = 1000;
const REST_FACTOR = 10;
const LONGEST_FRESH_MS = 30_000;
/** For this much longer it is still given at once, while the next is read. */
const STALE_MS = 5000;
/** Keys hold filters, which anyone can vary. */
const MOST_ENTRIES = 100;

interface Entry<T> {
  last?: { value: T; freshUntil: number };
  loading?: Promise<T>;
}

export interface Reading<T> {
  /** Undefined if it is late and has never been read. */
  readonly value: T | undefined;
  /** Whether the wait for an up-to-date value was given up. */
  readonly isLate: boolean;
}

/** Slow reads, shared by every viewer. */
export class Readings {
  readonly #entries = new Map<string, Entry<unknown>>();

  async read<T>(key: string, load: () => Promise<T>, patienceMs?: number): Promise<Reading<T>> {
    const entry = this.#entryOf<T>(key);
    const { last } = entry;
    const overdue = last ? performance.now() - last.freshUntil : Number.POSITIVE_INFINITY;
    if (last && overdue < STALE_MS) {
      // A little later, since a driver that reads synchronously would hold up this very answer.
      if (overdue > 0) entry.loading ??= this.#load(entry, load, 50);
      return { value: last.value, isLate: false };
    }
    entry.loading ??= this.#load(entry, load, 0);
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<Reading<T>>((resolve) => {
      if (patienceMs !== undefined) timer = setTimeout(resolve, patienceMs, { value: last?.value, isLate: true });
    });
    const loaded = entry.loading.then((value) => ({ value, isLate: false }));
    return Promise.race([loaded, late]).finally(() => clearTimeout(timer));
  }

  /** After a write. Reads under way may have missed it, so they are left to fill entries that nobody looks at. */
  invalidate(): void {
    for (const [key, { last }] of this.#entries) {
      this.#entries.set(key, { last: last && { ...last, freshUntil: Number.NEGATIVE_INFINITY } });
    }
  }

  #entryOf<T>(key: string): Entry<T> {
    const entry = this.#entries.get(key) ?? {};
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    if (this.#entries.size > MOST_ENTRIES) this.#entries.delete(this.#entries.keys().next().value as string);
    return entry as Entry<T>;
  }

  #load<T>(entry: Entry<T>, load: () => Promise<T>, delayMs: number): Promise<T> {
    const loading = (async () => {
      if (delayMs > 0) await new Promise((resolve) => setTimeout(resolve, delayMs));
      const startedAt = performance.now();
      const value = await load();
      const now = performance.now();
      const rest = Math.min(LONGEST_FRESH_MS, Math.max(FRESH_MS, (now - startedAt) * REST_FACTOR));
      entry.last = { value, freshUntil: now + rest };
      return value;
    })();
    loading
      .catch(() => {
        // Old numbers must not hide an outage: the next reader waits, and gets the error.
        entry.last = undefined;
      })
      .finally(() => {
        entry.loading = undefined;
      });
    return loading;
  }
}
