// The names by which a folder is known to hold something that is read, as the tools' own modules give them.
import { foldCase, namesLike } from "../machine/paths.ts";
import type { FromProject } from "../readers/api/tool.ts";
import type { Toolset } from "../readers/tools.ts";

export interface Markers {
  /** Those that have no wildcard. */
  names: string[];

  patterns: string[];
  has(name: string): boolean;
}

export function markersOf(readers: Toolset["readers"], roots: readonly FromProject[]): Markers {
  const locations = readers.flatMap(({ reader }) => reader.locations);
  const inFolder = locations.filter(({ root }) => roots.some((wanted) => wanted === root));
  const all = [...new Set(inFolder.map(({ path }) => path.split("/", 1)[0] ?? ""))];
  const wanted = namesLike(...all);
  return {
    names: all.filter((name) => !name.includes("*")),
    patterns: all,
    has: (name) => wanted.test(foldCase(name)),
  };
}
