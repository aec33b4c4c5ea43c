// Reads and writes folders.json, the folders that were checked but are not in the baseline. `--all` reads them too.

import { describeSystemError, UserError } from "../machine/errors.ts";
import { isAbsolute, join } from "../machine/paths.ts";
import { decodeAllWays } from "../parsers/common/decode.ts";
import { readDataFile, writeAtomically } from "./data-files.ts";
import { isJsonObject } from "./json-object.ts";
import { withLock } from "./lock.ts";

export const MAX_CHECKED_FOLDERS = 1000;

export function checkedFoldersPath(directory: string): string {
  return join(directory, "folders.json");
}

/** Returns the folders, oldest first. If the file cannot be used, the list is empty and `problem` says why. */
export function loadCheckedFolders(directory: string): { folders: string[]; problem?: string } {
  const path = checkedFoldersPath(directory);
  try {
    const bytes = readDataFile(path);
    const stored: unknown = bytes ? JSON.parse(decodeAllWays(bytes)[0]) : { folders: [] };
    const folders = isJsonObject(stored) ? stored.folders : undefined;
    if (Array.isArray(folders) && folders.every((folder) => typeof folder === "string" && isAbsolute(folder)))
      return { folders };
  } catch (error) {
    if (error instanceof UserError) return { folders: [], problem: error.message };
    if (!(error instanceof SyntaxError)) throw error;
  }
  return { folders: [], problem: `${path} is corrupt, so --all misses the empty folders that were checked before` };
}

/** Whether all the folders are among the newest 500 in the list. Checking such folders again needs no write. */
export function wereCheckedRecently(directory: string, folders: readonly string[]): boolean {
  const recent = new Set(
    folders.length > 0 ? loadCheckedFolders(directory).folders.slice(-MAX_CHECKED_FOLDERS / 2) : [],
  );
  return folders.every((folder) => recent.has(folder));
}

/**
 * Moves or adds the folders in `add` to the end of the list, and removes those in `drop`. Returns a warning if the file
 * was damaged or cannot be written. That is not an error, since the outcome of the run does not depend on this file.
 */
export function updateCheckedFolders(
  directory: string,
  add: readonly string[],
  drop: readonly string[] = [],
): string | undefined {
  const hasFolderToDrop =
    drop.length > 0 && loadCheckedFolders(directory).folders.some((folder) => drop.includes(folder));
  if (wereCheckedRecently(directory, add) && !hasFolderToDrop) return undefined;
  try {
    return withLock(directory, (beforeRename) => {
      const { folders, problem } = loadCheckedFolders(directory);
      const movedOrDropped = new Set([...add, ...drop]);
      const updated = [...folders.filter((folder) => !movedOrDropped.has(folder)), ...add].slice(-MAX_CHECKED_FOLDERS);
      writeAtomically(
        checkedFoldersPath(directory),
        [`${JSON.stringify({ version: 1, folders: updated }, undefined, 2)}\n`],
        {
          beforeRename,
        },
      );
      return problem;
    });
  } catch (error) {
    return `cannot write ${checkedFoldersPath(directory)}: ${error instanceof UserError ? error.message : describeSystemError(error)}; --all will not read this folder`;
  }
}
