// Expands a location's path pattern, which may contain `*` and `**`, to paths.

import { isFailure } from "../../machine/machine.ts";
import { createNameFilter, join, matchesPattern } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import type { ReadContext } from "../../readers/api/read-context.ts";
import { addGap, type FileBudget, tryChargeFile, type Walk } from "./walk.ts";

/** Lists the names in a folder that match the pattern. A folder that cannot be listed becomes a gap. */
function listNames(walk: Walk, context: ReadContext, folder: string, pattern = "*"): string[] {
  const matches = (name: string): boolean => matchesPattern(pattern, name);
  const names = context.machine.files.list(folder, pattern === "*" ? undefined : createNameFilter(pattern));
  if (!isFailure(names)) return names?.filter(matches) ?? [];
  addGap(walk, context, folder, names);
  return [];
}

/** A path that is neither a folder nor a file, like a symlink loop, becomes one gap, not one for each file below it. */
export function isFolder(walk: Walk, context: ReadContext, path: string): boolean {
  const kind = memo(walk.pathKinds, path, () => context.machine.files.kind(path) ?? "missing");
  if (kind === "other") listNames(walk, context, path);
  return kind === "folder";
}

/** Returns the paths below `base` that match. A last segment without a `*` may not exist: opening it will tell. */
export function expandPattern(
  walk: Walk,
  budget: FileBudget,
  context: ReadContext,
  base: string,
  pattern: string,
): string[] {
  let paths = [base];
  for (const name of pattern ? pattern.split("/") : []) {
    const folders = paths.filter((path) => isFolder(walk, context, path));
    if (folders.length === 0) return folders;
    if (name === "**") {
      paths = listWithDescendants(walk, budget, context, folders);
      continue;
    }
    paths = [];
    for (const folder of folders)
      for (const found of matchSegment(walk, budget, context, folder, name)) paths.push(join(folder, found));
  }
  return paths;
}

function matchSegment(walk: Walk, budget: FileBudget, context: ReadContext, folder: string, name: string): string[] {
  if (!name.includes("*")) return context.machine.files.spellings(folder, name);
  const matches = listNames(walk, context, folder, name);
  const stopIndex = matches.findIndex(() => !tryChargeFile(walk, budget, context, folder));
  return stopIndex === -1 ? matches : matches.slice(0, stopIndex);
}

/** Expands `**`: returns the folders and all those below them. A folder that symlinks lead to again is listed once. */
function listWithDescendants(walk: Walk, budget: FileBudget, context: ReadContext, roots: string[]): string[] {
  const folders = [...roots];
  const toRealPath = (path: string): string => context.machine.files.real(path) ?? path;
  const seen = new Set(folders.map(toRealPath));
  for (const folder of folders) {
    for (const name of listNames(walk, context, folder)) {
      const path = join(folder, name);
      if (!isFolder(walk, context, path) || seen.has(toRealPath(path))) continue;
      if (!tryChargeFile(walk, budget, context, roots[0] ?? folder)) return folders;
      seen.add(toRealPath(path));
      folders.push(path);
    }
  }
  return folders;
}
