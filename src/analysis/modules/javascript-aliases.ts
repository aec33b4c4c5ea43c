// A JavaScript import whose name is not a path, and which leads to local code all the same.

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

/** Every target under any condition. */
function leavesOf(value: Value | undefined): string[] {
  if (typeof value === "string") return [value];
  return Array.isArray(value) || value instanceof Table ? [...value.values()].flatMap(leavesOf) : [];
}

/** What a table such as `imports` or `paths` makes of a name. A key may have one `*`. */
function mapped(table: Table | undefined, name: string): string[] {
  return [...(table ?? [])].flatMap(([key, value]) => {
    const [before = "", after] = key.split("*");
    const fits = after === undefined ? name === key : name.startsWith(before) && name.endsWith(after);
    const middle = name.slice(before.length, name.length - (after?.length ?? 0));
    return fits ? leavesOf(value).map((target) => target.replaceAll("*", () => middle)) : [];
  });
}

function exported(manifest: Table | undefined, subpath: string): string[] {
  const exports = manifest?.get("exports");
  if (exports instanceof Table && exports.hasAny((key) => key.startsWith("."))) return mapped(exports, subpath);
  return subpath === "." ? leavesOf(exports) : [];
}

/** The paths that the name may stand for: by a package's `imports` and `exports`, a workspace's link, or TypeScript's and Deno's tables. */
export function resolveImportAlias(
  context: TraceContext,
  folder: string,
  name: string,
  fromTypescript: boolean,
): string[] {
  const { machine } = context.files;
  const from = (base: string, targets: string[]): string[] =>
    targets.map((target) => resolve(machine.platform, base, target));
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
  // Before an install, as in a revision, a workspace's package is where its link will lead.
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
