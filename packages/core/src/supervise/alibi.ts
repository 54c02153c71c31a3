import { AsyncLocalStorage } from "node:async_hooks";

/**
 * A process runs suspects one after another, and one that has finished can leave a timer or a promise behind that ends
 * the process later. That must not count against the suspect whose turn it is then.
 */
export class Alibi {
  readonly #turnOfCode = new AsyncLocalStorage<number>();
  #turn = 0;

  constructor(excuse: () => void) {
    // The listener runs in the context of the code that threw or called exit().
    process.on("exit", () => this.#turn > 1 && this.#turnOfCode.getStore() !== this.#turn && excuse());
  }

  nextTurn<T>(run: () => T): T {
    return this.#turnOfCode.run(++this.#turn, run);
  }
}
