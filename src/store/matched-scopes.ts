// Reads and writes matched.json. After an upgrade, changes in a scope that an older scanner accepted are marked as
// possibly caused by the upgrade. The marks stop once the current scanner has found the scope unchanged. `check` never
// edits the baseline, so it records that fact here. The file makes nothing trusted: without it, the marks last longer.
import { ignoreSystemError, ignoreUserError, UserError } from "../machine/errors.ts";
import { join } from "../machine/paths.ts";
import { SCANNER_VERSION } from "../model/scanner-version.ts";
import { readDataFile, writeAtomically } from "./data-files.ts";
import { isJsonObject } from "./json-object.ts";
import { withLock } from "./lock.ts";

/**
 * Maps a digest of each matched scope's name to the records that the comparison made for it: its dropped files,
 * over-budget hooks and blocking switches.
 */
export type MatchedScopes = Map<string, ReadonlySet<string>>;

function matchedPath(directory: string): string {
  return join(directory, "matched.json");
}

/** Returns an empty map if the file is missing or damaged, or was written by another scanner version. */
export function loadMatchedScopes(directory: string): MatchedScopes {
  try {
    const stored: unknown = JSON.parse(readDataFile(matchedPath(directory))?.toString() ?? "null");
    const scopes =
      isJsonObject(stored) && stored.scanner === SCANNER_VERSION && isJsonObject(stored.scopes) ? stored.scopes : {};
    return new Map(
      Object.entries(scopes).map(([name, digests]) => [name, new Set(Array.isArray(digests) ? digests : [])]),
    );
  } catch (error) {
    if (error instanceof UserError || error instanceof SyntaxError) return new Map();
    throw error;
  }
}

/** Adds scopes to the file. Returns false if it cannot be written. */
export function addMatchedScopes(directory: string, added: MatchedScopes): boolean {
  const write = (beforeRename: () => void): true => {
    const scopes = Object.fromEntries(
      [...loadMatchedScopes(directory), ...added].map(([name, digests]) => [name, [...digests]]),
    );
    writeAtomically(matchedPath(directory), [`${JSON.stringify({ scanner: SCANNER_VERSION, scopes })}\n`], {
      beforeRename,
    });
    return true;
  };
  return ignoreUserError(() => ignoreSystemError(() => withLock(directory, write))) ?? false;
}
