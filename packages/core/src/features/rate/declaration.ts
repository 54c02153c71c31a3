import type { Run } from "../../define/run.ts";
import { ConfigurationError, InvalidArgumentsError } from "../../errors.ts";
import { type Duration, parsePeriod } from "../../input/duration.ts";
import { checkOptions, parseChoice, parseInteger } from "../../input/options.ts";
import { show } from "../../input/show.ts";
import type { Rate } from "../../store/notes.ts";
import { type KeyOption, type KeyRule, parseGroup, parseKey, recordKey, scopesOf } from "../key.ts";

export const RATE_PREFIX = "rate/";
const MOST_POINTS = 1e12;
const KINDS = ["window", "bucket", "leaky", "points"] as const;

export interface RateOptions<A extends readonly unknown[]> {
  /** Jobs with the same key share the limit. Without one, all jobs of the class do. */
  key?: KeyOption<A>;
  /** How many jobs, or points, in each period. */
  to: number;
  per: Duration;
  /** The default is "window", which slides. */
  kind?: Rate["kind"];
  /** How much of `to` a job uses. The default is 1. */
  cost?: number | ((...args: A) => number);
  /** Classes in one group share their limits. The default is the job's name. */
  group?: string;
}

export interface RateRule extends Pick<Rate, "kind" | "to" | "per"> {
  readonly key: KeyRule;
  readonly group: string | undefined;
  readonly cost: number | ((...args: readonly unknown[]) => unknown);
}

const isPoints = (value: unknown, most: number): value is number =>
  typeof value === "number" && value >= 0 && value <= most;

export function parsePoints(value: unknown, what: string, most = MOST_POINTS): number {
  if (isPoints(value, most)) return value;
  throw new ConfigurationError(`${what} must be a number from 0 to ${most}, but got ${show(value)}.`);
}

export function parseRateRule(options: RateOptions<never>): RateRule {
  checkOptions(options, ["key", "to", "per", "kind", "cost", "group"], "limitsRate()");
  const { cost = 1, kind = "window" } = options;
  const to = parseInteger(options.to, 1, MOST_POINTS, `limitsRate's "to"`);
  return {
    key: parseKey(options.key, "limitsRate"),
    group: parseGroup(options.group, "limitsRate"),
    kind: parseChoice(kind, KINDS, "limitsRate's kind"),
    to,
    per: parsePeriod(options.per, `limitsRate's "per"`),
    cost: typeof cost === "function" ? (cost as RateRule["cost"]) : parsePoints(cost, "limitsRate's cost", to),
  };
}

export function ratesFor(run: Run): Rate[] {
  const { rates: rules, jobName, scope } = run.definition;
  const scopes = scopesOf(rules, scope);
  const rates = new Map<string, Rate>();
  for (const [index, { key, kind, to, per, cost: declared }] of rules.entries()) {
    const cost = typeof declared === "function" ? declared(...run.parsed) : declared;
    if (!isPoints(cost, to)) {
      throw new InvalidArgumentsError(
        `The limitsRate cost of this ${jobName} job is ${run.isEncrypted ? "out of range" : show(cost)}, so it could never start. Return a number from 0 to ${to}.`,
      );
    }
    // With the period and the kind, so that one group can limit a second and an hour, or requests and points.
    const line = recordKey(RATE_PREFIX, [scopes[index] as string, kind, per, ...key(run)]);
    const twin = rates.get(line);
    if (twin && twin.cost !== cost) {
      throw new ConfigurationError(
        `${jobName} has two rate limits with one group, kind, period and key, but different costs. Give one of them another group.`,
      );
    }
    if (!twin || to < twin.to) rates.set(line, { line, kind, to, per, cost });
  }
  return [...rates.values()];
}
