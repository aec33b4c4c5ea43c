// The files of the data directory. Each is written whole or not at all, and a new one is private to the user.
import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  fchownSync,
  fstatSync,
  fsyncSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  statSync,
  truncateSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { disk } from "../machine/disk.ts";
import { causeOf, errorCode, quietly, UserError } from "../machine/errors.ts";
import { isFailure, MIB } from "../machine/machine.ts";
import { ancestors, dirname, join } from "../machine/paths.ts";
import { sleep } from "../machine/sleep.ts";

/** Just under the longest string that Node can hold. */
export const MAX_DATA_BYTES = 500 * MIB;

/** Every file that is written, for the manual. */
export const DATA_FILES = {
  "baseline.json": "The accepted entries. Written by `accept`, `review`, `forget` and a first `check`.",
  "latest.json": "The last `check`'s report, without its evidence.",
  "folders.json": "The last 1,000 folders that were checked and are not in the baseline, for `--all`.",
  "alarms.json": "The scopes that have pending changes, and digests of the changes that were last shown.",
  "marker.json":
    "Records that this directory has had a baseline, and whether it was deep, so that its loss is noticed.",
  secret:
    "A random key for the published ids and hashes of entries that hold a hidden value. Do not collect it with the reports.",
  "matched.json": "After an upgrade: the scopes that `check` or `watch` has found to match.",
  "footprint.<digest>":
    "What a quiet `check` asked, and its report. The last 100 are kept, until the baseline changes.",
  "journal.jsonl": "What `watch` saw. At 1 MiB it becomes `journal.old.jsonl`, in place of the one before.",
  "baseline.corrupt-<time>.json": "A corrupt baseline, copied before `accept` replaces it.",
  "baseline.format-<n>-<time>.json":
    "A baseline in an older format, copied with today's redaction before it is first written in today's format.",
  "<file>.<pid>-<random>.tmp": "A file being written, until it is renamed into place.",
  "baseline.<pid>-<random>.lock":
    "Held while the baseline, `folders.json`, `alarms.json`, `matched.json`, `secret` or the journal is written.",
} as const;

export function baselinePath(directory: string): string {
  return join(directory, "baseline.json");
}

export function alarmsPath(directory: string): string {
  return join(directory, "alarms.json");
}

export function footprintPath(directory: string, slot: string): string {
  return join(directory, `footprint.${slot}`);
}

/** Removes all but the newest few. */
export function dropFootprints(directory: string, kept = 0): void {
  const names = quietly(() => readdirSync(directory))?.filter((name) => /^footprint\.\w+$/.test(name)) ?? [];
  if (names.length <= kept) return;
  const files = names
    .map((name) => join(directory, name))
    .map((path) => ({ path, written: quietly(() => statSync(path).mtimeMs) ?? 0 }));
  for (const { path } of files.sort((a, b) => b.written - a.written).slice(kept)) remove(path);
}

/** Whether two files have one owner and one mode. */
export function hasSameAccess(path: string, other: string): boolean {
  const [a, b] = [path, other].map((one) => quietly(() => statSync(one, { throwIfNoEntry: false })));
  return a !== undefined && a.uid === b?.uid && a.gid === b.gid && a.mode === b.mode;
}

export function readWhole(path: string): Buffer | undefined {
  const bytes = disk.read(path, MAX_DATA_BYTES);
  if (isFailure(bytes)) throw new UserError(`cannot read ${path}: ${bytes.cause}`);
  return bytes;
}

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

/** A file that others were allowed to read stays so. Only root may keep another's name on it, so that can fail. */
function keepAccess(descriptor: number, path: string): void {
  const old = quietly(() => statSync(path, { throwIfNoEntry: false }));
  if (!old?.isFile()) return;
  const { uid, gid, mode } = fstatSync(descriptor);
  if (old.gid !== gid) quietly(() => fchownSync(descriptor, uid, old.gid));
  if (old.uid !== uid) quietly(() => fchownSync(descriptor, old.uid, old.gid));
  if (old.mode !== mode) quietly(() => fchmodSync(descriptor, old.mode & 0o777));
}

/**
 * Windows refuses to replace a file while a scanner, an indexer or another run has it open. Elsewhere that happens
 * only on a Windows drive or share, and a refusal is most often for good.
 */
export function renameOver(temporary: string, path: string, beforeEachTry?: () => void): void {
  let patience = process.platform === "win32" ? 3000 : 100;
  for (let pause = 5; ; pause = Math.min(2 * pause, 100)) {
    beforeEachTry?.();
    try {
      renameSync(temporary, path);
      return;
    } catch (error) {
      if (patience <= 0 || !["EPERM", "EACCES", "EBUSY"].includes(errorCode(error) ?? "")) throw error;
    }
    sleep(pause);
    patience -= pause;
  }
}

export interface WriteOptions {
  /** Wait until the data is on the disk, so that a power cut cannot leave an empty file. */
  durable?: boolean;
  /** The file whose owner and mode it takes, if not the one that it replaces. */
  like?: string;
  /** The last chance to back out, by throwing. */
  beforeRename?(): void;
}

export function writeWhole(
  path: string,
  pieces: Iterable<string | Buffer>,
  { durable, like = path, beforeRename }: WriteOptions = {},
): void {
  const temporary = ownName(path, "tmp");
  makeDirectory(dirname(path));
  try {
    const descriptor = openSync(temporary, "wx", 0o600);
    try {
      for (const piece of pieces) writeFileSync(descriptor, piece);
      keepAccess(descriptor, like);
      if (durable) flush(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameOver(temporary, path, beforeRename);
  } catch (error) {
    remove(temporary);
    throw error;
  }
}

/** Adds to a file's end, and gives its size. A link is not followed, and a FIFO cannot block. */
export function append(path: string, text: string): number {
  const { O_APPEND, O_CREAT, O_NOFOLLOW, O_NONBLOCK, O_WRONLY } = constants;
  const descriptor = openSync(path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK, 0o600);
  try {
    writeFileSync(descriptor, text);
    return fstatSync(descriptor).size;
  } finally {
    closeSync(descriptor);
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
