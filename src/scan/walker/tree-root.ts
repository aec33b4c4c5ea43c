// Resolves the root "tree": the project and its subfolders. Many locations have that root and few folders have a file
// for any of them, so each folder is listed once for all of them.

import { isFailure } from "../../machine/machine.ts";
import { basename, createNameFilter, dirname } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import type { ReadContext } from "../../readers/api/read-context.ts";
import type { Toolset } from "../../readers/tools.ts";
import { listSubfolderCandidates, type NearbyCandidate, type ScopeContext, toNearbyContext } from "./base-folders.ts";
import { listProjectMarkers } from "./project-markers.ts";

/** A folder that has some of the names that locations start with. `nearby` is set for a subfolder on the disk. */
export interface TreeFolder {
  folder: string;
  names: string[];
  nearby?: NearbyCandidate;
}

export function listTreeFolders(
  scopeContext: ScopeContext,
  context: ReadContext,
  readers: Toolset["readers"],
): TreeFolder[] {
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

export function toTreeContext(context: ReadContext, { folder, nearby }: TreeFolder): ReadContext {
  return nearby ? toNearbyContext(context, nearby) : { ...context, base: folder };
}
