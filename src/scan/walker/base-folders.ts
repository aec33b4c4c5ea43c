// Resolves a location's root, such as "project", "parents" or `~/.claude`, to the actual folders to read in a scope.

import type { Machine } from "../../machine/machine.ts";
import { ancestors, expandHome, join, normalize, relativeIfInside } from "../../machine/paths.ts";
import { listProjectSubfolders } from "../../machine/project-subfolders.ts";
import { findValidWorkTreeRoot, type WorkTreeFinder } from "../../machine/work-tree.ts";
import { memo } from "../../memo.ts";
import type { Scope } from "../../model/snapshot.ts";
import { type ReadContext, toSourceName } from "../../readers/api/read-context.ts";
import type { Location, Root } from "../../readers/api/tool.ts";
import type { Toolset } from "../../readers/tools.ts";
import type { TrackedPaths } from "./tracked-paths.ts";

export interface ScopeContext {
  findWorkTree: WorkTreeFinder;
  tracked: TrackedPaths;
  /** The depth of each scope in this scan, by id: true if it is deep. */
  depths?: ReadonlyMap<string, boolean>;
  /** Collects the sources of the parent folders and subfolders that another scope covers. */
  coveredFolders: Set<string>;
  /** Caches the parent folders and subfolders that have been listed for this scope. */
  nearbyFolders: Map<string, NearbyCandidate[]>;
}

/** A parent folder or subfolder of the project. It is covered if another scope of this scan reads it too. */
interface NearbyCandidate {
  folder: string;
  isOwnedByOtherScope: boolean;
}

/** Returns a copy of the context for each folder that `root` stands for, with `base` set to that folder. */
export function resolveRootContexts(
  scopeContext: ScopeContext,
  context: ReadContext,
  root: Location["root"],
): ReadContext[] {
  const { machine, scope, project } = context;
  const withBase = (base: string | undefined): ReadContext[] => (base ? [{ ...context, base }] : []);
  if (typeof root !== "string")
    return withBase(
      scope.kind === "moved" ? resolveMovedFolder(machine, root, scope) : getDefaultFolder(machine, root),
    );
  if (project === undefined || root === "project") return withBase(project);
  if (root === "repository") return machine.root === undefined ? [] : withBase(project);
  if (root === "main checkout") {
    const tree = scopeContext.findWorkTree(project);
    return withBase(tree?.main && normalize(join(tree.main, relativeIfInside(tree.root, project) ?? "")));
  }
  // In a git revision, every folder that has settings is already read as a project, so the subfolders are covered.
  if (machine.root !== undefined) {
    const subfolders =
      root === "subfolders" && project === machine.root && scope.kind === "folder" ? scope.folders : [];
    return subfolders.flatMap((folder) =>
      folder === project ? [] : [toNearbyContext(context, { folder, isOwnedByOtherScope: true })],
    );
  }
  const folders = memo(scopeContext.nearbyFolders, `${root} ${context.deep} ${project}`, () => {
    const topFolder = findValidWorkTreeRoot(machine, scopeContext.findWorkTree, project);
    if (root !== "subfolders")
      return listParentFolders(scopeContext, context, root === "ancestors" ? undefined : topFolder);
    const subfolders =
      (topFolder ?? project) === project
        ? [
            ...new Set([
              ...listProjectSubfolders(machine, project),
              ...scopeContext.tracked.listCandidateFolders(project),
            ]),
          ]
        : [];
    return subfolders.map((folder) => ({
      folder,
      isOwnedByOtherScope: noteIfCovered(scopeContext, context, folder, isScannedScope(scopeContext, context, folder)),
    }));
  });
  return folders.map((candidate) => toNearbyContext(context, candidate));
}

/** Returns the context for reading a parent folder or subfolder. Its source becomes the first item of `via`. */
export function toNearbyContext(context: ReadContext, { folder, isOwnedByOtherScope }: NearbyCandidate): ReadContext {
  const source = toFolderSource(context, folder);
  return {
    ...context,
    base: folder,
    nearby: { source, isOwnedByOtherScope },
    via: [source, ...context.via],
  };
}

/**
 * Lists the project's parent folders, nearest first, up to `top` or else to the root of the file system.
 *
 * A parent that is itself a scope of this scan covers itself and every folder above it. If that parent is in the
 * project's work tree, every run from here scans it, so the covered folders are left out. Otherwise they are still
 * listed, so that their hooks are followed in this project.
 */
export function listParentFolders(
  scopeContext: ScopeContext,
  context: ReadContext,
  topFolder: string | undefined,
): NearbyCandidate[] {
  const { machine, project = "/" } = context;
  const parents = ancestors(project)
    .slice(1)
    .filter((folder) => topFolder === undefined || relativeIfInside(topFolder, folder) !== undefined);
  const nearestScopeIndex = parents.findIndex((folder) => isScannedScope(scopeContext, context, folder));
  const projectRoot =
    nearestScopeIndex === -1
      ? undefined
      : (findValidWorkTreeRoot(machine, scopeContext.findWorkTree, project) ?? project);
  const isScopeOutsideWorkTree =
    relativeIfInside(projectRoot ?? project, parents[nearestScopeIndex] ?? "") === undefined;
  return parents
    .map((folder, index) => ({
      folder,
      isOwnedByOtherScope: noteIfCovered(
        scopeContext,
        context,
        folder,
        nearestScopeIndex !== -1 && index >= nearestScopeIndex,
      ),
    }))
    .filter(({ isOwnedByOtherScope }) => !isOwnedByOtherScope || isScopeOutsideWorkTree);
}

function toFolderSource({ machine }: ReadContext, folder: string): string {
  return join(toSourceName(machine, folder), "");
}

/** Whether the scan has `folder` as a scope, at least as deep as the current reader needs. */
function isScannedScope({ depths }: ScopeContext, { deep }: ReadContext, folder: string): boolean {
  return depths?.has(folder) === true && (!deep || depths.get(folder) === true);
}

/** Records the folder if it is covered, and returns `isOwnedByOtherScope`. */
function noteIfCovered(
  { coveredFolders }: ScopeContext,
  context: ReadContext,
  folder: string,
  isOwnedByOtherScope: boolean,
): boolean {
  if (isOwnedByOtherScope) coveredFolders.add(toFolderSource(context, folder));
  return isOwnedByOtherScope;
}

function getDefaultFolder({ platform, home }: Machine, root: Root): string | undefined {
  const path = root[platform];
  return path && expandHome(path, home);
}

/** Returns where `root` is when the variable is set to the folder, or undefined if that does not move it. */
export function resolveMovedFolder(
  machine: Machine,
  root: Root,
  assignment: { variable: string; folder: string },
): string | undefined {
  const defaultFolder = getDefaultFolder(machine, root);
  const move = root.relocations?.find(
    ({ variable, platform }) => variable === assignment.variable && (platform ?? machine.platform) === machine.platform,
  );
  const moved = move && (move.append ? join(assignment.folder, move.append) : assignment.folder);
  const toRealPath = (path: string): string => machine.files.real(path) ?? path;
  return moved && (!defaultFolder || toRealPath(defaultFolder) !== toRealPath(moved)) ? moved : undefined;
}

/** Lists the tools' own folders, such as `~/.claude`, both at their usual paths and where variables moved them. */
export function listToolFolders({ platform, home }: Machine, { readers }: Toolset, scopes: readonly Scope[]): string[] {
  const folders = readers
    .flatMap(({ reader }) => reader.locations)
    .flatMap(({ root }) => {
      if (typeof root === "string") return [];
      const moved = scopes.flatMap((scope) =>
        scope.kind === "moved"
          ? (root.relocations ?? []).flatMap(({ variable, append }) =>
              variable === scope.variable ? normalize(join(scope.folder, append ?? "")) : [],
            )
          : [],
      );
      return [expandHome(root[platform] ?? "~", home), ...moved];
    });
  return [...new Set(folders)].filter((folder) => folder !== home);
}
