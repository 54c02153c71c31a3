import type { Run } from "../../define/run.ts";
import { type Duration, parseDuration } from "../../input/duration.ts";
import { checkOptions, parseChoice, parseInteger } from "../../input/options.ts";
import type { Limit } from "../../store/notes.ts";
import { type KeyOption, type KeyRule, parseGroup, parseKey, recordKey, scopesOf } from "../key.ts";

export const LIMIT_PREFIX = "limit/";
/** A limit's record names its holders, so this bounds its size. */
const HIGHEST_LIMIT = 10_000;

export interface ConcurrencyOptions<A extends readonly unknown[]> {
  /** Jobs with the same key share the limit. Without one, all jobs of the class do. */
  key?: KeyOption<A>;
  /** How many may run at once. The default is 1. */
  to?: number;
  /** Classes in one group share their limits. The default is the job's name. */
  group?: string;
  /** How long a job that has not started may hold a slot. The default is "3m". */
  duration?: Duration;
  /** What happens to a new job when the limit is full. The default is "block". */
  onConflict?: "block" | "discard";
}

export interface LimitRule {
  readonly key: KeyRule;
  readonly to: number;
  readonly group: string | undefined;
  readonly duration: number;
  readonly discards: boolean;
}

export function parseLimitRule(options: ConcurrencyOptions<never>): LimitRule {
  checkOptions(options, ["key", "to", "group", "duration", "onConflict"], "limitsConcurrency()");
  const { key, to = 1, group, duration = "3m", onConflict = "block" } = options;
  return {
    key: parseKey(key, "limitsConcurrency"),
    to: parseInteger(to, 1, HIGHEST_LIMIT, `limitsConcurrency's "to"`),
    group: parseGroup(group, "limitsConcurrency"),
    duration: parseDuration(duration, "limitsConcurrency's duration"),
    discards: parseChoice(onConflict, ["block", "discard"], "limitsConcurrency's onConflict") === "discard",
  };
}

/** A job's limits, in the one order in which every job takes them, so that no two jobs wait for each other. */
export function limitsFor(run: Run): Limit[] {
  const { limits: rules, scope } = run.definition;
  const limits = new Map<string, Limit>();
  const scopes = scopesOf(rules, scope);
  for (const [index, { key, to, duration, discards }] of rules.entries()) {
    const line = recordKey(LIMIT_PREFIX, [scopes[index] as string, ...key(run)]);
    if (to >= (limits.get(line)?.to ?? Number.POSITIVE_INFINITY)) continue;
    limits.set(line, discards ? { line, to, duration, discard: true } : { line, to, duration });
  }
  // Discarding limits are taken at enqueue, so they come first.
  return [...limits.values()].sort((a, b) => Number(!a.discard) - Number(!b.discard) || (a.line < b.line ? -1 : 1));
}
