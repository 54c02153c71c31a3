import { createHash } from "node:crypto";
import { BOUNDS } from "../adapter/contract.ts";
import { ConfigurationError, InvalidArgumentsError } from "../errors.ts";
import { parseName } from "../input/names.ts";
import { show } from "../input/show.ts";

type KeyPart = string | number | bigint | boolean;

/** What jobs share a limit by. `42` and `"42"` are the same key. */
export type Key = KeyPart | readonly KeyPart[];

const isPart = (part: unknown) => /^(string|number|bigint|boolean)$/.test(typeof part) && !Number.isNaN(part);

const isKey = (key: unknown): key is Key => (Array.isArray(key) ? [...key].every(isPart) : isPart(key));

/** A key, or a function from the job's arguments to one. */
export type KeyOption<A extends readonly unknown[]> = Key | ((...args: A) => Key);

/** Gives the checked parts of a job's key. */
export type KeyRule = (args: readonly unknown[], jobName: string) => readonly KeyPart[];

/** Without a key, all jobs of the class have the same. */
export function parseKey(key: unknown = [], declaration: string): KeyRule {
  if (typeof key !== "function" && !isKey(key)) {
    throw new ConfigurationError(
      `${declaration}'s key must be a function, a string or a number, but got ${show(key)}. Leave it out to mean the whole class.`,
    );
  }
  return (args, jobName) => {
    const value = typeof key === "function" ? key(...args) : key;
    if (isKey(value)) return typeof value === "object" ? value : [value];
    throw new InvalidArgumentsError(
      `The ${declaration} key of ${jobName} returned ${show(value)}. Return a string, number, bigint or boolean, or an array of them; leave key out to mean the whole class.`,
    );
  };
}

export const parseGroup = (group: unknown, declaration: string) =>
  group === undefined ? undefined : parseName(group, `${declaration}'s group`);

/** Names each of a class's rules of one kind. A second one has keys of its own: user 7 is not product 7. */
export function scopesOf(rules: readonly { readonly group: string | undefined }[], jobName: string): string[] {
  let ungrouped = 0;
  return rules.map(({ group }) => group ?? (++ungrouped === 1 ? jobName : `${jobName} (${ungrouped})`));
}

/** A record key that differs for any two different lists of parts, and that every backend can store. */
export function recordKey(prefix: string, parts: readonly KeyPart[]): string {
  const encode = (part: KeyPart) =>
    String(part).replace(/[/%#\p{Cc}\p{Cs}]/gu, (char) => `%${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const key = prefix + parts.map(encode).join("/");
  if (Buffer.byteLength(key) <= BOUNDS.nameBytes) return key;
  return `${key.slice(0, 64).toWellFormed()}#${createHash("sha256").update(key).digest("base64url")}`;
}
