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

/**
 * Returns the id of the scope that owns a parent folder or subfolder of a project, if that is not the project's own
 * scope. `deep` says whether the reader needs `--deep`. ../ownership.ts implements this.
 */
export type FolderOwnerFinder = (project: string, folder: string, deep: boolean) => string | undefined;

export interface ScopeContext {
  findWorkTree: WorkTreeFinder;
  tracked: TrackedPaths;
  findFolderOwner?: FolderOwnerFinder;
  /** Collects the sources of the parent folders and subfolders that another scope owns. */
  foldersOwnedElsewhere: Set<string>;
  /** Caches the parent folders and subfolders that have been listed for this scope. */
  nearbyFolders: Map<string, NearbyCandidate[]>;
}

/** A parent folder or subfolder of the project. */
export interface NearbyCandidate {
  folder: string;
  isOwnedByOtherScope: boolean;
}

/** Returns a copy of the context for each folder that `root` stands for, with `base` set to that folder. */
export function resolveRootContexts(
  scopeContext: ScopeContext,
  context: ReadContext,
  root: Exclude<Location["root"], "tree">,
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
  // In a git revision, every folder that has settings is already read as a project, so none is reported from here.
  if (machine.root !== undefined) {
    const subfolders =
      root === "subfolders" && project === machine.root && scope.kind === "folder" ? scope.folders : [];
    return subfolders.flatMap((folder) =>
      folder === project ? [] : [toNearbyContext(context, { folder, isOwnedByOtherScope: true })],
    );
  }
  const folders =
    root === "subfolders"
      ? listSubfolderCandidates(scopeContext, context)
      : memo(scopeContext.nearbyFolders, `${root} ${context.deep} ${project}`, () => {
          const topFolder = findValidWorkTreeRoot(machine, scopeContext.findWorkTree, project);
          return listParentFolders(scopeContext, context, root === "ancestors" ? undefined : topFolder);
        });
  return folders.map((candidate) => toNearbyContext(context, candidate));
}

/** Lists the project's subfolders. In a git work tree, only the root has any. */
export function listSubfolderCandidates(scopeContext: ScopeContext, context: ReadContext): NearbyCandidate[] {
  const { machine, project = "/" } = context;
  return memo(scopeContext.nearbyFolders, `subfolders ${context.deep} ${project}`, () => {
    if ((findValidWorkTreeRoot(machine, scopeContext.findWorkTree, project) ?? project) !== project) return [];
    const tracked = scopeContext.tracked.listCandidateFolders(project);
    return [...new Set([...listProjectSubfolders(machine, project), ...tracked])].map((folder) => ({
      folder,
      isOwnedByOtherScope: findAndRecordOwner(scopeContext, context, folder) !== undefined,
    }));
  });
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
 * Lists the project's parent folders, nearest first, up to `topFolder` or else to the root of the file system.
 *
 * A folder is left out if its owner is in the project's work tree, because every run from here scans that owner too.
 * A folder with an owner further up is still listed, so that its hooks are followed in this project.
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
  let projectRoot: string | undefined;
  return parents.flatMap((folder) => {
    const owner = findAndRecordOwner(scopeContext, context, folder);
    if (owner === undefined) return { folder, isOwnedByOtherScope: false };
    projectRoot ??= findValidWorkTreeRoot(machine, scopeContext.findWorkTree, project) ?? project;
    return relativeIfInside(projectRoot, owner) === undefined ? { folder, isOwnedByOtherScope: true } : [];
  });
}

function toFolderSource({ machine }: ReadContext, folder: string): string {
  return join(toSourceName(machine, folder), "");
}

function findAndRecordOwner(scopeContext: ScopeContext, context: ReadContext, folder: string): string | undefined {
  const owner = scopeContext.findFolderOwner?.(context.project ?? "/", folder, context.deep);
  if (owner !== undefined) scopeContext.foldersOwnedElsewhere.add(toFolderSource(context, folder));
  return owner;
}

export function getDefaultFolder({ platform, home }: Machine, root: Root): string | undefined {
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
