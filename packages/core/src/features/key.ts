import { createHash } from "node:crypto";
import { BOUNDS } from "../adapter/contract.ts";
import { InvalidArgumentsError } from "../errors.ts";
import { show } from "../input/show.ts";

type KeyPart = string | number | bigint | boolean;

/** What jobs share a limit by. `42` and `"42"` are the same key. */
export type Key = KeyPart | readonly KeyPart[];

const isPart = (part: unknown) => /^(string|number|bigint|boolean)$/.test(typeof part) && !Number.isNaN(part);

export const isKey = (key: unknown): key is Key => (Array.isArray(key) ? [...key].every(isPart) : isPart(key));

export function checkKey(key: unknown, what: string): Key {
  if (isKey(key)) return key;
  throw new InvalidArgumentsError(
    `${what} returned ${show(key)}. Return a string, number, bigint or boolean, or an array of them; leave key out to limit the whole class.`,
  );
}

/** A record key that differs for any two different lists of parts, and that every backend can store. */
export function recordKey(prefix: string, parts: readonly KeyPart[]): string {
  const encode = (part: KeyPart) =>
    String(part).replace(/[/%#\p{Cc}\p{Cs}]/gu, (char) => `%${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const key = prefix + parts.map(encode).join("/");
  if (Buffer.byteLength(key) <= BOUNDS.nameBytes) return key;
  return `${key.slice(0, 64).toWellFormed()}#${createHash("sha256").update(key).digest("base64url")}`;
}
