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
  /** Further names, which mark a folder only if no folder above it has one of them. */
  outermost: string[];
}

export function listProjectMarkers(readers: Toolset["readers"], roots: readonly ProjectRelativeRoot[]): ProjectMarkers {
  const locations = readers.flatMap(({ reader }) => reader.locations);
  const projectLocations = locations.filter(({ root }) => roots.some((wanted) => wanted === root));
  const listNames = (isOutermost: boolean): string[] => [
    ...new Set(
      projectLocations.flatMap(({ path, marksOutermostOnly = false }) =>
        marksOutermostOnly === isOutermost ? path.split("/", 1) : [],
      ),
    ),
  ];
  const patterns = listNames(false);
  const wanted = createNameFilter(...patterns);
  return {
    names: patterns.filter((name) => !name.includes("*")),
    patterns,
    outermost: listNames(true),
    has: (name) => wanted.test(foldCase(name)),
  };
}
