// folders.json: the folders that were checked and are not in the baseline, so that `--all` reads them too.

import { causeOf, UserError } from "../machine/errors.ts";
import { isAbsolute, join } from "../machine/paths.ts";
import { decodings } from "../parsers/decode.ts";
import { readWhole, writeWhole } from "./data-files.ts";
import { withLock } from "./lock.ts";
import { isObject } from "./shapes.ts";

export const MOST_CHECKED = 1000;

export function checkedPath(directory: string): string {
  return join(directory, "folders.json");
}

/** The one checked last comes last. A list that cannot be used is empty, and `problem` says why. */
export function loadChecked(directory: string): { folders: string[]; problem?: string } {
  const path = checkedPath(directory);
  try {
    const bytes = readWhole(path);
    const stored: unknown = bytes ? JSON.parse(decodings(bytes)[0]) : { folders: [] };
    const folders = isObject(stored) ? stored.folders : undefined;
    if (Array.isArray(folders) && folders.every((folder) => typeof folder === "string" && isAbsolute(folder)))
      return { folders };
  } catch (error) {
    if (error instanceof UserError) return { folders: [], problem: error.message };
    if (!(error instanceof SyntaxError)) throw error;
  }
  return { folders: [], problem: `${path} is damaged, so --all misses the empty folders that were checked before` };
}

/** The file is left alone while the folders that are checked again are all in its newer half. */
export function areRecent(directory: string, folders: readonly string[]): boolean {
  const recent = new Set(folders.length > 0 ? loadChecked(directory).folders.slice(-MOST_CHECKED / 2) : []);
  return folders.every((folder) => recent.has(folder));
}

/** Gives a warning when there is cause for one: the answer itself does not depend on this file. */
export function updateChecked(
  directory: string,
  add: readonly string[],
  drop: readonly string[] = [],
): string | undefined {
  const isListed = drop.length > 0 && loadChecked(directory).folders.some((folder) => drop.includes(folder));
  if (areRecent(directory, add) && !isListed) return undefined;
  try {
    return withLock(directory, (beforeRename) => {
      const { folders, problem } = loadChecked(directory);
      const taken = new Set([...add, ...drop]);
      const all = [...folders.filter((folder) => !taken.has(folder)), ...add].slice(-MOST_CHECKED);
      writeWhole(checkedPath(directory), [`${JSON.stringify({ version: 1, folders: all }, undefined, 2)}\n`], {
        beforeRename,
      });
      return problem;
    });
  } catch (error) {
    return `cannot write ${checkedPath(directory)}: ${error instanceof UserError ? error.message : causeOf(error)}; --all will not read this folder`;
  }
}
