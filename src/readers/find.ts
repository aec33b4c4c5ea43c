// From a location's pattern to the paths that are there.

import { isFailure } from "../machine/machine.ts";
import { join, matchesPattern } from "../machine/paths.ts";
import { memo } from "../memo.ts";
import type { Format, SettingsFile, Site } from "./reader.ts";
import { mayFollow, open, reportUnreadable } from "./session.ts";

export function kindOf({ session }: Site, path: string): string {
  return memo(session.kinds, path, () => session.machine.files.kind(path) ?? "missing");
}

/** A folder's names. One that cannot be listed is reported. */
export function namesIn(site: Site, folder: string): string[] {
  const names = site.session.machine.files.list(folder);
  if (!isFailure(names)) return names ?? [];
  reportUnreadable(site, folder, names);
  return [];
}

/** Something that is neither folder nor file, such as a loop of links, is reported once instead of per file in it. */
export function isFolder(site: Site, path: string): boolean {
  const kind = kindOf(site, path);
  if (kind === "other") namesIn(site, path);
  return kind === "folder";
}

/** The last name of a path is not checked unless it has a `*`: opening the path will tell. */
export function find(site: Site, base: string, pattern: string): string[] {
  let paths = [base];
  for (const name of pattern ? pattern.split("/") : []) {
    const folders = paths.filter((path) => isFolder(site, path));
    if (folders.length === 0) return folders;
    paths = name === "**" ? withDescendants(site, folders) : [];
    if (name !== "**")
      for (const folder of folders) for (const found of matchesIn(site, folder, name)) paths.push(join(folder, found));
  }
  return paths;
}

function matchesIn(site: Site, folder: string, name: string): string[] {
  if (!name.includes("*")) return site.session.machine.files.spellings(folder, name);
  const matches = namesIn(site, folder).filter((found) => matchesPattern(name, found));
  const stop = matches.findIndex(() => !mayFollow(site, folder));
  return stop === -1 ? matches : matches.slice(0, stop);
}

function withDescendants(site: Site, tops: string[]): string[] {
  const folders = [...tops];
  const realOf = (path: string): string => site.session.machine.files.real(path) ?? path;
  const seen = new Set(folders.map(realOf));
  for (const folder of folders) {
    for (const name of namesIn(site, folder)) {
      const path = join(folder, name);
      if (!isFolder(site, path) || seen.has(realOf(path))) continue;
      if (!mayFollow(site, tops[0] ?? folder)) return folders;
      seen.add(realOf(path));
      folders.push(path);
    }
  }
  return folders;
}

export function openAll(site: Site, base: string, pattern: string, format: Format): SettingsFile[] {
  const files: SettingsFile[] = [];
  for (const path of find(site, base, pattern)) files.push(...open(site, path, format));
  return files;
}
