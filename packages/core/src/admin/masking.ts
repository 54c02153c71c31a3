import { inspect } from "node:util";
import { clip } from "../input/show.ts";

const MASK = "[masked]";
const WORDS =
  "passw(?:or)?d|passphrase|pwd|secret|token|credential|authorization|cookie|signature|(?:api|access|private|signing)[ _-]?key";
const SECRET_NAME = new RegExp(
  `${WORDS}|card[ _-]?number|(?:^|[^a-z])(?:pass|auth|pin|otp|ssn|cv[cv]|jwt)(?:$|[^a-z])`,
  "i",
);
const SECRET_TEXTS: readonly (readonly [RegExp, string])[] = [
  [/(:\/\/[^\s:/]{0,200}:)\S{1,500}@/g, `$1${MASK}@`],
  [/\b(Bearer|Basic) [\w.~+/=-]{8,}/g, `$1 ${MASK}`],
  [new RegExp(`((?:${WORDS})\\w{0,20}(?:=|["']: ?["']))[^\\s&"']+`, "gi"), `$1${MASK}`],
];
const [DEEPEST, MOST_ITEMS, LONGEST_STRING] = [8, 100, 2000];
/** In all, so that a wide and deep value is not copied whole for one line of a table. */
const MOST_VALUES = 2000;

const isSecretName = (name: unknown) =>
  typeof name === "string" && SECRET_NAME.test(name.slice(0, 200).replace(/([a-z])([A-Z])/g, "$1_$2"));

/** Hides passwords in URLs, bearer tokens, and what follows a secret-looking name in a query string or in JSON. */
export const maskText = (text: string): string =>
  SECRET_TEXTS.reduce((safe, [pattern, replacement]) => safe.replace(pattern, replacement), text);

/**
 * A job's arguments, result or progress as text for an operator, with secret-looking fields masked and large values
 * cut short. It is not escaped for HTML.
 */
export function displayValue(value: unknown, { oneLine = false, maxLength = 20_000 } = {}): string {
  const options = { depth: DEEPEST + 1, maxArrayLength: MOST_ITEMS + 1, maxStringLength: null };
  const layout = oneLine ? { breakLength: Number.POSITIVE_INFINITY, compact: true } : { breakLength: 100 };
  return clip(inspect(masked(value, DEEPEST, { left: MOST_VALUES }), { ...options, ...layout }), maxLength);
}

const shownAs = (text: string) => ({ [inspect.custom]: () => text });

function masked(value: unknown, depth: number, budget: { left: number }): unknown {
  if (budget.left-- <= 0) return shownAs("…");
  // Cut after masking, and so from a little further on, or a secret could lose the end that it is known by.
  if (typeof value === "string") return clip(maskText(value.slice(0, 2 * LONGEST_STRING)), LONGEST_STRING);
  if (typeof value !== "object" || value === null || value instanceof Date || value instanceof RegExp) return value;
  if (value instanceof URL || value instanceof URLSearchParams) return masked(String(value), depth, budget);
  if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return shownAs(`(${value.byteLength} bytes)`);
  if (depth === 0) return shownAs("…");
  const item = (one: unknown, name?: unknown) => (isSecretName(name) ? shownAs(MASK) : masked(one, depth - 1, budget));
  const first = <T>(items: T[], more: T) => (items.length > MOST_ITEMS ? [...items.slice(0, MOST_ITEMS), more] : items);
  if (Array.isArray(value)) return first(value, shownAs("…")).map((one) => item(one));
  if (inspect.custom in value && Object.keys(value).length === 0) return shownAs("…");
  if (value instanceof Set) return new Set(first([...value], shownAs("…")).map((one) => item(one)));
  const entries = first<[unknown, unknown]>(value instanceof Map ? [...value] : Object.entries(value), ["…", "…"]);
  if (value instanceof Map) return new Map(entries.map(([name, one]) => [item(name), item(one, name)]));
  const copy = Object.fromEntries(entries.map(([name, one]) => [name, item(one, name)]));
  const type = Object.getPrototypeOf(value)?.constructor?.name;
  return type && type !== "Object" ? Object.defineProperty(copy, Symbol.toStringTag, { value: type }) : copy;
}
