import { type Kysely, type RawBuilder, sql } from "kysely";

/** A statement's text, compiled once, and the name of each of its placeholders in order. */
export interface Shape {
  readonly sql: string;
  readonly parameters: readonly unknown[];
}

export type Fragment = RawBuilder<unknown>;

/** A Kysely with the dialect's compiler. It never connects. */
export type Builder = Kysely<unknown>;

/** A placeholder, whose value is given by name each time that the statement runs. */
export const param = (name: string): Fragment => sql.val(name);

export const columnList = (columns: readonly string[]): Fragment => sql.join(columns.map((name) => sql.ref(name)));

export const paramList = (names: readonly string[]): Fragment => sql.join(names.map(param));
