// What is committed in `node_modules` is the project's own code, and no installed package.

import { ancestors, foldCase, join } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import { isPlaceholder } from "../context/empty-project.ts";
import type { Walk } from "../state.ts";

/** Whether a path is in a folder that package managers install into. */
export function isAmongPackages(path: string): boolean {
  return /\/(?:node_modules|site-packages|\.?venv)\//.test(path);
}

/** A revision has only what was committed. */
export function isAllTracked({ files }: Walk): boolean {
  return files.machine.root !== undefined;
}

function trackedOnDisk({ tracer, project }: Walk): ReadonlySet<string> | undefined {
  const root = isPlaceholder(project) ? undefined : tracer.workTreeOf(project)?.root;
  const tracked = root === undefined ? root : tracer.trackedPackagesIn(root);
  return tracked?.size ? tracked : undefined;
}

/** What a package manager has put there. It is hashed when a hook runs it, and nothing is guessed about it. */
export function isInstalled(walk: Walk, path: string): boolean {
  return isAmongPackages(path) && !isAllTracked(walk) && !trackedOnDisk(walk)?.has(foldCase(path.replace(/\/$/, "")));
}

/** The `node_modules` folders at and above a folder that hold tracked files. An install changes which is nearest, so all count. */
export function trackedPackageFolders(walk: Walk, folder: string): string[] {
  if (!isAllTracked(walk) && !trackedOnDisk(walk)) return [];
  return memo(walk.scope.trackedPackageFolders, folder, () =>
    ancestors(folder)
      .map((above) => join(above, "node_modules"))
      .filter((path) => !isInstalled(walk, `${path}/`) && walk.files.kind(path) === "folder"),
  );
}

/** npm scripts, `npx`, husky and lint-staged put these first on PATH, for all that they start. */
export function trackedBinFolders(walk: Walk, folder: string): string[] {
  return trackedPackageFolders(walk, folder).map((packages) => join(packages, ".bin"));
}
