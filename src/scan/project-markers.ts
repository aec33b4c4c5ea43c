// Lists the names that mark a folder as a project with settings, such as `.claude` or `.mcp.json`. A marker is the
// first path segment of a location that a reader declares.
import { foldCase, namesLike } from "../machine/paths.ts";
import type { FromProject } from "../readers/api/tool.ts";
import type { Toolset } from "../readers/tools.ts";

export interface Markers {
  /** The markers that contain no wildcard. */
  names: string[];
  /** All the markers, including those with a `*`. */
  patterns: string[];
  /** Whether a file or folder name matches a marker, in any letter case. */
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
