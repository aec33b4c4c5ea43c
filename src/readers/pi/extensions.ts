// Finds the files that Pi loads from an extensions folder or from a package.

import { expandBraces, splitGlobPrefix } from "../../machine/globs.ts";
import { basename, join, resolve } from "../../machine/paths.ts";
import { lookUp, toList, toStringList } from "../../parsers/common/value.ts";
import { createChildContext, type ReadContext, type SettingsFile } from "../api/read-context.ts";
import { type Results, requestFiles, requestFolders, requestReferencedFiles } from "../api/results.ts";
import { ANY_CODE_FILE, codeFileFormat, createModuleReader } from "../shared/hooks/code-files.ts";
import { reportUnknownShape } from "../shared/hooks/handler.ts";
import {
  isExistingFile,
  isExistingFolder,
  isStrictJson,
  readPackage,
  requestPackageJson,
} from "../shared/plugins/packages.ts";

export const EXTENSION_EVENT = "extension";
const readExtensionModule = createModuleReader(EXTENSION_EVENT);
const VISIBLE_CODE = codeFileFormat((path) => /^[^.].*\.[jt]s$/is.test(basename(path)));

/** Whether a list item is a filter (`!x`, `+x` or `-x`), which only selects among what the other items load. */
export function isFilter(item: string): boolean {
  return /^[!+-]/.test(item);
}

function listDeclaredExtensions({ root }: SettingsFile): string[] {
  return toStringList(root.table("pi")?.get("extensions"));
}

function readMalformedItems(manifest: SettingsFile): Results {
  const found = lookUp(manifest.root, ["pi", "extensions"]);
  const value = toList(found?.value).filter((item) => typeof item !== "string");
  return reportUnknownShape(manifest, { when: "start", event: EXTENSION_EVENT }, { value, offset: found?.offset ?? 0 });
}

/** Reads a folder as one extension: the files that its package.json lists, or else its index, or else `fallback`. */
function readExtensionFolder(context: ReadContext, folder: string, fallback: () => Results = () => []): Results {
  function* read(manifests: SettingsFile[]): Results {
    let hasEntryPoints = false;
    for (const manifest of manifests) {
      yield* readMalformedItems(manifest);
      for (const path of listDeclaredExtensions(manifest).map((item) =>
        resolve(context.machine.platform, folder, item),
      )) {
        hasEntryPoints ||= context.machine.files.kind(path) !== undefined;
        if (isExistingFolder(context, path)) yield readPackage(createChildContext(manifest), path, EXTENSION_EVENT);
        else yield requestReferencedFiles(manifest, path, "", ANY_CODE_FILE, readExtensionModule);
      }
    }
    if (hasEntryPoints && manifests.every(isStrictJson)) return;
    const indexes = ["index.ts", "index.js"].filter((name) => isExistingFile(context, join(folder, name)));
    for (const name of indexes) yield requestFiles(context, folder, name, ANY_CODE_FILE, readExtensionModule);
    if (indexes.length === 0) yield* fallback();
  }
  return [requestPackageJson(context, folder, read)];
}

function* readEachExtension(context: ReadContext, folder: string): Results {
  yield requestFiles(context, folder, "*", VISIBLE_CODE, readExtensionModule);
  yield requestFolders(context, folder, "*", (subfolder) =>
    /^\.|^node_modules$/.test(basename(subfolder)) ? [] : readExtensionFolder(context, subfolder),
  );
}

/** Reads a folder that is either a single extension or a collection of them. */
export function readExtensions(context: ReadContext, folder: string): Results {
  return readExtensionFolder(context, folder, () => readEachExtension(context, folder));
}

/** Reads Pi's `extensions/` both ways, because versions differ on whether an index there hides the other files. */
export function readDefaultExtensions(context: ReadContext, folder: string): Results {
  return [...readExtensionFolder(context, folder), ...readEachExtension(context, folder)];
}

/** Reads what Pi loads from a package: what its package.json lists, else its `extensions/`, else its main file. */
export function readPiPackage(context: ReadContext, root: string): Results {
  function* read(manifests: SettingsFile[]): Results {
    for (const manifest of manifests) {
      const nestedContext = createChildContext(manifest);
      yield* readMalformedItems(manifest);
      for (const item of listDeclaredExtensions(manifest).filter((item) => !isFilter(item))) {
        for (const [fixed, pattern] of /[*?]/.test(item)
          ? expandBraces(item).map(splitGlobPrefix)
          : [[item, ""] as const]) {
          const base = resolve(context.machine.platform, root, fixed);
          yield requestReferencedFiles(manifest, base, pattern, ANY_CODE_FILE, readExtensionModule);
          yield requestFolders(nestedContext, base, pattern, (folder) => readExtensions(nestedContext, folder));
        }
      }
    }
    if (manifests.some((manifest) => listDeclaredExtensions(manifest).length > 0 && isStrictJson(manifest))) return;
    if (isExistingFolder(context, join(root, "extensions"))) yield* readExtensions(context, join(root, "extensions"));
    else yield readPackage(context, root, EXTENSION_EVENT);
  }
  return [requestPackageJson(context, root, read)];
}
