// matched.json: the scopes that an older scanner accepted and this one has found to match. `check` never changes the
// baseline, so it notes them here. The file makes nothing trusted: without it, changes are only marked for longer.
import { quietly, UserError, unlessUserError } from "../machine/errors.ts";
import { join } from "../machine/paths.ts";
import { SCANNER_VERSION } from "../model/scanner-version.ts";
import { readWhole, writeWhole } from "./data-files.ts";
import { withLock } from "./lock.ts";
import { isObject } from "./shapes.ts";

/** By a digest of each scope's name: digests of the files that it no longer watches, and of the hooks that it cuts short. */
export type Matched = Map<string, ReadonlySet<string>>;

function pathIn(directory: string): string {
  return join(directory, "matched.json");
}

/** A file that is damaged, or is another scanner's, is empty. */
export function loadMatched(directory: string): Matched {
  try {
    const stored: unknown = JSON.parse(readWhole(pathIn(directory))?.toString() ?? "null");
    const scopes =
      isObject(stored) && stored.scanner === SCANNER_VERSION && isObject(stored.scopes) ? stored.scopes : {};
    return new Map(Object.entries(scopes).map(([name, files]) => [name, new Set(Array.isArray(files) ? files : [])]));
  } catch (error) {
    if (error instanceof UserError || error instanceof SyntaxError) return new Map();
    throw error;
  }
}

/** Gives false if the file cannot be written. */
export function addMatched(directory: string, more: Matched): boolean {
  const write = (beforeRename: () => void): true => {
    const scopes = Object.fromEntries([...loadMatched(directory), ...more].map(([name, files]) => [name, [...files]]));
    writeWhole(pathIn(directory), [`${JSON.stringify({ scanner: SCANNER_VERSION, scopes })}\n`], { beforeRename });
    return true;
  };
  return unlessUserError(() => quietly(() => withLock(directory, write))) ?? false;
}
