import { compareText } from "@jobwright/core/adapter";
import { JOB_COLUMNS } from "@jobwright/sql";
import { keyLists } from "./packets.ts";
import type { Session } from "./session.ts";
import { quote } from "./syntax.ts";

export const name = (identifier: string): string => `\`${identifier}\``;

export const COLUMNS = JOB_COLUMNS.map(name).join();

/** Without the hint a small table is scanned, and the scan waits for every row that another transaction has locked. */
export const byKey = (table: string): string => `${name(table)} t force index (primary)`;

/** Keys as lists for IN, in the one order in which every transaction locks them. */
export const sortedLists = (keys: readonly string[]): string[] => keyLists(keys.toSorted(compareText).map(quote));

export function deleteKeys(session: Session, table: string, column: string, keys: readonly string[]): void {
  for (const list of sortedLists(keys))
    session.post(`delete t from ${byKey(table)} where ${name(column)} in (${list})`);
}

/** Deletes up to `limit` rows, passing over those that others have locked. */
export function deleteUnlocked(table: string, column: string, where: string, limit: number): string {
  const found = `select ${name(column)} from ${name(table)} where ${where} limit ${limit} for update skip locked`;
  return `delete t from (${found}) found straight_join ${byKey(table)} on t.${name(column)} = found.${name(column)}`;
}
