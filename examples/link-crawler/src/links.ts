import { join } from "node:path";
import Database from "better-sqlite3";
import { folder } from "./folder.ts";

export interface Link {
  user: string;
  url: string;
  status: "waiting" | "fetched" | "failed";
  /** What was found, or what went wrong. */
  detail: string;
}

/** The app's own data. Jobwright never sees this file. */
const db = new Database(join(folder, "links.db"), { timeout: 30_000 });
db.exec("CREATE TABLE IF NOT EXISTS links (user TEXT, url TEXT, status TEXT, detail TEXT, PRIMARY KEY (user, url))");
const store = db.prepare<Link>("INSERT OR REPLACE INTO links VALUES (@user, @url, @status, @detail)");

export function storeLinks(links: Link[]): void {
  db.transaction(() => {
    for (const link of links) store.run(link);
  }).immediate();
}

export function linksOf(user: string): Link[] {
  return db.prepare<[string], Link>("SELECT * FROM links WHERE user = ? ORDER BY url").all(user);
}
