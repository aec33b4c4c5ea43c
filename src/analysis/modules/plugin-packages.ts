// Watches the packages that a plugin's code imports. They come and go with the plugin, so they are part of its code.

import { isBuiltin } from "node:module";
import { ancestors, join, relativeIfInside } from "../../machine/paths.ts";
import type { ShellState } from "../context/shell-state.ts";
import type { TraceContext } from "../context/trace-context.ts";
import { loadWatchedFolder } from "../fallbacks/watched-folders.ts";
import { getFileKind, getLeafNode, isFile, readSettingsTable } from "../files/file-queries.ts";
import { findInFolder, watchUnfollowed } from "../files/program-files.ts";
import { isInstalled } from "../files/tracked-packages.ts";
import { PACKAGE_DEPENDENCIES } from "../tables/program-loads.ts";

/** The files that show that a package manager filled a folder's `node_modules`. */
const INSTALL_RECORDS = [
  ...[".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml"].map(
    (name) => `node_modules/${name}`,
  ),
  "bun.lock",
  "bun.lockb",
];

/** Returns the folders from `folder` up to the root of the hook's plugin, or none if the folder is not in the plugin. */
export function listFoldersInPlugin({ run: { pluginRoot } }: TraceContext, folder: string): string[] {
  return pluginRoot === undefined
    ? []
    : ancestors(folder).filter((ancestor) => relativeIfInside(pluginRoot, ancestor) !== undefined);
}

/** Finds a package that is shipped in a plugin's `node_modules`. What an install put there changes by itself. */
function findShippedPackage(context: TraceContext, folder: string, name: string): string | undefined {
  const owner = listFoldersInPlugin(context, folder).find(
    (candidate) => getFileKind(context, join(candidate, `node_modules/${name}`)) === "folder",
  );
  if (owner === undefined || INSTALL_RECORDS.some((record) => isFile(context, join(owner, record)))) return undefined;
  const root = join(owner, `node_modules/${name}`);
  // A package that git tracks, or that is a link to local code, is followed like any other import.
  return isInstalled(context, `${context.files.getRealPath(root)}/`) ? root : undefined;
}

/**
 * If a plugin's module in `folder` imports a package, watches the plugin's table of dependencies. A package that the
 * plugin ships is watched as a folder, and so are the packages that it depends on.
 */
export function watchPluginPackages(shell: ShellState, folder: string, specifiers: readonly string[]): void {
  const { context, node } = shell;
  const names = specifiers.flatMap((specifier) =>
    isBuiltin(specifier) ? [] : (/^(?:@[\w.-]+\/)?\w[\w.-]*(?=\/|$)/.exec(specifier)?.[0] ?? []),
  );
  if (names.length === 0) return;
  for (const candidate of listFoldersInPlugin(context, folder))
    for (const table of findInFolder(shell, candidate, PACKAGE_DEPENDENCIES)) watchUnfollowed(shell, table);
  const roots = new Set(names.flatMap((name) => findShippedPackage(context, folder, name) ?? []));
  for (const root of roots) {
    node.next.push(getLeafNode(context, loadWatchedFolder(context, root), root));
    for (const name of readSettingsTable(context, join(root, "package.json")).table("dependencies")?.keys() ?? []) {
      const dependency = findShippedPackage(context, root, name);
      if (dependency !== undefined) roots.add(dependency);
    }
  }
}
