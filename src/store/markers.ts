// Records that a baseline has existed, so that a lost baseline is not mistaken for a first run. marker.json survives
// the deletion of baseline.json, and a list in the home folder survives the deletion of the whole data directory.

import { disk } from "../machine/disk.ts";
import { ignoreSystemError } from "../machine/errors.ts";
import { isFailure, MIB } from "../machine/machine.ts";
import { isAbsolute, join } from "../machine/paths.ts";
import { decodeAllWays } from "../parsers/common/decode.ts";
import { baselinePath, writeAtomically } from "./data-files.ts";
import { isJsonObject, type JsonObject } from "./json-object.ts";

/** The list's path, relative to the home folder. It is the same on every OS, and no variable can move it. */
export const DATA_DIRECTORY_LIST_PATH = ".config/gledach-snare/data-directories.json";

function markerPath(directory: string): string {
  return join(directory, "marker.json");
}

/** Returns an empty object if the file is missing or damaged. */
function readJsonObject(path: string): JsonObject {
  const bytes = disk.read(path, MIB);
  try {
    const value: unknown = bytes && !isFailure(bytes) ? JSON.parse(decodeAllWays(bytes)[0]) : undefined;
    return isJsonObject(value) ? value : {};
  } catch (error) {
    if (error instanceof SyntaxError) return {};
    throw error;
  }
}

/** A failure is ignored, because the commands must still work when the folder is read-only. */
function writeIfChanged(path: string, value: JsonObject, accessFrom?: string): void {
  const text = JSON.stringify(value, undefined, 2);
  if (text !== JSON.stringify(readJsonObject(path), undefined, 2))
    ignoreSystemError(() => writeAtomically(path, [`${text}\n`], { accessFrom }));
}

export function hasMarker(directory: string): boolean {
  return disk.kind(markerPath(directory)) !== undefined;
}

export function isMarkedDeep(directory: string): boolean {
  return readJsonObject(markerPath(directory)).deep === true;
}

export function writeMarker(directory: string, deep: boolean): void {
  writeIfChanged(markerPath(directory), { deep }, baselinePath(directory));
}

/** Returns the default data directories that have had a baseline, each with whether that baseline was deep. */
export function loadKnownDataDirectories(home: string): Map<string, boolean> {
  const rows = Object.entries(readJsonObject(join(home, DATA_DIRECTORY_LIST_PATH))).filter(([directory]) =>
    isAbsolute(directory),
  );
  return new Map(rows.map(([directory, marker]) => [directory, isJsonObject(marker) && marker.deep === true]));
}

/** Adds a directory to the list, and drops those whose baseline is gone, since the new baseline replaces theirs. */
export function registerDataDirectory(home: string, directory: string, deep: boolean): void {
  const rows = [...loadKnownDataDirectories(home).set(directory, deep)].filter(([path]) =>
    disk.kind(baselinePath(path)),
  );
  writeIfChanged(
    join(home, DATA_DIRECTORY_LIST_PATH),
    Object.fromEntries(rows.map(([path, isDeep]) => [path, { deep: isDeep }])),
  );
}
