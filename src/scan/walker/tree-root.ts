// Resolves the root "tree": the project and its subfolders. Many locations have that root and few folders have a file
// for any of them, so each folder is listed once for all of them.

import { isFailure } from "../../machine/machine.ts";
import { basename, createNameFilter, dirname, matchesPattern } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import type { ReadContext } from "../../readers/api/read-context.ts";
import type { Toolset } from "../../readers/tools.ts";
import { listSubfolderCandidates, type NearbyCandidate, type ScopeContext, toNearbyContext } from "./base-folders.ts";
import { listProjectMarkers } from "./project-markers.ts";

/** A folder that has some of the names that locations start with. `nearby` is set for a subfolder on the disk. */
interface TreeFolder {
  folder: string;
  names: string[];
  nearby?: NearbyCandidate;
}

function listTreeFolders(scopeContext: ScopeContext, context: ReadContext, readers: Toolset["readers"]): TreeFolder[] {
  const { machine, project } = context;
  // A git revision is searched as a whole, from its root.
  if (project === undefined || (machine.root ?? project) !== project) return [];
  const wanted = createNameFilter(...listProjectMarkers(readers, ["tree"]).patterns);
  if (machine.findByName) {
    const byFolder = new Map<string, string[]>();
    for (const path of machine.findByName(wanted)) memo(byFolder, dirname(path), () => []).push(basename(path));
    return [...byFolder].map(([folder, names]) => ({ folder, names }));
  }
  return [undefined, ...listSubfolderCandidates(scopeContext, context)].flatMap((nearby) => {
    const folder = nearby?.folder ?? project;
    const names = nearby?.isOwnedByOtherScope ? undefined : machine.files.list(folder, wanted);
    return names && !isFailure(names) && names.length > 0 ? { folder, names, nearby } : [];
  });
}

/** Returns a function for one project. It gives a context for each folder that has a name which matches `pattern`. */
export function createTreeResolver(
  scopeContext: ScopeContext,
  readers: Toolset["readers"],
): (context: ReadContext, pattern: string) => ReadContext[] {
  let folders: TreeFolder[] | undefined;
  return (context, pattern) => {
    if (!folders) {
      // If the listing hits a limit, that is reported once, and is not tried again for each location.
      folders = [];
      folders = listTreeFolders(scopeContext, context, readers);
    }
    return folders
      .filter(({ names }) => names.some((name) => matchesPattern(pattern, name)))
      .map(({ folder, nearby }) => (nearby ? toNearbyContext(context, nearby) : { ...context, base: folder }));
  };
}
