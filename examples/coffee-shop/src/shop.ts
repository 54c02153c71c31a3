import { join } from "node:path";
import Database from "better-sqlite3";
import { folder } from "./folder.ts";

/** The shop's own data. Jobwright never sees this file. */
export const db: Database.Database = new Database(join(folder, "shop.db"), { timeout: 30_000 });

export const PRODUCTS = ["espresso", "filter", "decaf"];
export const OPENING_STOCK = 500;

export function openShop(): void {
  db.pragma("journal_mode = WAL");
  db.exec(`
    CREATE TABLE orders (id INTEGER PRIMARY KEY, product TEXT, bags INTEGER, cents INTEGER, email TEXT);
    CREATE TABLE stock (product TEXT PRIMARY KEY, bags INTEGER);
    CREATE TABLE stock_taken (order_id INTEGER);
    CREATE TABLE gateway_calls (order_id INTEGER, pid INTEGER);
    CREATE TABLE charges (order_id INTEGER, cents INTEGER, idempotency_key TEXT UNIQUE);
    CREATE TABLE warehouse_calls (order_id INTEGER, accepted INTEGER);
    CREATE TABLE receipts (order_id INTEGER PRIMARY KEY);
    CREATE TABLE bad_addresses (order_id INTEGER PRIMARY KEY);
  `);
  for (const product of PRODUCTS) run("INSERT INTO stock VALUES (?, ?)", product, OPENING_STOCK);
}

export function run(sql: string, ...values: unknown[]): void {
  db.prepare(sql).run(values);
}

/** The number that a query selects, or 0 if it selects no row. */
export function readNumber(sql: string, ...values: unknown[]): number {
  return Number(db.prepare(sql).pluck().get(values) ?? 0);
}
