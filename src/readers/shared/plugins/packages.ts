// Code that a tool loads by a name: a module, the entry files of a package's folder, or a package that it fetches.

import { join, resolve } from "../../../machine/paths.ts";
import { type Found, stringsOf, Table, type Value } from "../../../parsers/value.ts";
import { contextNamedBy, type ReadContext, type SettingsFile } from "../../api/read-context.ts";
import { eachFile, eachNamed, type FilesRequest, type Result, type Results } from "../../api/results.ts";
import { JSON_FILE } from "../formats/formats.ts";
import { ANY_CODE, asModule, MODULE_FILE } from "../hooks/code.ts";
import type { Heading } from "../hooks/handler.ts";
import { runsAt } from "../hooks/launch.ts";
import { optionsIn } from "../values/options.ts";

/** `read` is given a file for each reading of the folder's package.json, and none if it has none. */
export function withManifest(
  context: ReadContext,
  folder: string,
  read: (manifests: SettingsFile[]) => Results,
): FilesRequest {
  return { kind: "files", context, base: folder, pattern: "package.json", format: JSON_FILE, namedIn: folder, read };
}

/** A tool passes over a manifest that is not, and loads what it would without one. */
export function isStrictJson({ opened }: SettingsFile): boolean {
  try {
    JSON.parse(opened.bytes.toString());
    return true;
  } catch {
    return false;
  }
}

export function isFileAt({ machine }: ReadContext, path: string): boolean {
  return ![undefined, "folder"].includes(machine.files.kind(path));
}

export function isFolderAt({ machine }: ReadContext, path: string): boolean {
  return machine.files.kind(path) === "folder";
}

/** The file that a manifest names, or those that a loader takes for it: with a suffix, or as a folder's index. */
function* readTarget(manifest: SettingsFile, path: string, event: string): Results {
  if (isFileAt(manifest.context, path)) return yield eachNamed(manifest, path, "", ANY_CODE, asModule(event));
  for (const suffix of ["js", "ts", "mjs", "cjs", "jsx", "tsx", "mts", "cts"])
    for (const stem of [path, join(path, "index")])
      yield eachNamed(manifest, `${stem}.${suffix}`, "", ANY_CODE, asModule(event));
}

/** The paths under an export, whichever of its conditions holds. Declarations of types are not loaded. */
function targetsOf(value: Value | undefined): string[] {
  if (Array.isArray(value)) return value.flatMap(targetsOf);
  if (!(value instanceof Table)) return stringsOf(value);
  return [...value].flatMap(([key, inner]) => (key === "types" || key.startsWith("./") ? [] : targetsOf(inner)));
}

/** What importing a folder loads. `subpaths` are the exports that the tool asks for, beside the main one. */
export function readPackage(
  context: ReadContext,
  folder: string,
  event: string,
  subpaths: readonly string[] = [],
): Result {
  return withManifest(context, folder, function* (manifests) {
    for (const manifest of manifests) {
      const { root } = manifest;
      const asked = subpaths.map((subpath) => root.table("exports")?.get(subpath));
      for (const target of new Set([...asked, root.get("exports"), root.get("main")].flatMap(targetsOf)))
        yield* readTarget(manifest, resolve(context.machine.platform, folder, target), event);
    }
    yield eachFile(context, folder, "index.*", MODULE_FILE, asModule(event));
  });
}

export interface Named extends Found {
  /** The name as the line shows it. `value` is what is hashed. */
  text: string;
  /** Where it is on this machine, if it is a path. */
  path?: string;
}

/** A setting that names code to load. A file is followed from it, and a folder is given to `readFolder`. */
export function* readNamed(
  file: SettingsFile,
  heading: Heading,
  { value, offset, text, path }: Named,
  readFolder: (context: ReadContext, folder: string) => Results,
): Results {
  const { context } = file;
  const isFolder = path !== undefined && isFolderAt(context, path);
  const written = Table.of({ loads: value });
  const fields = Table.of({ loads: value, options: optionsIn(context, written) });
  const runs =
    path === undefined || isFolder
      ? undefined
      : () => runsAt({ ...context, variables: { THIS_FILE: path } }, ["node", "${THIS_FILE}"], "posix");
  yield { kind: "finding", file, offset, ...heading, type: "code", fields, text: `loads ${text}`, runs };
  if (isFolder) yield* readFolder(contextNamedBy(file), path);
}
