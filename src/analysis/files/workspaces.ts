// Finds the packages of an npm, pnpm, yarn or bun workspace.

import { ancestors, basename, dirname, join, normalize } from "../../machine/paths.ts";
import { Table, toStringList } from "../../parsers/common/value.ts";
import { isPlaceholder } from "../context/empty-project.ts";
import { createPathTest, recordLookup } from "../context/project-lookups.ts";
import type { CommandCall } from "../context/shell-state.ts";
import type { TraceContext } from "../context/trace-context.ts";
import { isFile, loadPackageJson, readSettingsTable } from "./file-queries.ts";
import { expandGlob } from "./match-globs.ts";
import { resolvePath } from "./resolve-path.ts";
import { isInPackageFolder } from "./tracked-packages.ts";

function readWorkspacePatterns(context: TraceContext, folder: string): string[] {
  const npmWorkspaces = loadPackageJson(context, join(folder, "package.json"))?.manifest.get("workspaces");
  const pnpmWorkspace = readSettingsTable(context, join(folder, "pnpm-workspace.yaml"));
  return [npmWorkspaces, pnpmWorkspace].flatMap((setting) =>
    toStringList(setting instanceof Table ? setting.get("packages") : setting),
  );
}

/** Returns the packages of the nearest workspace in or above `start`, as a map from folder to package name. */
export function findWorkspacePackages(context: TraceContext, start: string): ReadonlyMap<string, string> {
  const { workspaces } = context.scope;
  if (isPlaceholder(start)) {
    recordLookup(context, `workspace ${start}`, () =>
      createPathTest(start, (inProject, realPath) => findWorkspacePackages(inProject, realPath).size > 0),
    );
    return new Map();
  }
  const folders = ancestors(start);
  const root = folders.find((folder) => workspaces.has(folder) || readWorkspacePatterns(context, folder).length > 0);
  const packages =
    workspaces.get(root ?? "") ??
    new Map(
      (root === undefined ? [] : readWorkspacePatterns(context, root))
        .filter((pattern) => !pattern.startsWith("!"))
        .flatMap((pattern) => expandGlob(context, normalize(join(root ?? "", `${pattern}/package.json`))))
        .filter((path) => isFile(context, path) && !isInPackageFolder(path))
        .map((path) => [dirname(path), loadPackageJson(context, path)?.manifest.string("name") ?? ""]),
    );
  // An incomplete result is not cached.
  if (!context.budget.frame.isIncomplete)
    for (const folder of root === undefined ? folders : folders.slice(0, folders.indexOf(root) + 1))
      workspaces.set(folder, packages);
  return packages;
}

/** Returns the folders of the packages that the selectors name. Returns all of them if any selector matches none. */
export function selectWorkspaceFolders(call: CommandCall, selectors: readonly string[]): string[] {
  const packages = findWorkspacePackages(call.shell.context, call.cwd);
  const selected = selectors.map((selector) =>
    [...packages].flatMap(([folder, name]) =>
      name === selector || basename(name) === selector || folder === resolvePath(call, selector) ? folder : [],
    ),
  );
  return selected.length > 0 && selected.every((folders) => folders.length > 0)
    ? selected.flat()
    : [...packages.keys()];
}
