import { ConfigurationError } from "../errors.ts";
import { type Duration, parseDuration } from "../input/duration.ts";
import { checkFunction, checkOptions, parseBoolean, parseInteger } from "../input/options.ts";
import { show } from "../input/show.ts";
import { applyOptions, type Settings } from "./enqueue-options.ts";
import type { Job } from "./job.ts";

type ErrorClass = abstract new (...args: never[]) => unknown;
// biome-ignore lint/suspicious/noExplicitAny: anything can be thrown, and a predicate reads what it needs
type ErrorTest = { when(error: any): boolean };

/** An error class, `{ when: (error) => boolean }`, or a list of those. Subclasses and causes match too. */
export type ErrorMatcher = ErrorClass | ErrorTest | readonly (ErrorClass | ErrorTest)[];

export type Matched<M> = M extends readonly (infer One)[]
  ? Matched<One>
  : M extends abstract new (
        ...args: never[]
      ) => infer E
    ? E
    : unknown;

export interface RetryOptions<E = unknown> {
  /** The default is "3s". A function gets the attempt that just failed, from 1, and may return "dead" or "discard". */
  wait?: "polynomiallyLonger" | (Duration & {}) | ((attempt: number, error: E) => Duration);
  /** Counts the first run. The default is 5. */
  attempts?: number | "unlimited";
  /** In place of `attempts`: how long after the first failure to go on retrying. */
  for?: Duration;
  /** Up to this share of the wait is added at random. The default is 0.15. */
  jitter?: number | null;
  queue?: string | null;
  priority?: number | null;
  /** Sends each retried error to the app's `error` event. */
  report?: boolean;
}

export type ErrorHook = (job: Job, error: unknown) => unknown;

interface Rule {
  readonly matches: (error: unknown) => boolean;
  readonly handler: ErrorHook | undefined;
  readonly report: boolean;
}

export interface RetryRule extends Rule {
  readonly kind: "retry";
  /** Names its counter in a way that survives adding and reordering other rules. */
  readonly label: string;
  readonly wait: number | "polynomiallyLonger" | ((attempt: number, error: unknown) => unknown);
  readonly attempts: number;
  readonly period: number;
  readonly jitter: number;
  readonly settings: Settings;
}

export type ErrorRule = RetryRule | (Rule & { readonly kind: "discard" | "rescue" });

export function retryRule(errors: ErrorMatcher, options: RetryOptions<never>, onExhausted?: unknown): RetryRule {
  checkOptions(options, ["wait", "attempts", "for", "jitter", "queue", "priority", "report"], "retryOn()");
  const { wait = "3s", for: period, jitter = 0.15, queue, priority, report = false } = options;
  if (period !== undefined && options.attempts !== undefined) {
    throw new ConfigurationError(`retryOn() takes "attempts" or "for", not both. Remove one.`);
  }
  if (jitter !== null && !(typeof jitter === "number" && jitter >= 0 && jitter <= 1)) {
    throw new ConfigurationError(`retryOn's jitter must be a number from 0 to 1, but got ${show(jitter)}.`);
  }
  return {
    kind: "retry",
    matches: parseMatcher(errors, "retryOn"),
    label: [errors]
      .flat()
      .map((one) => (typeof one === "function" ? one.name : "when"))
      .join(),
    handler: optionalHook(onExhausted, "retryOn's third argument"),
    report: parseBoolean(report, "retryOn's report"),
    wait: parseWait(wait),
    attempts: parseAttempts(options.attempts ?? (period === undefined ? 5 : "unlimited")),
    period: period === undefined ? Number.POSITIVE_INFINITY : parseDuration(period, `retryOn's "for"`),
    jitter: jitter ?? 0,
    settings: applyOptions({}, { queue, priority }),
  };
}

export function discardRule(errors: ErrorMatcher, options: { report?: boolean }, handler: unknown): ErrorRule {
  checkOptions(options, ["report"], "discardOn()");
  return {
    kind: "discard",
    matches: parseMatcher(errors, "discardOn"),
    handler: optionalHook(handler, "discardOn's handler"),
    report: parseBoolean(options.report ?? false, "discardOn's report"),
  };
}

export function rescueRule(errors: ErrorMatcher, handler: unknown): ErrorRule {
  const matches = parseMatcher(errors, "rescueFrom");
  return {
    kind: "rescue",
    matches,
    handler: checkFunction(handler as ErrorHook, "rescueFrom's handler"),
    report: false,
  };
}

export const isWord = (value: unknown, word: string) =>
  typeof value === "string" && value.trim().toLowerCase() === word.toLowerCase();

const optionalHook = (hook: unknown, what: string) =>
  hook === undefined ? undefined : checkFunction(hook as ErrorHook, what);

function parseWait(wait: unknown): RetryRule["wait"] {
  if (typeof wait === "function") return wait as RetryRule["wait"];
  if (isWord(wait, "polynomiallyLonger")) return "polynomiallyLonger";
  return parseDuration(wait, `retryOn's wait, unless it is "polynomiallyLonger" or a function,`);
}

function parseAttempts(attempts: unknown): number {
  if (isWord(attempts, "unlimited")) return Number.POSITIVE_INFINITY;
  return parseInteger(attempts, 1, 1_000_000_000, `retryOn's attempts, unless it is "unlimited",`);
}

function parseMatcher(errors: ErrorMatcher, where: string): Rule["matches"] {
  const list = [errors].flat();
  const isValid = (one: ErrorClass | ErrorTest) =>
    typeof one === "function" ? one.prototype !== undefined : typeof one?.when === "function";
  if (list.length === 0 || !list.every(isValid)) {
    throw new ConfigurationError(
      `${where}() takes an error class, { when: (error) => boolean } or a list of those, but got ${show(errors)}.`,
    );
  }
  return (error) => list.some((one) => (typeof one === "function" ? error instanceof one : one.when(error)));
}
