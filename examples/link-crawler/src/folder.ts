import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** Holds the links and the queue. */
export const folder = resolve(process.env.CRAWLER_FOLDER || fileURLToPath(new URL("../data", import.meta.url)));
mkdirSync(folder, { recursive: true });
