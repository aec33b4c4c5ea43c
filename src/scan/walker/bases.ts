// Resolves a location's root, such as "project", "parents" or `~/.claude`, to the actual folders to read in a scope.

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
  /** The depth of each scope in this scan, by id: true if it is deep. */
  depths?: ReadonlyMap<string, boolean>;
  /** Collects the sources of the parent folders and subfolders that another scope covers. */
  coveredFolders: Set<string>;
  /** Caches the parent folders and subfolders that have been listed for this scope. */
  nearby: Map<string, Nearby[]>;
}

/** A parent folder or subfolder of the project. It is covered if another scope of this scan reads it too. */
interface Nearby {
  folder: string;
  isCovered: boolean;
}

/** Returns a copy of the context for each folder that `root` stands for, with `base` set to that folder. */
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
  // In a git revision, every folder that has settings is already read as a project, so the subfolders are covered.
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

/** Returns the context for reading a parent folder or subfolder. Its source becomes the first item of `via`. */
export function nearbyContext(context: ReadContext, { folder, isCovered }: Nearby): ReadContext {
  const source = nameOf(context, folder);
  return { ...context, base: folder, nearby: { source, isCovered }, via: [source, ...context.via] };
}

/**
 * Lists the project's parent folders, nearest first, up to `top` or else to the root of the file system.
 *
 * A parent that is itself a scope of this scan covers itself and every folder above it. If that parent is in the
 * project's work tree, every run from here scans it, so the covered folders are left out. Otherwise they are still
 * listed, so that their hooks are followed in this project.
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

/** Whether the scan has `folder` as a scope, at least as deep as the current reader needs. */
function isScope({ depths }: ScopeContext, { deep }: ReadContext, folder: string): boolean {
  return depths?.has(folder) === true && (!deep || depths.get(folder) === true);
}

/** Records the folder if it is covered, and returns `isCovered`. */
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

/** Returns where `root` is when the variable is set to the folder, or undefined if that does not move it. */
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

/** Lists the tools' own folders, such as `~/.claude`, both at their usual paths and where variables moved them. */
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
