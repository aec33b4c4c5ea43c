// Finds the files that Pi loads from an extensions folder or from a package.

import { alternativesOf, fixedAndWild } from "../../machine/globs.ts";
import { basename, join, resolve } from "../../machine/paths.ts";
import { listOf, lookUp, stringsOf } from "../../parsers/value.ts";
import { contextNamedBy, type ReadContext, type SettingsFile } from "../api/read-context.ts";
import { eachFile, eachFolder, eachNamed, type Results } from "../api/results.ts";
import { ANY_CODE, asModule, codeFiles } from "../shared/hooks/code.ts";
import { unknownShape } from "../shared/hooks/handler.ts";
import { isFileAt, isFolderAt, isStrictJson, readPackage, withManifest } from "../shared/plugins/packages.ts";

export const EVENT = "extension";
const asExtension = asModule(EVENT);
const VISIBLE_CODE = codeFiles((path) => /^[^.].*\.[jt]s$/is.test(basename(path)));

/** Whether a list item is a filter (`!x`, `+x` or `-x`), which only selects among what the other items load. */
export function isFilter(item: string): boolean {
  return /^[!+-]/.test(item);
}

function listedIn({ root }: SettingsFile): string[] {
  return stringsOf(root.table("pi")?.get("extensions"));
}

function readOddItems(manifest: SettingsFile): Results {
  const found = lookUp(manifest.root, ["pi", "extensions"]);
  const value = listOf(found?.value).filter((item) => typeof item !== "string");
  return unknownShape(manifest, { when: "start", event: EVENT }, { value, offset: found?.offset ?? 0 });
}

/** Reads a folder as one extension: the files that its package.json lists, or else its index, or else `fallback`. */
function readEntries(context: ReadContext, folder: string, otherwise: () => Results = () => []): Results {
  function* read(manifests: SettingsFile[]): Results {
    let hasEntries = false;
    for (const manifest of manifests) {
      yield* readOddItems(manifest);
      for (const path of listedIn(manifest).map((item) => resolve(context.machine.platform, folder, item))) {
        hasEntries ||= context.machine.files.kind(path) !== undefined;
        if (isFolderAt(context, path)) yield readPackage(contextNamedBy(manifest), path, EVENT);
        else yield eachNamed(manifest, path, "", ANY_CODE, asExtension);
      }
    }
    if (hasEntries && manifests.every(isStrictJson)) return;
    const indexes = ["index.ts", "index.js"].filter((name) => isFileAt(context, join(folder, name)));
    for (const name of indexes) yield eachFile(context, folder, name, ANY_CODE, asExtension);
    if (indexes.length === 0) yield* otherwise();
  }
  return [withManifest(context, folder, read)];
}

function* readEach(context: ReadContext, folder: string): Results {
  yield eachFile(context, folder, "*", VISIBLE_CODE, asExtension);
  yield eachFolder(context, folder, "*", (inner) =>
    /^\.|^node_modules$/.test(basename(inner)) ? [] : readEntries(context, inner),
  );
}

/** Reads a folder that is either a single extension or a collection of them. */
export function readExtensions(context: ReadContext, folder: string): Results {
  return readEntries(context, folder, () => readEach(context, folder));
}

/** Reads Pi's `extensions/` both ways, because versions differ on whether an index there hides the other files. */
export function readOwnFolder(context: ReadContext, folder: string): Results {
  return [...readEntries(context, folder), ...readEach(context, folder)];
}

/** Reads what Pi loads from a package: what its package.json lists, or else its `extensions/`, or else its main file. */
export function readPiPackage(context: ReadContext, root: string): Results {
  function* read(manifests: SettingsFile[]): Results {
    for (const manifest of manifests) {
      const onward = contextNamedBy(manifest);
      yield* readOddItems(manifest);
      for (const item of listedIn(manifest).filter((one) => !isFilter(one))) {
        for (const [fixed, pattern] of /[*?]/.test(item)
          ? alternativesOf(item).map(fixedAndWild)
          : [[item, ""] as const]) {
          const base = resolve(context.machine.platform, root, fixed);
          yield eachNamed(manifest, base, pattern, ANY_CODE, asExtension);
          yield eachFolder(onward, base, pattern, (folder) => readExtensions(onward, folder));
        }
      }
    }
    if (manifests.some((manifest) => listedIn(manifest).length > 0 && isStrictJson(manifest))) return;
    if (isFolderAt(context, join(root, "extensions"))) yield* readExtensions(context, join(root, "extensions"));
    else yield readPackage(context, root, EVENT);
  }
  return [withManifest(context, root, read)];
}
