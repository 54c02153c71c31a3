import { createHash } from "node:crypto";

export interface Script {
  readonly source: string;
  readonly sha: string;
}

/**
 * With a first line like this, Redis decides before the script starts whether it may run, and never stops it half-way
 * for lack of memory. A full server refuses one that `needsRoom`. None is marked read-only, so a replica refuses them
 * all instead of giving old answers.
 */
export function script(pieces: readonly string[], { needsRoom = false } = {}): Script {
  const source = `#!lua${needsRoom ? "" : " flags=allow-oom"}${pieces.join("")}`;
  return { source, sha: createHash("sha1").update(source).digest("hex") };
}
