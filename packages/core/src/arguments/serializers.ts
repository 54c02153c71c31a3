import { ConfigurationError } from "../errors.ts";
import { parseName } from "../input/names.ts";
import { checkFunction, checkOptions } from "../input/options.ts";
import { show } from "../input/show.ts";
import { Handlers } from "./handlers.ts";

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

export class Serializers extends Handlers<Serializer> {
  constructor(serializers: readonly Serializer[]) {
    super("serializers");
    if (!Array.isArray(serializers)) throw new ConfigurationError("serializers must be an array.");
    for (const serializer of serializers as readonly Serializer[]) {
      checkOptions(serializer, ["name", "type", "accepts", "serialize", "deserialize"], "A serializer");
      const name = parseName(serializer.name, "A serializer's name");
      const what = `of the serializer ${show(name)}`;
      checkFunction(serializer.accepts ?? serializer.type, `Either "type" or "accepts" ${what}`);
      checkFunction(serializer.serialize, `"serialize" ${what}`);
      checkFunction(serializer.deserialize, `"deserialize" ${what}`);
      this.add(name, serializer);
    }
  }
}
