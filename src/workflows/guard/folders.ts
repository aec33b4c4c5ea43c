// Finds the folders that a guard checks. This file is in the small bundle that answers from the scan cache.

import { unescape as decodePercents } from "node:querystring";
import type { LocalMachine } from "../../machine/local-machine.ts";
import { basename, dirname, extension, makeAbsolute } from "../../machine/paths.ts";

/** Lists the paths that an argument may be: `dir`, `--cd=dir`, `-Cdir`, `a,b` or `file:///dir`. */
function listPossiblePaths(argument: string): string[] {
  const value = argument.replace(/^--[\w-]+=|^-\w=?/, "");
  return [argument, value, ...value.split(",").map((item) => item.trim())].map((path) =>
    path.startsWith("file://") ? decodePercents(path.replace(/^file:\/\/[^/]*/, "")) : path,
  );
}

/** Returns the folder that a tool opens when it is given `path`, if any. */
function findOpenedFolder({ files }: LocalMachine, path: string): string | undefined {
  const kind = files.kind(path);
  if (kind === "folder") return files.real(path);
  if (kind !== "file" || extension(path) !== "code-workspace") return undefined;
  // An editor's workspace file is at a project's root, or in the hidden folder with the project's editor settings.
  const folder = files.real(dirname(path));
  return folder && basename(folder).startsWith(".") ? dirname(folder) : folder;
}

/**
 * Returns the current folder, and each folder that one of a tool's arguments names. The tools' options are not known
 * here, so any argument may name one.
 */
export function listGuardedFolders(machine: LocalMachine, toolArguments: readonly string[]): string[] {
  const current = machine.cwd();
  const paths = new Set(toolArguments.flatMap(listPossiblePaths).filter(Boolean));
  const named = [...paths].map((path) => findOpenedFolder(machine, makeAbsolute(machine.platform, current, path)));
  return [...new Set([current, ...named.filter((folder) => folder !== undefined)])];
}
