/** One operation on the database. The dialect that makes it also supplies the connection. */
export interface Statement<Result> {
  run(connection: unknown): Result | Promise<Result>;
}

/**
 * An algorithm that does no I/O of its own: it yields a list of statements and is resumed with their results. The
 * statements of a list run in order, and may share a round trip.
 */
export type Plan<Result> = Generator<readonly Statement<unknown>[], Result, unknown[]>;

export function* one<Result>(statement: Statement<Result>): Plan<Result> {
  return (yield [statement])[0] as Result;
}

export function* all<Result>(statements: readonly Statement<Result>[]): Plan<Result[]> {
  return statements.length === 0 ? [] : ((yield statements) as Result[]);
}

/** Runs plans side by side: their first lists are joined in the order given, then their second lists, and so on. */
export function* together<Results extends unknown[]>(
  ...plans: { [Index in keyof Results]: Plan<Results[Index]> }
): Plan<Results> {
  let steps = plans.map((plan) => plan.next());
  for (;;) {
    const statements: Statement<unknown>[] = [];
    for (const step of steps) if (!step.done) statements.push(...step.value);
    if (statements.length === 0) return steps.map((step) => step.value) as Results;
    const results = yield statements;
    steps = steps.map((step, index) =>
      step.done ? step : (plans[index] as Plan<unknown>).next(results.splice(0, step.value.length)),
    );
  }
}
