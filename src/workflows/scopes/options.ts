// The options that say which scopes to scan and how. Every command that scans the disk takes them.

import type { LocalMachine } from "../../machine/local-machine.ts";
import { resolveExistingFolder, resolveUserPath } from "../user-paths.ts";

export interface ScopeOptions {
  /** The folders that the user named, as typed. An empty list means the current folder. */
  folders: readonly string[];
  /** Also search below those folders for others that contain settings. */
  recursive?: boolean;
  /** Also scan every folder that is in the baseline, was checked before, or is below a stored search root. */
  all?: boolean;
  /** Overrides the depth that the baseline stores for each scope. */
  deep?: boolean;
  /** A file, folder or plugin name to which the entries are limited. */
  under?: string;
  /** Glob patterns of scripts to leave out, as typed. They add to the stored patterns. */
  skip?: readonly string[];
  clearsStoredSkips?: boolean;
  /** A named folder that does not exist is no error. `watch` waits for such a folder to come back. */
  allowsMissingFolders?: boolean;
}

/** Resolves the named folders, or else the current one. */
export function resolveNamedFolders(machine: LocalMachine, { folders, allowsMissingFolders }: ScopeOptions): string[] {
  const resolveFolder = allowsMissingFolders ? resolveUserPath : resolveExistingFolder;
  return (folders.length > 0 ? folders : ["."]).map((folder) => resolveFolder(machine, folder));
}

/** Returns the folders below which this run was asked to search. */
export function resolveSearchRoots(machine: LocalMachine, options: ScopeOptions): string[] {
  return options.recursive ? resolveNamedFolders(machine, options) : [];
}
