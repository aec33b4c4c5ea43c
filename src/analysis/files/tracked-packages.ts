// What is committed in `node_modules` is the project's own code, and no installed package.

import { ancestors, foldCase, join } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import { isPlaceholder } from "../context/empty-project.ts";
import type { TraceContext } from "../state.ts";

/** Whether a path is in a folder that package managers install into. */
export function isInPackageFolder(path: string): boolean {
  return /\/(?:node_modules|site-packages|\.?venv)\//.test(path);
}

/** A revision has only what was committed. */
export function isAllTracked({ files }: TraceContext): boolean {
  return files.machine.root !== undefined;
}

function trackedOnDisk({ scan, project }: TraceContext): ReadonlySet<string> | undefined {
  const root = isPlaceholder(project) ? undefined : scan.workTreeOf(project)?.root;
  const tracked = root === undefined ? root : scan.trackedPackagesIn(root);
  return tracked?.size ? tracked : undefined;
}

/** What a package manager has put there. It is hashed when a hook runs it, and nothing is guessed about it. */
export function isInstalled(context: TraceContext, path: string): boolean {
  return (
    isInPackageFolder(path) && !isAllTracked(context) && !trackedOnDisk(context)?.has(foldCase(path.replace(/\/$/, "")))
  );
}

/** The `node_modules` folders at and above a folder that hold tracked files. An install changes which is nearest, so all count. */
export function listTrackedPackageFolders(context: TraceContext, folder: string): string[] {
  if (!isAllTracked(context) && !trackedOnDisk(context)) return [];
  return memo(context.scope.trackedPackageFolders, folder, () =>
    ancestors(folder)
      .map((above) => join(above, "node_modules"))
      .filter((path) => !isInstalled(context, `${path}/`) && context.files.kind(path) === "folder"),
  );
}

/** npm scripts, `npx`, husky and lint-staged put these first on PATH, for all that they start. */
export function listTrackedBinFolders(context: TraceContext, folder: string): string[] {
  return listTrackedPackageFolders(context, folder).map((packages) => join(packages, ".bin"));
}
