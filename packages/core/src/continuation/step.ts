import { UnadvanceableCursorError } from "../errors.ts";
import { show } from "../input/show.ts";

export interface StepOptions<Cursor> {
  /** The cursor's first value. The default is null. */
  start?: Cursor;
  /** Gives the step a run of its own. */
  isolated?: boolean;
}

/** Each method stores the cursor and then, if the job has to stop, throws. Await them. */
export class Step<Cursor> {
  readonly name: string;
  /** Whether an earlier run had stored a cursor for it. */
  readonly isResumed: boolean;
  #cursor: Cursor;
  readonly #store: (cursor: Cursor, isSet: boolean) => Promise<void>;

  constructor(
    name: string,
    cursor: Cursor,
    isResumed: boolean,
    store: (cursor: Cursor, isSet: boolean) => Promise<void>,
  ) {
    this.name = name;
    this.isResumed = isResumed;
    this.#cursor = cursor;
    this.#store = store;
  }

  get cursor(): Cursor {
    return this.#cursor;
  }

  set(cursor: Cursor): Promise<void> {
    this.#cursor = cursor;
    return handled(this.#store(cursor, true));
  }

  /** Sets the cursor to one more than `from`. */
  advance(from: Cursor & (number | bigint) = this.#cursor as never): Promise<void> {
    if (typeof from === "bigint") return this.set(((from as bigint) + 1n) as Cursor);
    if (Number.isSafeInteger(from)) return this.set(((from as number) + 1) as Cursor);
    throw new UnadvanceableCursorError(
      `The step ${show(this.name)} cannot advance from ${show(from)}. Give it a whole number as its start, or use set().`,
    );
  }

  checkpoint(): Promise<void> {
    return handled(this.#store(this.#cursor, false));
  }
}

/** A forgotten await must not end the worker with an unhandled rejection at every shutdown. */
function handled(promise: Promise<void>): Promise<void> {
  promise.catch(() => {});
  return promise;
}
