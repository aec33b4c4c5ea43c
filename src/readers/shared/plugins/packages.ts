// Reads JavaScript that a tool loads by name: a module, the entry points of a package folder, or a fetched package.

import { join, resolve } from "../../../machine/paths.ts";
import { type LocatedValue, Table, toStringList, type Value } from "../../../parsers/common/value.ts";
import { createChildContext, type ReadContext, type SettingsFile } from "../../api/read-context.ts";
import {
  type FilesRequest,
  type Result,
  type Results,
  requestFiles,
  requestReferencedFiles,
} from "../../api/results.ts";
import { JSON_FILE } from "../formats/formats.ts";
import { ANY_CODE_FILE, createModuleReader, MODULE_FILE } from "../hooks/code-files.ts";
import type { FindingHeader } from "../hooks/handler.ts";
import { createRuns } from "../hooks/handler-commands.ts";
import { findUsedSubstitutions } from "../values/substitutions.ts";

/** Requests the folder's package.json. `read` receives its interpretations, or an empty list if there is no file. */
export function requestPackageJson(
  context: ReadContext,
  folder: string,
  read: (manifests: SettingsFile[]) => Results,
): FilesRequest {
  return { kind: "files", context, base: folder, pattern: "package.json", format: JSON_FILE, namedIn: folder, read };
}

/** Tests for strictly valid JSON. Tools ignore an invalid package.json, and load what they would without one. */
export function isStrictJson({ content }: SettingsFile): boolean {
  try {
    JSON.parse(content.bytes.toString());
    return true;
  } catch {
    return false;
  }
}

export function isExistingFile({ machine }: ReadContext, path: string): boolean {
  return ![undefined, "folder"].includes(machine.files.kind(path));
}

export function isExistingFolder({ machine }: ReadContext, path: string): boolean {
  return machine.files.kind(path) === "folder";
}

/** Reads an entry point. If the exact path is not a file, tries `<path>.js`, `<path>/index.js` and so on. */
function* readEntryPoint(manifest: SettingsFile, path: string, event: string): Results {
  if (isExistingFile(manifest.context, path))
    return yield requestReferencedFiles(manifest, path, "", ANY_CODE_FILE, createModuleReader(event));
  for (const suffix of ["js", "ts", "mjs", "cjs", "jsx", "tsx", "mts", "cts"])
    for (const stem of [path, join(path, "index")])
      yield requestReferencedFiles(manifest, `${stem}.${suffix}`, "", ANY_CODE_FILE, createModuleReader(event));
}

/** Collects the paths of an `exports` value under all its conditions. Subpaths and `types` are skipped. */
function listExportTargets(value: Value | undefined): string[] {
  if (Array.isArray(value)) return value.flatMap(listExportTargets);
  if (!(value instanceof Table)) return toStringList(value);
  return [...value].flatMap(([key, inner]) =>
    key === "types" || key.startsWith("./") ? [] : listExportTargets(inner),
  );
}

/** Reads the files that importing a folder may load. `subpaths` lists further exports that the tool imports. */
export function readPackage(
  context: ReadContext,
  folder: string,
  event: string,
  subpaths: readonly string[] = [],
): Result {
  return requestPackageJson(context, folder, function* (manifests) {
    for (const manifest of manifests) {
      const { root } = manifest;
      const subpathExports = subpaths.map((subpath) => root.table("exports")?.get(subpath));
      for (const target of new Set(
        [...subpathExports, root.get("exports"), root.get("main")].flatMap(listExportTargets),
      ))
        yield* readEntryPoint(manifest, resolve(context.machine.platform, folder, target), event);
    }
    yield requestFiles(context, folder, "index.*", MODULE_FILE, createModuleReader(event));
  });
}

/** A setting's reference to a module or package. */
export interface CodeReference extends LocatedValue {
  /** The reference as it is shown to the user. Only `value` is hashed. */
  text: string;
  /** The absolute path, if the reference is to a local file or folder. */
  path?: string;
}

/** Reports a setting that names code to load. A local file is followed, and a folder is passed to `readFolder`. */
export function* readCodeReference(
  file: SettingsFile,
  header: FindingHeader,
  { value, offset, text, path }: CodeReference,
  readFolder: (context: ReadContext, folder: string) => Results,
): Results {
  const { context } = file;
  const isFolder = path !== undefined && isExistingFolder(context, path);
  const reference = Table.of({ loads: value });
  const fields = Table.of({ loads: value, options: findUsedSubstitutions(context, reference) });
  const runs =
    path === undefined || isFolder
      ? undefined
      : () => createRuns({ ...context, variables: { THIS_FILE: path } }, ["node", "${THIS_FILE}"], "posix");
  yield { kind: "finding", file, offset, ...header, type: "code", fields, text: `loads ${text}`, runs };
  if (isFolder) yield* readFolder(createChildContext(file), path);
}
