// Expands a location's path pattern, which may contain `*` and `**`, to paths.

import { isFailure } from "../../machine/machine.ts";
import { join, matchesPattern, namesLike } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import type { ReadContext } from "../../readers/api/read-context.ts";
import { type Allowance, addGap, mayFollow, type Walk } from "./walk.ts";

/** Lists the names in a folder that match the pattern. A folder that cannot be listed becomes a gap. */
function namesIn(walk: Walk, context: ReadContext, folder: string, pattern = "*"): string[] {
  const matches = (name: string): boolean => matchesPattern(pattern, name);
  const names = context.machine.files.list(folder, pattern === "*" ? undefined : namesLike(pattern));
  if (!isFailure(names)) return names?.filter(matches) ?? [];
  addGap(walk, context, folder, names);
  return [];
}

/** A path that is neither a folder nor a file, like a symlink loop, becomes one gap, not one for each file below it. */
export function isFolder(walk: Walk, context: ReadContext, path: string): boolean {
  const kind = memo(walk.kinds, path, () => context.machine.files.kind(path) ?? "missing");
  if (kind === "other") namesIn(walk, context, path);
  return kind === "folder";
}

/** Returns the paths below `base` that match. A last segment without a `*` may not exist: opening it will tell. */
export function find(walk: Walk, allowance: Allowance, context: ReadContext, base: string, pattern: string): string[] {
  let paths = [base];
  for (const name of pattern ? pattern.split("/") : []) {
    const folders = paths.filter((path) => isFolder(walk, context, path));
    if (folders.length === 0) return folders;
    if (name === "**") {
      paths = withDescendants(walk, allowance, context, folders);
      continue;
    }
    paths = [];
    for (const folder of folders)
      for (const found of matchesIn(walk, allowance, context, folder, name)) paths.push(join(folder, found));
  }
  return paths;
}

function matchesIn(walk: Walk, allowance: Allowance, context: ReadContext, folder: string, name: string): string[] {
  if (!name.includes("*")) return context.machine.files.spellings(folder, name);
  const matches = namesIn(walk, context, folder, name);
  const stop = matches.findIndex(() => !mayFollow(walk, allowance, context, folder));
  return stop === -1 ? matches : matches.slice(0, stop);
}

/** Expands `**`: returns the folders and all those below them. A folder that symlinks lead to again is listed once. */
function withDescendants(walk: Walk, allowance: Allowance, context: ReadContext, tops: string[]): string[] {
  const folders = [...tops];
  const realOf = (path: string): string => context.machine.files.real(path) ?? path;
  const seen = new Set(folders.map(realOf));
  for (const folder of folders) {
    for (const name of namesIn(walk, context, folder)) {
      const path = join(folder, name);
      if (!isFolder(walk, context, path) || seen.has(realOf(path))) continue;
      if (!mayFollow(walk, allowance, context, tops[0] ?? folder)) return folders;
      seen.add(realOf(path));
      folders.push(path);
    }
  }
  return folders;
}
