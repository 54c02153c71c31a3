import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { KINDS, type Kind } from "./kinds/index.ts";

export const isRoot = process.getuid?.() === 0;

/** JOBWRIGHT_TEST_PATH replaces the whole search, for builds that are kept elsewhere. */
export function findProgram(name: string, folders: string[] = []) {
  const { JOBWRIGHT_TEST_PATH, PATH = "" } = process.env;
  return (JOBWRIGHT_TEST_PATH?.split(delimiter) ?? [...PATH.split(delimiter), "/usr/sbin", ...folders])
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
}

export function isInstalled(kind: Kind) {
  const { recipe } = KINDS[kind];
  return recipe?.programs.every((name) => findProgram(name, recipe.folders?.())) ?? false;
}
