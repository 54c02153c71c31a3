import { ConfigurationError } from "../errors.ts";
import { parseName } from "../input/names.ts";
import { checkFunction, checkOptions } from "../input/options.ts";
import { show } from "../input/show.ts";

/** Teaches Jobwright to store a class of your own. */
// biome-ignore lint/suspicious/noExplicitAny: a list holds serializers of unrelated types
export interface Serializer<T = any, Stored = any> {
  /** Stored with the job, so it must stay the same. */
  readonly name: string;
  /** Handles instances of this class. */
  readonly type?: { readonly prototype: T };
  /** Handles the objects for which this returns true. The default is `instanceof type`. */
  accepts?(value: unknown): boolean;
  /** Returns anything that can be a job argument. */
  serialize(value: T): Stored;
  deserialize(stored: Stored): T;
}

export class Serializers {
  readonly #byName = new Map<string, Serializer>();
  readonly #byPrototype = new Map<unknown, [string, Serializer]>();

  constructor(serializers: readonly Serializer[]) {
    if (!Array.isArray(serializers)) throw new ConfigurationError("serializers must be an array.");
    for (const serializer of serializers as readonly Serializer[]) {
      checkOptions(serializer, ["name", "type", "accepts", "serialize", "deserialize"], "A serializer");
      const name = parseName(serializer.name, "A serializer's name");
      const what = `of the serializer ${show(name)}`;
      checkFunction(serializer.accepts ?? serializer.type, `Either "type" or "accepts" ${what}`);
      checkFunction(serializer.serialize, `"serialize" ${what}`);
      checkFunction(serializer.deserialize, `"deserialize" ${what}`);
      if (this.#byName.has(name)) throw new ConfigurationError(`Two serializers are named ${show(name)}. Rename one.`);
      this.#byName.set(name, serializer);
      const prototype = serializer.type?.prototype;
      if (prototype && !this.#byPrototype.has(prototype)) this.#byPrototype.set(prototype, [name, serializer]);
    }
  }

  named(name: string): Serializer | undefined {
    return this.#byName.get(name);
  }

  /** The one for exactly this class, or else the first that accepts the value. */
  for(value: NonNullable<unknown>): [name: string, serializer: Serializer] | undefined {
    if (this.#byName.size === 0) return undefined;
    return (
      this.#byPrototype.get(Object.getPrototypeOf(value)) ??
      [...this.#byName].find(([, one]) =>
        one.accepts ? one.accepts(value) : value instanceof (one.type as typeof Object),
      )
    );
  }
}
