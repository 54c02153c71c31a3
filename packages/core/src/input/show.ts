import { inspect } from "node:util";

/** Cuts text short without splitting a surrogate pair. */
export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
}

/** A value as an error message quotes it: short, on one line, and with control characters escaped. */
export function show(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(clip(value, 80));
  return clip(inspect(value, { depth: 0, breakLength: Number.POSITIVE_INFINITY, maxArrayLength: 5 }), 80);
}
