import { ConfigurationError } from "../errors.ts";
import { checkFunction, checkOptions } from "../input/options.ts";
import type { Continuation } from "./continuation.ts";
import type { Step } from "./step.ts";

type Sequence<Item> = Iterable<Item> | AsyncIterable<Item>;

/** The same items in the same order in every run. A function is not called once the step has finished. */
export type Items<Item> = Sequence<Item> | (() => Sequence<Item> | Promise<Sequence<Item>>);

/** For items that can be looked up from where the last run stopped, and so may change between runs. */
export interface Pager<Item, Cursor> {
  /** The cursor is null at first. */
  after(cursor: Cursor | null): Sequence<Item> | Promise<Sequence<Item>>;
  cursorOf(item: Item): Cursor;
}

const isSequence = (value: object) => Symbol.iterator in value || Symbol.asyncIterator in value;

export async function each<Item, Cursor>(
  continuation: Continuation,
  name: string,
  items: Items<Item> | Pager<Item, Cursor>,
  work: (item: Item) => unknown,
): Promise<void> {
  checkFunction(work, "each's work");
  if (Object(items) !== items || items instanceof Promise) {
    throw new ConfigurationError(
      "each() takes an iterable, a function that gives one, or { after, cursorOf }. Await a promise first.",
    );
  }
  if (typeof items === "function" || isSequence(items)) {
    await continuation.step(name, { start: 0 }, (step) => byCount(step, items as Items<Item>, work));
    return;
  }
  checkOptions(items, ["after", "cursorOf"], "each()");
  const pager = items as Pager<Item, Cursor>;
  for (const method of ["after", "cursorOf"] as const) checkFunction(pager[method], `each's ${method}`);
  await continuation.step<Cursor | null>(name, {}, async (step) => {
    for await (const item of await pager.after(step.cursor)) {
      await work(item);
      await (continuation.mayBeCutShort ? step.checkpoint() : step.set(pager.cursorOf(item)));
    }
  });

  async function byCount(step: Step<number>, source: Items<Item>, visit: typeof work): Promise<void> {
    let toSkip = step.cursor;
    for await (const item of typeof source === "function" ? await source() : source) {
      if (toSkip-- > 0) continue;
      await visit(item);
      await (continuation.mayBeCutShort ? step.checkpoint() : step.advance());
    }
  }
}
