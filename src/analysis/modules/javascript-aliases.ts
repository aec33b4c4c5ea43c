// Resolves a JavaScript import that is not a path but still leads to local code, such as `#utils`, `@/lib/x` or the
// name of a workspace package.

import { ancestors, dirname, join, resolve } from "../../machine/paths.ts";
import { stringsOf, Table, type Value } from "../../parsers/value.ts";
import {
  findNearestFile,
  getFileKind,
  getRealPath,
  isFile,
  readPackage,
  readSettingsTable,
} from "../files/file-queries.ts";
import { isAllTracked, isInstalled, listTrackedPackageFolders } from "../files/tracked-packages.ts";
import { findWorkspacePackages } from "../files/workspaces.ts";
import { spendSteps, type TraceContext } from "../state.ts";

/** Returns every target in an `exports` or `imports` value, under all conditions (`import`, `require` and so on). */
function leavesOf(value: Value | undefined): string[] {
  if (typeof value === "string") return [value];
  return Array.isArray(value) || value instanceof Table ? [...value.values()].flatMap(leavesOf) : [];
}

/** Looks up a name in a table such as `imports` or `paths`. With `"@/*": ["src/*"]`, `@/a` maps to `src/a`. */
function mapped(table: Table | undefined, name: string): string[] {
  return [...(table ?? [])].flatMap(([key, value]) => {
    const [before = "", after] = key.split("*");
    const fits = after === undefined ? name === key : name.startsWith(before) && name.endsWith(after);
    const middle = name.slice(before.length, name.length - (after?.length ?? 0));
    return fits ? leavesOf(value).map((target) => target.replaceAll("*", () => middle)) : [];
  });
}

/** Returns the targets that a package's `exports` has for a subpath such as `.` or `./utils`. */
function exported(manifest: Table | undefined, subpath: string): string[] {
  const exports = manifest?.get("exports");
  if (exports instanceof Table && exports.hasAny((key) => key.startsWith("."))) return mapped(exports, subpath);
  return subpath === "." ? leavesOf(exports) : [];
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
  const from = (base: string, targets: string[]): string[] =>
    targets.map((target) => resolve(machine.platform, base, target));
  // Split `@scope/name/sub/path` into `@scope/name` and `/sub/path`.
  const [, packageName = "", inside = ""] = /^((?:@[^/]+\/)?[^/]+)(.*)$/s.exec(name) ?? [];
  const paths: string[] = [];
  const own = findNearestFile(context, folder, ["package.json"]);
  const manifest = own === undefined ? undefined : readPackage(context, own)?.manifest;
  if (own !== undefined && manifest) {
    const isOwn = manifest.string("name") === packageName;
    paths.push(
      ...from(dirname(own), isOwn ? exported(manifest, `.${inside}`) : mapped(manifest.table("imports"), name)),
    );
  }
  const places = (isAllTracked(context) ? [] : ancestors(folder))
    .map((above) => join(above, "node_modules"))
    .filter((path) => getFileKind(context, path) === "folder");
  const installed = places
    .map((place) => join(place, packageName))
    .find((path) => getFileKind(context, path) === "folder");
  // Before an install, or in a git revision, node_modules has no symlink yet. Find the workspace package by its name.
  const linked = installed
    ? getRealPath(context, installed)
    : [...findWorkspacePackages(context, folder)].find(([, other]) => other === packageName)?.[0];
  const entryPaths = (root: string): string[] => [
    root + inside,
    ...from(root, exported(readPackage(context, join(root, "package.json"))?.manifest, `.${inside}`)),
  ];
  if (linked && !isInstalled(context, `${linked}/`)) paths.push(...entryPaths(linked));
  for (const place of listTrackedPackageFolders(context, folder)) paths.push(...entryPaths(join(place, packageName)));
  const config = fromTypescript
    ? findNearestFile(context, folder, ["tsconfig.json", "deno.json", "deno.jsonc"])
    : undefined;
  const configs = new Set(config === undefined ? [] : [config]);
  let base: string | undefined;
  const targets: [folder: string, targets: string[]][] = [];
  // The set grows during the loop, as each `extends` is found.
  for (const path of configs) {
    const table = readSettingsTable(context, path);
    const others = stringsOf(table.get("extends"));
    if (others.length > 0 && !spendSteps(context, others.length)) break;
    const options = table.table("compilerOptions");
    base ??= from(dirname(path), stringsOf(options?.get("baseUrl")))[0];
    targets.push([dirname(path), [...mapped(options?.table("paths"), name), ...mapped(table.table("imports"), name)]]);
    for (const other of from(dirname(path), others))
      for (const file of [other, `${other}.json`]) if (isFile(context, file)) configs.add(context.files.real(file));
  }
  return [
    ...paths,
    ...targets.flatMap(([folder, some]) => from(base ?? folder, some)),
    ...(base ? from(base, [name]) : []),
  ];
}
