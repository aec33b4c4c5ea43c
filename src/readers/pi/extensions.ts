// The files that Pi loads from a folder of extensions, and from a package.

import { alternativesOf, fixedAndWild } from "../../machine/globs.ts";
import { basename, join, resolve } from "../../machine/paths.ts";
import { listOf, lookUp, stringsOf } from "../../parsers/value.ts";
import { onwardFrom, type SettingsFile, type Site } from "../api/read-context.ts";
import { eachFile, eachFolder, eachNamed, type Results } from "../api/results.ts";
import { ANY_CODE, asModule, codeFiles } from "../shared/hooks/code.ts";
import { unknownShape } from "../shared/hooks/handler.ts";
import { isFileAt, isFolderAt, isStrictJson, readPackage, withManifest } from "../shared/plugins/packages.ts";

export const EVENT = "extension";
const asExtension = asModule(EVENT);
const VISIBLE_CODE = codeFiles((path) => /^[^.].*\.[jt]s$/is.test(basename(path)));

/** It only chooses among what the other items give. */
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

/** One extension that is a folder: what its manifest lists, or else its index. `otherwise` is for a folder with neither. */
function readEntries(site: Site, folder: string, otherwise: () => Results = () => []): Results {
  function* read(manifests: SettingsFile[]): Results {
    let hasEntries = false;
    for (const manifest of manifests) {
      yield* readOddItems(manifest);
      for (const path of listedIn(manifest).map((item) => resolve(site.machine.platform, folder, item))) {
        hasEntries ||= site.machine.files.kind(path) !== undefined;
        if (isFolderAt(site, path)) yield readPackage(onwardFrom(manifest), path, EVENT);
        else yield eachNamed(manifest, path, "", ANY_CODE, asExtension);
      }
    }
    if (hasEntries && manifests.every(isStrictJson)) return;
    const indexes = ["index.ts", "index.js"].filter((name) => isFileAt(site, join(folder, name)));
    for (const name of indexes) yield eachFile(site, folder, name, ANY_CODE, asExtension);
    if (indexes.length === 0) yield* otherwise();
  }
  return [withManifest(site, folder, read)];
}

function* readEach(site: Site, folder: string): Results {
  yield eachFile(site, folder, "*", VISIBLE_CODE, asExtension);
  yield eachFolder(site, folder, "*", (inner) =>
    /^\.|^node_modules$/.test(basename(inner)) ? [] : readEntries(site, inner),
  );
}

/** A folder that is one extension, or else holds several. */
export function readExtensions(site: Site, folder: string): Results {
  return readEntries(site, folder, () => readEach(site, folder));
}

/** Versions differ on whether an index in `extensions/` itself hides the files beside it. */
export function readOwnFolder(site: Site, folder: string): Results {
  return [...readEntries(site, folder), ...readEach(site, folder)];
}

/** A package loads what its manifest lists, or else its `extensions/`, or else itself. */
export function readPiPackage(site: Site, root: string): Results {
  function* read(manifests: SettingsFile[]): Results {
    for (const manifest of manifests) {
      const onward = onwardFrom(manifest);
      yield* readOddItems(manifest);
      for (const item of listedIn(manifest).filter((one) => !isFilter(one))) {
        for (const [fixed, pattern] of /[*?]/.test(item)
          ? alternativesOf(item).map(fixedAndWild)
          : [[item, ""] as const]) {
          const base = resolve(site.machine.platform, root, fixed);
          yield eachNamed(manifest, base, pattern, ANY_CODE, asExtension);
          yield eachFolder(onward, base, pattern, (folder) => readExtensions(onward, folder));
        }
      }
    }
    if (manifests.some((manifest) => listedIn(manifest).length > 0 && isStrictJson(manifest))) return;
    if (isFolderAt(site, join(root, "extensions"))) yield* readExtensions(site, join(root, "extensions"));
    else yield readPackage(site, root, EVENT);
  }
  return [withManifest(site, root, read)];
}
