// Writing in the data directory: private to the user, and whole or not at all.
import {
  accessSync,
  closeSync,
  constants,
  fsyncSync,
  lstatSync,
  mkdirSync,
  openSync,
  renameSync,
  truncateSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { disk } from "../machine/disk.ts";
import { causeOf, errorCode, quietly } from "../machine/errors.ts";
import { ancestors, dirname } from "../machine/paths.ts";

/** Every file that is written, for the manual. */
export const DATA_FILES = {
  "baseline.json": "The accepted entries. Written by `accept`, `forget` and a first `check`.",
  "latest.json": "The last `check`'s report.",
  "baseline.corrupt-<time>.json": "A corrupt baseline, copied before `accept` replaces it.",
  "<file>.<pid>-<random>.tmp": "A file being written, until it is renamed into place.",
  "baseline.<pid>-<random>.lock": "Held while the baseline is changed.",
} as const;

export function ownName(stem: string, suffix: "tmp" | "lock"): string {
  return `${stem}.${process.pid}-${Math.random().toString(36).slice(2, 10)}.${suffix}`;
}

export function makeDirectory(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

export function remove(path: string): void {
  quietly(() => unlinkSync(path));
}

/** Cuts a regular file to nothing, if its folder can still be written to. */
export function empty(path: string): void {
  quietly(() => {
    accessSync(dirname(path), constants.W_OK);
    if (lstatSync(path).isFile()) truncateSync(path);
  });
}

/** Node's permission model refuses fsync, as some file systems do. The rename is atomic without it. */
function flush(descriptor: number): void {
  try {
    fsyncSync(descriptor);
  } catch (error) {
    if (!["ERR_ACCESS_DENIED", "EINVAL", "ENOTSUP", "EPERM"].includes(errorCode(error) ?? "")) throw error;
  }
}

export interface WriteOptions {
  /** Wait until the data is on the disk, so that a power cut cannot leave an empty file. */
  durable?: boolean;
  /** The last chance to back out, by throwing. */
  beforeRename?(): void;
}

export function writeWhole(path: string, data: string | Buffer, { durable, beforeRename }: WriteOptions = {}): void {
  const temporary = ownName(path, "tmp");
  makeDirectory(dirname(path));
  try {
    const descriptor = openSync(temporary, "wx", 0o600);
    try {
      writeFileSync(descriptor, data);
      if (durable) flush(descriptor);
    } finally {
      closeSync(descriptor);
    }
    beforeRename?.();
    renameSync(temporary, path);
  } catch (error) {
    remove(temporary);
    throw error;
  }
}

/** Why the directory could not be written to or made, found without trying. */
export function writeObstacle(directory: string): string | undefined {
  const nearest = ancestors(directory).find((folder) => disk.kind(folder) !== undefined) ?? directory;
  if (disk.kind(nearest) === "file") return "a file is in the way";
  try {
    accessSync(nearest, constants.W_OK | constants.X_OK);
    return undefined;
  } catch (error) {
    return causeOf(error);
  }
}
