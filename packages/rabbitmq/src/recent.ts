/** More than the messages that can be on their way when a connection is lost. */
const GENERATION = 10_000;

/** The latest entries of a map, in two generations. */
export class Recent<Value> {
  #current = new Map<string, Value>();
  #earlier = new Map<string, Value>();

  get(key: string): Value | undefined {
    return this.#current.get(key) ?? this.#earlier.get(key);
  }

  set(key: string, value: Value): void {
    if (this.#current.set(key, value).size < GENERATION) return;
    this.#earlier = this.#current;
    this.#current = new Map();
  }
}
