// The signs that a baseline has existed, so that a lost one is not taken for a first run. marker.json outlasts baseline.json,
// and the list in the home folder outlasts a whole data directory.

import { disk } from "../machine/disk.ts";
import { quietly } from "../machine/errors.ts";
import { isFailure, MIB } from "../machine/machine.ts";
import { isAbsolute, join } from "../machine/paths.ts";
import { decodings } from "../parsers/decode.ts";
import { baselinePath, writeWhole } from "./data-files.ts";
import { isObject, type Stored } from "./shapes.ts";

/** From the home folder, on every OS and whatever the environment says. */
export const DIRECTORY_LIST = ".config/gledach-snare/data-directories.json";

function markerPath(directory: string): string {
  return join(directory, "marker.json");
}

/** Empty if the file is missing or damaged. */
function readObject(path: string): Stored {
  const bytes = disk.read(path, MIB);
  try {
    const value: unknown = bytes && !isFailure(bytes) ? JSON.parse(decodings(bytes)[0]) : undefined;
    return isObject(value) ? value : {};
  } catch (error) {
    if (error instanceof SyntaxError) return {};
    throw error;
  }
}

/** A failure is not reported: a read-only folder still gives every answer. */
function writeIfChanged(path: string, value: Stored, like?: string): void {
  const text = JSON.stringify(value, undefined, 2);
  if (text !== JSON.stringify(readObject(path), undefined, 2)) quietly(() => writeWhole(path, [`${text}\n`], { like }));
}

export function hasMarker(directory: string): boolean {
  return disk.kind(markerPath(directory)) !== undefined;
}

export function isMarkedDeep(directory: string): boolean {
  return readObject(markerPath(directory)).deep === true;
}

export function writeMarker(directory: string, deep: boolean): void {
  writeIfChanged(markerPath(directory), { deep }, baselinePath(directory));
}

/** The usual data directories that have had a baseline, each with whether that was deep. */
export function listedDirectories(home: string): Map<string, boolean> {
  const rows = Object.entries(readObject(join(home, DIRECTORY_LIST))).filter(([directory]) => isAbsolute(directory));
  return new Map(rows.map(([directory, marker]) => [directory, isObject(marker) && marker.deep === true]));
}

/** Adds a directory to the list. Those without a baseline are dropped from it, because this baseline replaces theirs. */
export function listDirectory(home: string, directory: string, deep: boolean): void {
  const rows = [...listedDirectories(home).set(directory, deep)].filter(([one]) => disk.kind(baselinePath(one)));
  writeIfChanged(join(home, DIRECTORY_LIST), Object.fromEntries(rows.map(([one, isDeep]) => [one, { deep: isDeep }])));
}
