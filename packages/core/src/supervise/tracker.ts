import { promiseHooks } from "node:v8";
import { type Board, UNKNOWN, UNTIMED } from "./board.ts";

const TICK = 100;
const OWNER = Symbol("owner");

interface Owner {
  row: number;
}
type Tagged = Promise<unknown> & { [OWNER]?: Owner };

/**
 * Follows each job through its promises, so that when the event loop is blocked the board says by whom. It slows every
 * promise a little, so it is made only for an app that has timeouts.
 */
export class Tracker {
  readonly #board: Board;
  #owner: Owner | undefined;

  constructor(board: Board) {
    this.#board = board;
    setInterval(() => board.tick(), TICK).unref();
    promiseHooks.createHook({
      init: (promise: Tagged) => {
        if (this.#owner) promise[OWNER] = this.#owner;
      },
      before: (promise: Tagged) => this.#switchTo(promise[OWNER]),
      after: () => this.#switchTo(undefined),
    });
  }

  asJob<T>(start: () => T): T {
    const outer = this.#owner;
    this.#switchTo({ row: UNTIMED });
    try {
      return start();
    } finally {
      this.#switchTo(outer);
    }
  }

  /** Gives the job that calls this a deadline. Returns a function that lifts it. */
  limit(id: string, ms: number): () => void {
    const owner = this.#owner ?? { row: UNTIMED };
    owner.row = this.#board.post(id, ms);
    this.#switchTo(this.#owner);
    return () => {
      this.#board.erase(owner.row);
      owner.row = UNTIMED;
      this.#switchTo(this.#owner);
    };
  }

  #switchTo(owner: Owner | undefined): void {
    this.#owner = owner;
    this.#board.current = owner ? owner.row : UNKNOWN;
  }
}
