/** What a call rejects with, if it does. Vitest's `rejects` takes another case for its own when several run at once. */
export function failureOf(call: Promise<unknown>): Promise<Error | undefined> {
  return call.then(
    () => undefined,
    (error) => error,
  );
}
