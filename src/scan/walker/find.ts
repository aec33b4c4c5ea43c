// From a pattern to the paths that are there.

import { isFailure } from "../../machine/machine.ts";
import { join, matchesPattern, namesLike } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import type { ReadContext } from "../../readers/api/read-context.ts";
import { type Allowance, addGap, mayFollow, type Walk } from "./walk.ts";

/** A folder's names. One that cannot be listed is reported. */
function namesIn(walk: Walk, context: ReadContext, folder: string, pattern = "*"): string[] {
  const matches = (name: string): boolean => matchesPattern(pattern, name);
  const names = context.machine.files.list(folder, pattern === "*" ? undefined : namesLike(pattern));
  if (!isFailure(names)) return names?.filter(matches) ?? [];
  addGap(walk, context, folder, names);
  return [];
}

/** Something that is neither folder nor file, such as a loop of links, is reported once instead of per file in it. */
export function isFolder(walk: Walk, context: ReadContext, path: string): boolean {
  const kind = memo(walk.kinds, path, () => context.machine.files.kind(path) ?? "missing");
  if (kind === "other") namesIn(walk, context, path);
  return kind === "folder";
}

/** The last name of a path is not checked unless it has a `*`: opening the path will tell. */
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
