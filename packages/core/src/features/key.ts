import { createHash } from "node:crypto";
import { BOUNDS } from "../adapter/contract.ts";
import type { Run } from "../define/run.ts";
import { ConfigurationError, InvalidArgumentsError } from "../errors.ts";
import { parseName } from "../input/names.ts";
import { show } from "../input/show.ts";

type KeyPart = string | number | bigint | boolean;

/** One of `configure({ references })`. */
type KeyRecord = { readonly id: unknown };

/** What jobs share a limit by. `42` and `"42"` are the same key. */
export type Key = KeyPart | KeyRecord | readonly (KeyPart | KeyRecord)[];

const isPart = (part: unknown) => /^(string|number|bigint|boolean)$/.test(typeof part) && !Number.isNaN(part);

const isConstant = (key: unknown) => (Array.isArray(key) ? [...key].every(isPart) : isPart(key));

/** A key, or a function from the job's arguments to one. */
export type KeyOption<A extends readonly unknown[]> = KeyPart | readonly KeyPart[] | ((...args: A) => Key);

/** Gives the checked parts of a job's key, as they may be stored. */
export type KeyRule = (run: Run) => readonly KeyPart[];

/** Without a key, all jobs of the class have the same. */
export function parseKey(key: unknown = [], declaration: string): KeyRule {
  if (typeof key !== "function" && !isConstant(key)) {
    throw new ConfigurationError(
      `${declaration}'s key must be a function, a string or a number, but got ${show(key)}. Leave it out to mean the whole class.`,
    );
  }
  return (run) => {
    const { jobName } = run.definition;
    const value = typeof key === "function" ? key(...run.parsed) : key;
    const parts = (Array.isArray(value) ? [...value] : [value]).flatMap((part) => partsOf(part, run));
    if (!parts.every(isPart)) {
      throw new InvalidArgumentsError(
        `The ${declaration} key of ${jobName} returned ${run.isEncrypted ? "something that is no key" : show(value)}. Return a string, number, bigint or boolean, or an array of them; leave key out to mean the whole class. A record must be among the references, and have an id.`,
      );
    }
    const keyring = run.runtime?.config.keyring;
    // For every class, since one that is not encrypted may share a group or a tenant with one that is.
    if (keyring?.hashes && parts.length > 0) return [keyring.hash(parts.map(encode).join("/"))];
    if (!run.isEncrypted || typeof key !== "function" || parts.length === 0) return parts as KeyPart[];
    throw new ConfigurationError(
      `${jobName} is encrypted, so its ${declaration} key must be stored hashed. Add a hashKey to configure({ encryption }).`,
    );
  };
}

function partsOf(part: unknown, { runtime }: Run): unknown[] {
  const reference = typeof part === "object" && part !== null && runtime?.config.references.to(part);
  return typeof reference === "object" ? [reference.name, reference.id].flat() : [part];
}

const encode = (part: unknown) =>
  String(part).replace(/[/%#\p{Cc}\p{Cs}]/gu, (char) => `%${char.charCodeAt(0).toString(16).padStart(4, "0")}`);

export const parseGroup = (group: unknown, declaration: string) =>
  group === undefined ? undefined : parseName(group, `${declaration}'s group`);

/** Names each of a class's rules of one kind. A second one has keys of its own: user 7 is not product 7. */
export function scopesOf(rules: readonly { readonly group: string | undefined }[], scope: string): string[] {
  let ungrouped = 0;
  return rules.map(({ group }) => group ?? (++ungrouped === 1 ? scope : `${scope} (${ungrouped})`));
}

/** A record key that differs for any two different lists of parts, and that every backend can store. */
export function recordKey(prefix: string, parts: readonly KeyPart[]): string {
  const key = prefix + parts.map(encode).join("/");
  if (Buffer.byteLength(key) <= BOUNDS.nameBytes) return key;
  return `${key.slice(0, 64).toWellFormed()}#${createHash("sha256").update(key).digest("base64url")}`;
}
