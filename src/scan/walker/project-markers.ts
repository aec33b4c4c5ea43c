// Lists the names that mark a folder as a project with settings, such as `.claude` or `.mcp.json`. A marker is the
// first path segment of a location that a reader declares.
import { createNameFilter, foldCase } from "../../machine/paths.ts";
import type { ProjectRelativeRoot } from "../../readers/api/tool.ts";
import type { Toolset } from "../../readers/tools.ts";

export interface ProjectMarkers {
  /** The markers that contain no wildcard. */
  names: string[];
  /** All the markers, including those with a `*`. */
  patterns: string[];
  /** Whether a file or folder name matches a marker, in any letter case. */
  has(name: string): boolean;
}

export function listProjectMarkers(readers: Toolset["readers"], roots: readonly ProjectRelativeRoot[]): ProjectMarkers {
  const locations = readers.flatMap(({ reader }) => reader.locations);
  const projectLocations = locations.filter(({ root }) => roots.some((wanted) => wanted === root));
  const patterns = [...new Set(projectLocations.map(({ path }) => path.split("/", 1)[0] ?? ""))];
  const wanted = createNameFilter(...patterns);
  return {
    names: patterns.filter((name) => !name.includes("*")),
    patterns,
    has: (name) => wanted.test(foldCase(name)),
  };
}
