import { ConfigurationError } from "../errors.ts";
import { parseQueueName } from "../input/names.ts";
import { checkOptions, parseInteger } from "../input/options.ts";
import { show } from "../input/show.ts";

export interface WorkerOptions {
  /** A list is served in strict order, and an object by its weights. "mail*" and "*" (the default) are wildcards. */
  queues?: string | readonly string[] | Readonly<Record<string, number>>;
  /** How many jobs run at once. The default is 10. */
  concurrency?: number;
}

export interface Pool {
  readonly patterns: readonly string[];
  /** One for each pattern, or none for strict order. */
  readonly weights: readonly number[] | undefined;
  readonly concurrency: number;
}

const MOST_PATTERNS = 1000;

export function parsePool(options: WorkerOptions, fullQueueName: (name: string) => string): Pool {
  checkOptions(options, ["queues", "concurrency"], "A worker");
  const { queues = "*" } = options;
  const concurrency = parseInteger(options.concurrency ?? 10, 1, 100_000, "concurrency");
  const list = typeof queues === "string" ? queues.split(",") : queues;
  const typed: unknown[] = Array.isArray(list) ? list : Object.keys(list ?? {});
  if (typed.length === 0 || typed.length > MOST_PATTERNS) {
    throw new ConfigurationError(
      `queues must name 1 to ${MOST_PATTERNS} queues, as ["a", "b"] or { a: 3, b: 1 }, but got ${show(queues)}. Use "*" for all.`,
    );
  }
  const patterns = typed.map((pattern) => parsePattern(pattern, fullQueueName));
  if (Array.isArray(list)) {
    return { patterns: patterns.includes("*") ? ["*"] : [...new Set(patterns)], weights: undefined, concurrency };
  }
  const weights = Object.entries(list).map(([name, weight]) =>
    parseInteger(weight, 1, 1_000_000, `The weight of the queue ${show(name)}`),
  );
  return { patterns, weights, concurrency };
}

function parsePattern(typed: unknown, fullQueueName: (name: string) => string): string {
  const pattern = typeof typed === "string" ? typed.trim() : typed;
  if (pattern === "*") return pattern;
  if (typeof pattern !== "string" || !pattern.includes("*")) {
    return fullQueueName(parseQueueName(pattern, "The queue name"));
  }
  if (pattern.indexOf("*") < pattern.length - 1) {
    throw new ConfigurationError(`In ${show(pattern)}, "*" may only come last, as in "mail*".`);
  }
  return `${fullQueueName(parseQueueName(pattern.slice(0, -1), "The queue name"))}*`;
}
