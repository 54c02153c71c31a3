const KINDS = {
  limit: "a concurrency limit",
  rate: "a rate limit",
  order: "an earlier job with its key",
  circuit: "an open circuit",
  batch: "its batch",
  join: "its parents in a workflow",
  arrivals: "a worker to admit it",
  outbox: "a worker to relay it",
} as const;

/** What a blocked job waits for. */
export interface Blocker {
  readonly kind: keyof typeof KINDS | "unknown";
  /** Completes "It waits for ...". */
  readonly description: string;
  /** The group and key, or the id of the batch or workflow. */
  readonly key: string;
}

export function blockerOf(line: string): Blocker {
  const [kind = "", ...parts] = line.split("/");
  if (!Object.hasOwn(KINDS, kind)) return { kind: "unknown", description: "a line", key: line };
  const key = kind === "join" ? (parts[0] ?? "") : parts.join("/");
  const readable = key.replace(/%([0-9a-f]{4})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
  return { kind: kind as keyof typeof KINDS, description: KINDS[kind as keyof typeof KINDS], key: readable };
}
