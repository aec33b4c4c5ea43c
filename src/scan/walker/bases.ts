// From a location's root to the folders that it stands for in a scope.

import type { Machine } from "../../machine/machine.ts";
import { ancestors, expandHome, join, normalize, relativeIfInside } from "../../machine/paths.ts";
import { foldersBelow } from "../../machine/subfolders.ts";
import { topOf, type WorkTrees } from "../../machine/work-tree.ts";
import { memo } from "../../memo.ts";
import type { Scope } from "../../model/snapshot.ts";
import { type ReadContext, sourceOf } from "../../readers/api/read-context.ts";
import type { Location, Root } from "../../readers/api/tool.ts";
import type { Toolset } from "../../readers/tools.ts";
import type { TrackedPaths } from "./tracked-paths.ts";

export interface ScopeContext {
  workTreeOf: WorkTrees;
  tracked: TrackedPaths;
  /** Whether each folder that this scan reads as a scope is deep. */
  depths?: ReadonlyMap<string, boolean>;
  /** The folders above and below that are left to another scope, as they are named in `via`. */
  coveredFolders: Set<string>;
  /** What has been worked out for this scope. */
  nearby: Map<string, Nearby[]>;
}

interface Nearby {
  folder: string;
  isCovered: boolean;
}

/** The context once for each folder, which is its `base`. */
export function contextsAt(around: ScopeContext, context: ReadContext, root: Location["root"]): ReadContext[] {
  const { machine, scope, project } = context;
  const at = (base: string | undefined): ReadContext[] => (base ? [{ ...context, base }] : []);
  if (typeof root !== "string")
    return at(scope.kind === "moved" ? movedFolder(machine, root, scope) : usualFolder(machine, root));
  if (project === undefined || root === "project") return at(project);
  if (root === "repository") return machine.root === undefined ? [] : at(project);
  if (root === "main checkout") {
    const tree = around.workTreeOf(project);
    return at(tree?.main && normalize(join(tree.main, relativeIfInside(tree.root, project) ?? "")));
  }
  // In a revision each folder that holds anything is a project already, and lists what it has.
  if (machine.root !== undefined) {
    const below = root === "subfolders" && project === machine.root && scope.kind === "folder" ? scope.folders : [];
    return below.flatMap((folder) => (folder === project ? [] : [nearbyContext(context, { folder, isCovered: true })]));
  }
  const folders = memo(around.nearby, `${root} ${context.deep} ${project}`, () => {
    const top = topOf(machine, around.workTreeOf, project);
    if (root !== "subfolders") return foldersUpTo(around, context, root === "ancestors" ? undefined : top);
    const below =
      (top ?? project) === project
        ? [...new Set([...foldersBelow(machine, project), ...around.tracked.foldersIn(project)])]
        : [];
    return below.map((folder) => ({
      folder,
      isCovered: noteIfCovered(around, context, folder, isScope(around, context, folder)),
    }));
  });
  return folders.map((one) => nearbyContext(context, one));
}

export function nearbyContext(context: ReadContext, { folder, isCovered }: Nearby): ReadContext {
  const source = nameOf(context, folder);
  return { ...context, base: folder, nearby: { source, isCovered }, via: [source, ...context.via] };
}

/**
 * Those above the project, up to `top`. One that is a scope of this scan answers for itself and for all above it. In the
 * project's own work tree it is a scope of every run from here, and so answers for its scripts too.
 */
export function foldersUpTo(around: ScopeContext, context: ReadContext, top: string | undefined): Nearby[] {
  const { machine, project = "/" } = context;
  const above = ancestors(project)
    .slice(1)
    .filter((folder) => top === undefined || relativeIfInside(top, folder) !== undefined);
  const nearest = above.findIndex((folder) => isScope(around, context, folder));
  const own = nearest === -1 ? undefined : (topOf(machine, around.workTreeOf, project) ?? project);
  const isFollowed = relativeIfInside(own ?? project, above[nearest] ?? "") === undefined;
  return above
    .map((folder, index) => ({
      folder,
      isCovered: noteIfCovered(around, context, folder, nearest !== -1 && index >= nearest),
    }))
    .filter(({ isCovered }) => !isCovered || isFollowed);
}

function nameOf({ machine }: ReadContext, folder: string): string {
  return join(sourceOf(machine, folder), "");
}

function isScope({ depths }: ScopeContext, { deep }: ReadContext, folder: string): boolean {
  return depths?.has(folder) === true && (!deep || depths.get(folder) === true);
}

function noteIfCovered(
  { coveredFolders }: ScopeContext,
  context: ReadContext,
  folder: string,
  isCovered: boolean,
): boolean {
  if (isCovered) coveredFolders.add(nameOf(context, folder));
  return isCovered;
}

function usualFolder({ platform, home }: Machine, root: Root): string | undefined {
  const written = root[platform];
  return written && expandHome(written, home);
}

/** Where the root is when this variable names this folder, unless that is its usual place or the variable does not move it. */
export function movedFolder(
  machine: Machine,
  root: Root,
  to: { variable: string; folder: string },
): string | undefined {
  const usual = usualFolder(machine, root);
  const move = root.moved?.find(
    ({ variable, only }) => variable === to.variable && (only ?? machine.platform) === machine.platform,
  );
  const moved = move && (move.append ? join(to.folder, move.append) : to.folder);
  const realOf = (path: string): string => machine.files.real(path) ?? path;
  return moved && (!usual || realOf(usual) !== realOf(moved)) ? moved : undefined;
}

/** The tools' own folders, where they usually are and where a variable has moved them. */
export function toolFoldersOf({ platform, home }: Machine, { readers }: Toolset, scopes: readonly Scope[]): string[] {
  const folders = readers
    .flatMap(({ reader }) => reader.locations)
    .flatMap(({ root }) => {
      if (typeof root === "string") return [];
      const moved = scopes.flatMap((scope) =>
        scope.kind === "moved"
          ? (root.moved ?? []).flatMap(({ variable, append }) =>
              variable === scope.variable ? normalize(join(scope.folder, append ?? "")) : [],
            )
          : [],
      );
      return [expandHome(root[platform] ?? "~", home), ...moved];
    });
  return [...new Set(folders)].filter((folder) => folder !== home);
}
