import { ConfigurationError } from "../errors.ts";
import { parsePriority, parseQueueName } from "../input/names.ts";
import { checkOptions, parseInteger } from "../input/options.ts";
import { show } from "../input/show.ts";
import { parseSize } from "../input/size.ts";

export interface WorkerOptions {
  /** A list is served in strict order, and an object by its weights. "mail*" and "*" (the default) are wildcards. */
  queues?: string | readonly string[] | Readonly<Record<string, number>>;
  /** How many jobs run at once. The default is 10. */
  concurrency?: number;
  /** Keeps some of those slots for jobs whose priority is `priority` (by default -1) or lower. */
  reserved?: { slots: number; priority?: number };
}

/** A pool of `jobwright work`. Each of its processes is one worker. */
export interface PoolOptions extends WorkerOptions {
  /** The default is 1. */
  processes?: number;
  /** Replaces a process once it has started this many jobs. */
  maxJobs?: number;
  /** Replaces a process once its resident memory is above this, such as "512MB". */
  maxMemory?: string;
}

export interface Pool {
  readonly patterns: readonly string[];
  /** One for each pattern, or none for strict order. */
  readonly weights: readonly number[] | undefined;
  readonly concurrency: number;
  readonly reserved: { readonly slots: number; readonly priority: number } | undefined;
  readonly processes: number;
  readonly maxJobs: number | undefined;
  /** In bytes. */
  readonly maxMemory: number | undefined;
}

export const MOST_SLOTS = 100_000;
const MOST_PATTERNS = 1000;
const MOST_PROCESSES = 256;
const PROCESS_OPTIONS = ["processes", "maxJobs", "maxMemory"] as const;

export function parsePool(
  options: PoolOptions,
  fullQueueName: (name: string) => string,
  others: readonly string[] = [],
): Pool {
  checkOptions(options, ["queues", "concurrency", "reserved", ...PROCESS_OPTIONS, ...others], "A worker");
  const { queues = "*", processes = 1, maxJobs, maxMemory, reserved } = options;
  const concurrency = parseInteger(options.concurrency ?? 10, 1, MOST_SLOTS, "concurrency");
  return {
    ...parseQueues(queues, fullQueueName),
    concurrency,
    reserved: reserved === undefined ? undefined : parseReserved(reserved, concurrency),
    processes: parseInteger(processes, 1, MOST_PROCESSES, "processes"),
    maxJobs: maxJobs === undefined ? undefined : parseInteger(maxJobs, 1, Number.MAX_SAFE_INTEGER, "maxJobs"),
    maxMemory: maxMemory === undefined ? undefined : parseSize(maxMemory, "maxMemory"),
  };
}

/** For a worker in the caller's own process. */
export function refuseProcessOptions({ processes, maxJobs, maxMemory }: Pool, remedy: string): void {
  if (processes === 1 && maxJobs === undefined && maxMemory === undefined) return;
  throw new ConfigurationError(`${PROCESS_OPTIONS.join(", ")} are for workers in processes of their own. ${remedy}`);
}

function parseReserved(reserved: NonNullable<WorkerOptions["reserved"]>, concurrency: number): Pool["reserved"] {
  checkOptions(reserved, ["slots", "priority"], "reserved");
  const slots = parseInteger(reserved.slots, 1, MOST_SLOTS, "reserved.slots");
  if (slots < concurrency) return { slots, priority: parsePriority(reserved.priority ?? -1, "reserved.priority") };
  throw new ConfigurationError(
    `reserved.slots (${slots}) leaves no slot for other jobs. Make it less than concurrency (${concurrency}).`,
  );
}

function parseQueues(queues: NonNullable<WorkerOptions["queues"]>, fullQueueName: (name: string) => string) {
  const list = typeof queues === "string" ? queues.split(",") : queues;
  const typed: unknown[] = Array.isArray(list) ? list : Object.keys(list ?? {});
  if (typed.length === 0 || typed.length > MOST_PATTERNS) {
    throw new ConfigurationError(
      `queues must name 1 to ${MOST_PATTERNS} queues, as ["a", "b"] or { a: 3, b: 1 }, but got ${show(queues)}. Use "*" for all.`,
    );
  }
  const patterns = typed.map((pattern) => parsePattern(pattern, fullQueueName));
  if (Array.isArray(list)) {
    return { patterns: patterns.includes("*") ? ["*"] : [...new Set(patterns)], weights: undefined };
  }
  const weights = Object.entries(list).map(([name, weight]) =>
    parseInteger(weight, 1, 1_000_000, `The weight of the queue ${show(name)}`),
  );
  return { patterns, weights };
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
