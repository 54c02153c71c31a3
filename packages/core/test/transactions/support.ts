import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sharedUrl } from "@jobwright/test-servers";
import { afterAll } from "vitest";
import { cleanUp, jobClass, openApp } from "../app/support.ts";
import { LIBRARIES } from "./libraries.ts";

export { setTimeout as sleep } from "node:timers/promises";
export { gate, jobClass, openApp, until } from "../app/support.ts";

export const newName = () => `t${randomBytes(8).toString("hex")}`;

const folder = mkdtempSync(join(tmpdir(), "jobwright-tx-"));
afterAll(() => rmSync(folder, { recursive: true, force: true }));
export const newSqliteUrl = () => `sqlite:${join(folder, `${newName()}.db`)}`;

export const DATABASES = [
  ["postgres", sharedUrl("postgres")],
  ["mysql", sharedUrl("mariadb")],
  ["sqlite", newSqliteUrl()],
].filter(([, url]) => url);

export const urlOf = (dialect) => DATABASES.find(([name]) => name === dialect)?.[1];

export function connect(dialect, name, url = urlOf(dialect)) {
  const library = LIBRARIES[dialect][name](url);
  cleanUp(() => library.close(library.db));
  return { ...library, inTransaction: (work) => library.transact(library.db, work) };
}

/** An app whose jobs, of the class `Note` and of those that `declare` describes, write their argument in `ran`. */
export function noting(options, declare = {}) {
  const ran = [];
  const classes = Object.fromEntries(
    Object.entries({ Note() {}, ...declare }).map(([name, declarations]) => {
      const type = jobClass(name, (value) => ran.push(value) && value);
      declarations(type);
      return [name, type];
    }),
  );
  const app = openApp({ namespace: newName(), jobs: Object.values(classes), ...options });
  /** What a drain runs. */
  const drained = () => app.drain({ concurrency: 1 }).then(() => ran.splice(0));
  return { ...classes, app, ran, drained };
}

export class Undo extends Error {}
export const undone = (error) => {
  if (!(error instanceof Undo)) throw error;
};
