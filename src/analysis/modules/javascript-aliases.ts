// Resolves a JavaScript import that is not a path but still leads to local code, such as `#utils`, `@/lib/x` or the
// name of a workspace package.

import { ancestors, dirname, join, resolve } from "../../machine/paths.ts";
import { Table, toStringList, type Value } from "../../parsers/common/value.ts";
import { spendSteps, type TraceContext } from "../context/trace-context.ts";
import {
  findNearestFile,
  getFileKind,
  getRealPath,
  isFile,
  loadPackageJson,
  readSettingsTable,
} from "../files/file-queries.ts";
import { isGitRevision, isInstalled, listTrackedPackageFolders } from "../files/tracked-packages.ts";
import { findWorkspacePackages } from "../files/workspaces.ts";
import { resolveMappedImport } from "./import-maps.ts";

/** Returns every target in an `exports` or `imports` value, under all conditions (`import`, `require` and so on). */
function listTargets(value: Value | undefined): string[] {
  if (typeof value === "string") return [value];
  return Array.isArray(value) || value instanceof Table ? [...value.values()].flatMap(listTargets) : [];
}

/** Looks up a name in a table such as `imports` or `paths`. With `"@/*": ["src/*"]`, `@/a` maps to `src/a`. */
function applyMapping(table: Table | undefined, name: string): string[] {
  return [...(table ?? [])].flatMap(([key, value]) => {
    const [prefix = "", suffix] = key.split("*");
    const isMatch = suffix === undefined ? name === key : name.startsWith(prefix) && name.endsWith(suffix);
    const wildcardText = name.slice(prefix.length, name.length - (suffix?.length ?? 0));
    return isMatch ? listTargets(value).map((target) => target.replaceAll("*", () => wildcardText)) : [];
  });
}

/** Returns the targets that a package's `exports` has for a subpath such as `.` or `./utils`. */
function findExportTargets(manifest: Table | undefined, subpath: string): string[] {
  const exports = manifest?.get("exports");
  if (exports instanceof Table && exports.hasAny((key) => key.startsWith("."))) return applyMapping(exports, subpath);
  return subpath === "." ? listTargets(exports) : [];
}

/**
 * Returns the paths that an import name may stand for. The sources are the nearest package.json's `imports` and
 * `exports`, workspace packages, packages tracked by git, and the path mappings in tsconfig.json or deno.json.
 */
export function resolveImportAlias(
  context: TraceContext,
  folder: string,
  name: string,
  fromTypescript: boolean,
): string[] {
  const { machine } = context.files;
  const resolveTargets = (base: string, targets: string[]): string[] =>
    targets.map((target) => resolve(machine.platform, base, target));
  // Split `@scope/name/sub/path` into `@scope/name` and `/sub/path`.
  const [, packageName = "", subpath = ""] = /^((?:@[^/]+\/)?[^/]+)(.*)$/s.exec(name) ?? [];
  const paths: string[] = [];
  const manifestPath = findNearestFile(context, folder, ["package.json"]);
  const manifest = manifestPath === undefined ? undefined : loadPackageJson(context, manifestPath)?.manifest;
  if (manifestPath !== undefined && manifest) {
    const isSelfImport = manifest.string("name") === packageName;
    paths.push(
      ...resolveTargets(
        dirname(manifestPath),
        isSelfImport ? findExportTargets(manifest, `.${subpath}`) : applyMapping(manifest.table("imports"), name),
      ),
    );
  }
  const packageFolders = (isGitRevision(context) ? [] : ancestors(folder))
    .map((ancestor) => join(ancestor, "node_modules"))
    .filter((path) => getFileKind(context, path) === "folder");
  const installedPath = packageFolders
    .map((packageFolder) => join(packageFolder, packageName))
    .find((path) => getFileKind(context, path) === "folder");
  // Before an install, or in a git revision, node_modules has no symlink yet. Find the workspace package by its name.
  const packageRoot = installedPath
    ? getRealPath(context, installedPath)
    : [...findWorkspacePackages(context, folder)].find(([, candidate]) => candidate === packageName)?.[0];
  const listEntryPaths = (root: string): string[] => [
    root + subpath,
    ...resolveTargets(
      root,
      findExportTargets(loadPackageJson(context, join(root, "package.json"))?.manifest, `.${subpath}`),
    ),
  ];
  if (packageRoot && !isInstalled(context, `${packageRoot}/`)) paths.push(...listEntryPaths(packageRoot));
  for (const packageFolder of listTrackedPackageFolders(context, folder))
    paths.push(...listEntryPaths(join(packageFolder, packageName)));
  const config = fromTypescript ? findNearestFile(context, folder, ["tsconfig.json"]) : undefined;
  const configs = new Set(config === undefined ? [] : [config]);
  let base: string | undefined;
  const targets: [folder: string, targets: string[]][] = [];
  // The set grows during the loop, as each `extends` is found.
  for (const path of configs) {
    const table = readSettingsTable(context, path);
    const extendedConfigs = toStringList(table.get("extends"));
    if (extendedConfigs.length > 0 && !spendSteps(context, extendedConfigs.length)) break;
    const options = table.table("compilerOptions");
    base ??= resolveTargets(dirname(path), toStringList(options?.get("baseUrl")))[0];
    targets.push([dirname(path), applyMapping(options?.table("paths"), name)]);
    for (const candidate of resolveTargets(dirname(path), extendedConfigs))
      for (const file of [candidate, `${candidate}.json`])
        if (isFile(context, file)) configs.add(context.files.getRealPath(file));
  }
  return [
    ...paths,
    ...resolveMappedImport(context, folder, name),
    ...targets.flatMap(([folder, mappedTargets]) => resolveTargets(base ?? folder, mappedTargets)),
    ...(base ? resolveTargets(base, [name]) : []),
  ];
}
