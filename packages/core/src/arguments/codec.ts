import { DevalueError, parse, stringify } from "devalue";
import { DeserializationError, messageOf, SerializationError } from "../errors.ts";
import { clip } from "../input/show.ts";
import type { Serializers } from "./serializers.ts";
import { classNameOf, fromSpecial, type Special, toSpecial, Unstorable } from "./special-values.ts";

/** Far below the depth at which a worker could run out of stack while reading the arguments back. */
const DEEPEST = 200;

/** Turns arguments into a payload and back, exactly or not at all. */
export class Codec {
  readonly #serializers: Serializers;
  readonly #maxSize: number;
  readonly #revivers: { $: (special: Special) => unknown };

  constructor(serializers: Serializers, maxSize: number) {
    this.#serializers = serializers;
    this.#maxSize = maxSize;
    this.#revivers = { $: (special) => fromSpecial(special, serializers) };
  }

  encode(args: readonly unknown[], jobName: string): string {
    return this.#write(args, jobName, true);
  }

  /** For a result, a cursor or progress. `what` begins a sentence about it. */
  encodeValue(value: unknown, what: string): string {
    return this.#write([value], what, false);
  }

  decodeValue(text: string, jobName: string): unknown {
    return this.decode(text, jobName)[0];
  }

  #write(args: readonly unknown[], name: string, isArguments: boolean): string {
    let leastSize = 0;
    let objects = 0;
    let lastSpecial: Special | Unstorable | undefined;
    const $ = (value: unknown) => {
      // Counted on the way, so that something huge is refused before it is copied.
      leastSize += leastSizeOf(value);
      // A view's bytes are added when its buffer or its text comes by.
      if (leastSize + (ArrayBuffer.isView(value) ? value.byteLength : 0) > this.#maxSize)
        throw this.#tooLarge(name, isArguments);
      // devalue offers what this function returns straight back to it.
      if (value === args || value === lastSpecial) return undefined;
      if (Object(value) !== value && typeof value !== "symbol") return undefined;
      objects++;
      const special = toSpecial(value as object, this.#serializers);
      if (special) lastSpecial = special;
      return special;
    };
    try {
      const payload = stringify(args, { $ });
      if (payload.length * 3 > this.#maxSize && Buffer.byteLength(payload) > this.#maxSize)
        throw this.#tooLarge(name, isArguments);
      if (objects > DEEPEST && isDeeperThan(DEEPEST, args, new Set())) throw new RangeError("call stack");
      if (lastSpecial) parse(payload, { $: refuseCycle });
      return payload;
    } catch (error) {
      if (error instanceof SerializationError) throw error;
      throw new SerializationError(`${subjectOf(name, isArguments)} cannot be stored: ${explain(error, isArguments)}`, {
        // A DevalueError holds the arguments, which do not belong in logs.
        cause: error instanceof DevalueError ? undefined : error,
      });
    }
  }

  decode(payload: string, jobName: string): unknown[] {
    try {
      const args = parse(payload, this.#revivers);
      if (Array.isArray(args)) return args;
      throw new DeserializationError("it is not a list of arguments");
    } catch (cause) {
      throw new DeserializationError(`The stored payload of ${jobName} cannot be read: ${messageOf(cause)}`, { cause });
    }
  }

  #tooLarge(name: string, isArguments: boolean): SerializationError {
    return new SerializationError(
      `${subjectOf(name, isArguments)} ${isArguments ? "are" : "is"} larger than the limit of ${this.#maxSize} bytes. Store the data elsewhere and pass its id, or raise maxPayloadSize.`,
    );
  }
}

const subjectOf = (name: string, isArguments: boolean) => (isArguments ? `The arguments of ${name}` : name);

function leastSizeOf(value: unknown): number {
  if (typeof value === "string" || Array.isArray(value)) return value.length;
  return value instanceof ArrayBuffer ? value.byteLength : 1;
}

/** A cycle through a special value can be written but not read: devalue revives it before its last part is there. */
function refuseCycle(special: Special): Special {
  if (special.length - 1 in special) return special;
  throw new Error("a value with a serializer or a __proto__ key refers to itself. Remove the cycle.");
}

function isDeeperThan(depth: number, value: unknown, seen: Set<unknown>): boolean {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value) || seen.has(value)) return false;
  if (depth < 0) return true;
  seen.add(value);
  const isCollection = value instanceof Map || value instanceof Set;
  const children = isCollection ? [...value.keys(), ...value.values()] : Object.values(value);
  return children.some((child) => isDeeperThan(depth - 1, child, seen));
}

function explain(error: unknown, isArguments: boolean): string {
  if (error instanceof RangeError && error.message.includes("call stack")) {
    return `${isArguments ? "they are" : "it is"} nested more than ${DEEPEST} levels deep. Pass a flatter structure.`;
  }
  if (!(error instanceof DevalueError)) return messageOf(error);
  const { value, path } = error as DevalueError & { value: unknown };
  const place = isArguments ? `arguments${path}` : `value${path.slice("[0]".length)}`;
  return `${clip(place, 210)} is ${describe(value)}. Pass plain data or an id, or add a serializer with configure({ serializers }).`;
}

function describe(value: unknown): string {
  if (value instanceof Unstorable) return value.description;
  if (typeof value !== "object" || value === null) return `a ${typeof value}`;
  const name = classNameOf(value);
  return name && name !== "Object" ? `an instance of ${name}` : "an object with symbol keys, a then() or a prototype";
}
