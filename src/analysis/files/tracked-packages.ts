// Tells installed packages from files that are committed in `node_modules`. A committed file can be changed by a pull,
// so it counts as the project's own code.

import { ancestors, foldCase, join } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import { isPlaceholder } from "../context/empty-project.ts";
import type { TraceContext } from "../context/trace-context.ts";

/** Whether a path is in a folder that package managers install into. */
export function isInPackageFolder(path: string): boolean {
  return /\/(?:node_modules|site-packages|\.?venv)\//.test(path);
}

/** Whether the files come from a git revision, in which every file is tracked. */
export function isGitRevision({ files }: TraceContext): boolean {
  return files.machine.root !== undefined;
}

function getTrackedPackagePaths({ scan, project }: TraceContext): ReadonlySet<string> | undefined {
  const root = isPlaceholder(project) ? undefined : scan.findWorkTree(project)?.root;
  const tracked = root === undefined ? root : scan.listTrackedPackages(root);
  return tracked?.size ? tracked : undefined;
}

/** Whether a package manager installed this file. Such a file is hashed if a hook runs it, but gets no fallbacks. */
export function isInstalled(context: TraceContext, path: string): boolean {
  return (
    isInPackageFolder(path) &&
    !isGitRevision(context) &&
    !getTrackedPackagePaths(context)?.has(foldCase(path.replace(/\/$/, "")))
  );
}

/**
 * Returns the `node_modules` folders in or above a folder that contain tracked files. All of them count, because an
 * install can change which one is nearest.
 */
export function listTrackedPackageFolders(context: TraceContext, folder: string): string[] {
  if (!isGitRevision(context) && !getTrackedPackagePaths(context)) return [];
  return memo(context.scope.trackedPackageFolders, folder, () =>
    ancestors(folder)
      .map((ancestor) => join(ancestor, "node_modules"))
      .filter((path) => !isInstalled(context, `${path}/`) && context.files.getKind(path) === "folder"),
  );
}

/** Returns the `.bin` of each such `node_modules`. npm scripts, `npx`, husky and lint-staged put it first on PATH. */
export function listTrackedBinFolders(context: TraceContext, folder: string): string[] {
  return listTrackedPackageFolders(context, folder).map((packages) => join(packages, ".bin"));
}
