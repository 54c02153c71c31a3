import { causesOf } from "../app/trace.ts";
import type { Definition } from "../define/definition.ts";
import { messageOf } from "../errors.ts";
import { clip } from "../input/show.ts";
import { WITHHELD } from "../settle/conceal.ts";
import type { Verdict } from "../settle/verdict.ts";

export function isUnhandled({ outcome, failure, isHandled, retries }: Verdict, { errorRules }: Definition): boolean {
  if (!failure || isHandled || outcome === "discarded") return false;
  // A job that has got further with its steps is resumed without its rules being asked.
  const isResumed = outcome === "retried" && !retries;
  return !isResumed || !causesOf(failure.error).some((cause) => errorRules.some(({ matches }) => ask(matches, cause)));
}

function ask(matches: (error: unknown) => boolean, error: unknown): boolean {
  try {
    return matches(error);
  } catch {
    return false;
  }
}

/** Each report of an encrypted job's error is a new stand-in for it. */
const identityOf = (error: unknown) => (messageOf(error) === WITHHELD ? (error as Error).stack : error);

/** The errors that have yet to reach the test. */
export class Failures {
  #errors: unknown[] = [];
  #reported: Error[] = [];
  readonly #ofJobs = new Set<unknown>();

  get isEmpty(): boolean {
    return this.#errors.length === 0;
  }

  add(error: unknown): void {
    this.#errors.push(error);
  }

  /** From the `error` event: a hook that threw, a class that is not listed, a tick that could not be enqueued. */
  addReported(error: Error): void {
    this.#reported.push(error);
  }

  /** A job's own errors come by that event too, but whether they count is for its verdict to say. */
  excuse(error: unknown): void {
    for (const cause of causesOf(error)) this.#ofJobs.add(identityOf(cause));
  }

  /** Call when no job is running. One error is thrown as it is. */
  throwAny(): void {
    const isOfJob = (error: Error) =>
      this.#ofJobs.has(identityOf(error)) ||
      ("cause" in error && !(error.cause instanceof Error) && this.#ofJobs.has(error.cause));
    const errors = [...this.#errors, ...this.#reported.filter((error) => !isOfJob(error))];
    this.#errors = [];
    this.#reported = [];
    this.#ofJobs.clear();
    if (errors.length === 1) throw errors[0];
    if (errors.length > 1) throw new AggregateError(errors, `${errors.length} errors: ${errors.map(text).join("; ")}`);
  }
}

const text = (error: unknown) => clip(messageOf(error), 200);
