import { mkdirSync } from "node:fs";
import { opendir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** Holds the photos and the queue. */
export const folder = resolve(process.env.PHOTO_FOLDER || fileURLToPath(new URL("../data", import.meta.url)));

const SHELVES = ["originals", "thumbnails", "colours", "reports"] as const;
for (const shelf of SHELVES) mkdirSync(join(folder, shelf), { recursive: true });

/** An asset has one file on each of the first three shelves, named by its id. */
export const pathOf = (shelf: (typeof SHELVES)[number], id = "") => join(folder, shelf, id);

/** A few at a time, however large the library is. */
export async function* assetIds(): AsyncIterable<string> {
  for await (const { name } of await opendir(pathOf("originals"))) yield name;
}
