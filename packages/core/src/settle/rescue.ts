import { infoOf } from "../app/events.ts";
import { causesOf } from "../app/trace.ts";
import type { ErrorRule, RetryRule } from "../define/error-rules.ts";
import type { Job } from "../define/job.ts";
import type { Rerun, Run } from "../define/run.ts";
import type { Notes } from "../store/notes.ts";
import { DEFAULT_RETRIES, defaultWait, waitFor } from "./backoff.ts";
import { fitToReport } from "./conceal.ts";
import type { Verdict } from "./verdict.ts";

interface Failure {
  readonly run: Run;
  readonly job: Job;
  readonly error: unknown;
  readonly retries: Notes["retries"];
  /** Whether an error that no rule matches gets the default retries, or is given up at once. */
  readonly retriesUnmatched: boolean;
  /** Set if the run got further with its steps. Unless the error is one to discard on, this resumes the job. */
  readonly resume?: Rerun;
}

const DEFAULT_COUNTER = "";

/** Decides what an error means for its job, calling the class's handlers and hooks on the way. Never throws. */
export async function rescue(failure: Failure): Promise<Verdict> {
  const { run, job, error } = failure;
  run.rerun = undefined;
  let verdict: Verdict;
  try {
    verdict = await applyRules(failure);
  } catch (thrown) {
    const { rerun } = run as Run;
    verdict = rerun?.isSnooze
      ? { outcome: "retried", rerun, failure: { error }, isHandled: true }
      : { outcome: "dead", failure: { error: withCause(thrown, error) } };
  }
  if (verdict.outcome === "dead" || verdict.outcome === "discarded") await runDiscardHooks(run, job, verdict);
  return verdict;
}

/** Ends a job without asking its rules. */
export async function giveUp(
  run: Run,
  job: Job,
  error: unknown,
  outcome: "dead" | "discarded" = "dead",
): Promise<Verdict> {
  const verdict: Verdict = { outcome, failure: { error } };
  await runDiscardHooks(run, job, verdict);
  return verdict;
}

async function applyRules(failure: Failure): Promise<Verdict> {
  const { run, job, error } = failure;
  for (const cause of causesOf(error)) {
    const rule = run.definition.errorRules.findLast(({ matches }) => isMatch(run, matches, cause));
    if (!rule) continue;
    if (failure.resume && rule.kind !== "discard") break;
    if (rule.kind === "retry") return applyRetryRule(failure, rule, cause);
    if (rule.report) report(run, cause, "Job discarded");
    await rule.handler?.(job, cause);
    const outcome = run.rerun ? "retried" : rule.kind === "discard" ? "discarded" : "succeeded";
    return { outcome, rerun: run.rerun, failure: { error }, isHandled: true };
  }
  if (failure.resume) return { outcome: "retried", rerun: failure.resume, failure: { error } };
  const { attempt, retries } = count(failure, DEFAULT_COUNTER);
  if (!failure.retriesUnmatched || attempt > DEFAULT_RETRIES) return { outcome: "dead", failure: { error } };
  return { outcome: "retried", rerun: { settings: { wait: defaultWait(attempt) } }, retries, failure: { error } };
}

async function applyRetryRule(failure: Failure, rule: RetryRule, cause: unknown): Promise<Verdict> {
  const { run, job, error } = failure;
  const { attempt, elapsed, retries } = count(failure, counterOf(rule, run.definition.errorRules));
  const wait =
    attempt >= rule.attempts || elapsed >= rule.period
      ? "dead"
      : await waitFor(rule, attempt, cause).catch((thrown) => {
          report(run, thrown, "A wait function failed, so the default wait is used");
          return defaultWait(attempt);
        });
  if (wait === "discard") return { outcome: "discarded", failure: { error }, isHandled: true };
  if (wait === "dead") {
    await rule.handler?.(job, cause);
    if (run.rerun) return { outcome: "retried", rerun: run.rerun, retries, failure: { error }, isHandled: true };
    return { outcome: "dead", retries, failure: { error }, isHandled: rule.handler !== undefined };
  }
  if (rule.report) report(run, cause, "Job failed and will be retried");
  const rerun = { settings: { ...rule.settings, wait } };
  return { outcome: "retried", rerun, retries, failure: { error }, isHandled: true };
}

/** A test such as `(error) => error.response.status === 429` throws on other errors. They simply do not match. */
function isMatch(run: Run, matches: ErrorRule["matches"], cause: unknown): boolean {
  try {
    return matches(cause);
  } catch (thrown) {
    report(run, thrown, "An error rule's test threw, so it does not match");
    return false;
  }
}

function counterOf(rule: RetryRule, rules: readonly ErrorRule[]): string {
  const namesakes = rules.filter((other) => other.kind === "retry" && other.label === rule.label);
  return `${rule.label}#${namesakes.indexOf(rule)}`;
}

function count({ run, retries = {} }: Failure, counter: string) {
  const now = run.runtime?.backend.now() ?? Date.now();
  const [earlier, since] = retries[counter] ?? [0, now];
  const counted: Notes["retries"] = { ...retries, [counter]: [earlier + 1, since] };
  return { attempt: earlier + 1, elapsed: now - since, retries: counted };
}

async function runDiscardHooks(run: Run, job: Job, { failure }: Verdict): Promise<void> {
  for (const hook of run.definition.discardHooks) {
    try {
      await hook(job, failure?.error);
    } catch (thrown) {
      report(run, thrown, "An afterDiscard hook threw");
    }
  }
}

/** Keeps the job's own error in view when its handler throws another. */
function withCause(thrown: unknown, original: unknown): unknown {
  try {
    if (thrown instanceof Error && thrown.cause === undefined && !causesOf(original).includes(thrown)) {
      Object.defineProperty(thrown, "cause", { value: original, writable: true, configurable: true });
    }
  } catch {
    // It is frozen, or a getter threw: it stays as it is.
  }
  return thrown;
}

function report(run: Run, error: unknown, message: string): void {
  const { id, queue, priority, executions, storedName } = run;
  const job = infoOf({ id, name: storedName, queue, priority }, executions);
  run.runtime?.events.report(fitToReport(run, error), message, job);
}
