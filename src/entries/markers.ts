// The names by which a folder is known to hold something that is read, as the tools' own modules give them.
import { fold, matchesPattern } from "../machine/paths.ts";
import type { FromProject } from "../readers/kit/tool.ts";
import type { Toolset } from "../readers/tools.ts";

export interface Markers {
  /** Those that have no wildcard. */
  names: string[];
  has(name: string): boolean;
}

export function markersOf(readers: Toolset["readers"], roots: readonly FromProject[]): Markers {
  const locations = readers.flatMap(({ reader }) => reader.locations);
  const inFolder = locations.filter(({ root }) => roots.some((wanted) => wanted === root));
  const all = [...new Set(inFolder.map(({ path }) => path.split("/", 1)[0] ?? ""))];
  const names = all.filter((name) => !name.includes("*"));
  const plain = new Set(names.map(fold));
  // Millions of names may be tried, and few end as a pattern does.
  const patterns = all.filter((name) => name.includes("*")).map((name) => [name, fold(name.replace(/.*\*/, ""))]);
  return {
    names,
    has(name) {
      const folded = fold(name);
      return (
        plain.has(folded) || patterns.some(([all = "", end = ""]) => folded.endsWith(end) && matchesPattern(all, name))
      );
    },
  };
}
