import { fileURLToPath } from "node:url";
import type { Adapter } from "@jobwright/core/adapter";
import { createJiti } from "jiti";

/** The default export of the module under test. Adapters of one namespace share their jobs. */
export type OpenAdapter = (options: {
  readonly namespace: string;
  /** The suite's `url`, or the one that a case has put in its place: a proxy's, or a private server's. */
  readonly url: string | undefined;
}) => Adapter | Promise<Adapter>;

/** Through jiti, so that the module may be TypeScript on any Node, here and in child processes. */
export async function loadOpener(moduleUrl: string): Promise<OpenAdapter> {
  const path = fileURLToPath(moduleUrl);
  const open = await createJiti(import.meta.url).import(path, { default: true });
  if (typeof open === "function") return open as OpenAdapter;
  throw new TypeError(`${path} must have a default export of the form ({ namespace }) => Adapter.`);
}
