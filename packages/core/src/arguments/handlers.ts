import { ConfigurationError } from "../errors.ts";
import { show } from "../input/show.ts";

interface Handler {
  readonly type?: { readonly prototype: unknown };
  accepts?(value: unknown): boolean;
}

/** Serializers or references, found by name or by a value. */
export class Handlers<H extends Handler> {
  readonly #plural: string;
  readonly #byName = new Map<string, H>();
  readonly #byPrototype = new Map<unknown, [string, H]>();

  constructor(plural: string) {
    this.#plural = plural;
  }

  add(name: string, handler: H): void {
    if (this.#byName.has(name)) {
      throw new ConfigurationError(`Two ${this.#plural} are named ${show(name)}. Rename one.`);
    }
    this.#byName.set(name, handler);
    const prototype = handler.type?.prototype;
    if (prototype && !this.#byPrototype.has(prototype)) this.#byPrototype.set(prototype, [name, handler]);
  }

  named(name: string): H | undefined {
    return this.#byName.get(name);
  }

  /** The one for exactly this class, or else the first that accepts the value. */
  for(value: NonNullable<unknown>): [name: string, handler: H] | undefined {
    if (this.#byName.size === 0) return undefined;
    return (
      this.#byPrototype.get(Object.getPrototypeOf(value)) ??
      [...this.#byName].find(([, one]) =>
        one.accepts ? one.accepts(value) : value instanceof (one.type as typeof Object),
      )
    );
  }
}
