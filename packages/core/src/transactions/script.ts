import type { CallerQuery, CallerRow, Script } from "../adapter/caller.ts";

export type Eventually<T> = T | Promise<T>;

export const isThenable = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as PromiseLike<unknown> | null | undefined)?.then === "function";

export function* waitFor<T>(value: Eventually<T>): Generator<Promise<unknown>, T, T> {
  return value instanceof Promise ? yield value : value;
}

/** Stays synchronous for as long as the script and its queries do. */
export function runScript<T>(
  script: Script<T>,
  query?: (query: CallerQuery) => Eventually<readonly CallerRow[]>,
): Eventually<T> {
  const proceed = (first: ReturnType<Script<T>["next"]>): Eventually<T> => {
    let step = first;
    while (!step.done) {
      let answer: unknown;
      try {
        answer = step.value instanceof Promise ? step.value : query?.(step.value);
      } catch (error) {
        step = script.throw(error);
        continue;
      }
      if (answer instanceof Promise) {
        return answer.then(
          (value) => proceed(script.next(value)),
          (error) => proceed(script.throw(error)),
        );
      }
      step = script.next(answer);
    }
    return step.value;
  };
  return proceed(script.next());
}
