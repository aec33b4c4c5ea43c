// Watches the packages that a plugin's code imports. They come and go with the plugin, so they are part of its code.

import { isBuiltin } from "node:module";
import { ancestors, join, relativeIfInside } from "../../machine/paths.ts";
import type { Script } from "../base/trace.ts";
import { addUnresolvedLoad, type ShellState } from "../context/shell-state.ts";
import type { TraceContext } from "../context/trace-context.ts";
import { loadWatchedFolder } from "../fallbacks/watched-folders.ts";
import { getFileKind, getLeafNode, readSettingsTable } from "../files/file-queries.ts";
import { findInFolder, readValue, watchUnfollowed } from "../files/program-files.ts";
import { isInstalled } from "../files/tracked-packages.ts";
import { PACKAGE_DEPENDENCIES } from "../tables/program-loads.ts";

/** The most packages, and files and folders in them, that are watched for one module. More would be slow and loud. */
const [MAX_PACKAGES, MAX_PATHS] = [20, 1000];
const IMPORTED_NAME = /\b(?:require|from|import) ?\(?["']([@\w][\w./@-]*)["']/g;

/** Returns the folders from `folder` up to the root of the hook's plugin, or none if the folder is not in the plugin. */
export function listFoldersInPlugin({ run: { pluginRoot } }: TraceContext, folder: string): string[] {
  return pluginRoot === undefined
    ? []
    : ancestors(folder).filter((ancestor) => relativeIfInside(pluginRoot, ancestor) !== undefined);
}

function listPackageNames(specifiers: readonly string[]): string[] {
  const names = specifiers.filter((specifier) => !isBuiltin(specifier));
  return [...new Set(names.flatMap((name) => /^(?:@[\w.-]+\/)?\w[\w.-]*(?=\/|$)/.exec(name)?.[0] ?? []))];
}

/** Finds a package in a plugin's `node_modules`, whether the plugin ships it or an install put it there. */
function findPackage(context: TraceContext, folder: string, name: string): string | undefined {
  return listFoldersInPlugin(context, folder)
    .map((owner) => join(owner, `node_modules/${name}`))
    .find((root) => getFileKind(context, root) === "folder");
}

/** Counts the files and folders in a package, and stops once there are more than `limit`. */
function countPaths({ files }: TraceContext, root: string, limit: number): number {
  const paths = [root];
  for (const path of paths) {
    const names = paths.length <= limit && files.getKind(path) === "folder" ? files.list(path) : [];
    for (const name of Array.isArray(names) ? names : []) if (name !== "node_modules") paths.push(join(path, name));
  }
  return paths.length;
}

/** Lists the packages that a package declares or that its text imports. It is not parsed, since that would be slow. */
function listDependencies(context: TraceContext, root: string, { files }: Script): string[] {
  const declared = readSettingsTable(context, join(root, "package.json")).table("dependencies")?.keys() ?? [];
  const findImports = (text: string): string[] => [...text.matchAll(IMPORTED_NAME)].map(([, name = ""]) => name);
  const imported = [...(files?.values() ?? [])].flatMap((file) => context.files.parse(file, "packages", findImports));
  return listPackageNames([...declared, ...imported]);
}

/**
 * If a plugin's module in `folder` imports a package, watches the plugin's table of dependencies. A package that is in
 * the plugin is watched as a folder, and so are the packages that it depends on. For any other, the hook is partly followed.
 */
export function watchPluginPackages(shell: ShellState, folder: string, specifiers: readonly string[]): void {
  const { context, node } = shell;
  const names = listPackageNames(specifiers);
  if (names.length === 0) return;
  const tables = listFoldersInPlugin(context, folder).flatMap((owner) =>
    findInFolder(shell, owner, PACKAGE_DEPENDENCIES),
  );
  for (const table of tables) watchUnfollowed(shell, table);
  const isDeclared = (name: string): boolean =>
    tables.some(({ keys = [], ...file }) => readValue(context, { ...file, keys: [...keys, name] }) !== null);
  const roots = new Set<string>();
  for (const name of names) {
    const root = findPackage(context, folder, name);
    if (root !== undefined) roots.add(root);
    else if (isDeclared(name))
      addUnresolvedLoad(shell, "imports packages from outside its plugin, which are not watched");
  }
  let [remainingPackages, remainingPaths] = [MAX_PACKAGES, MAX_PATHS];
  for (const root of roots) {
    const real = context.files.getRealPath(root);
    // A package that git tracks, or that is a link to local code, is followed like any other import.
    if (!isInstalled(context, `${real}/`)) continue;
    const count = remainingPackages-- > 0 ? countPaths(context, root, remainingPaths) : Number.POSITIVE_INFINITY;
    if (count > remainingPaths) {
      addUnresolvedLoad(shell, "imports packages that have too many files to watch");
      continue;
    }
    remainingPaths -= count;
    const script = loadWatchedFolder(context, root);
    node.next.push(getLeafNode(context, script, root));
    for (const name of listDependencies(context, root, script)) {
      // pnpm keeps a package's dependencies beside the target of its link.
      const dependency = findPackage(context, root, name) ?? findPackage(context, real, name);
      if (dependency !== undefined) roots.add(dependency);
    }
  }
}
