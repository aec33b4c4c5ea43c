// Low-level access to the data directory. Files are replaced atomically, and new ones are private to the user.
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
import { describeSystemError, errorCode, ignoreSystemError, UserError } from "../machine/errors.ts";
import { isFailure, MIB } from "../machine/machine.ts";
import { ancestors, dirname, join } from "../machine/paths.ts";
import { sleep } from "../machine/sleep.ts";

/** The size limit for a data file, which is just under the longest string that Node can hold. */
export const MAX_DATA_BYTES = 500 * MIB;

/** Describes every file that is written to the data directory. The documentation's table is generated from this. */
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
    "The scan cache: the probes and the report of a `check` that found no change. The last 100 are kept, until the baseline changes.",
  "journal.jsonl": "The events that `watch` saw. At 1 MiB it replaces `journal.old.jsonl`.",
  "baseline.corrupt-<time>.json": "A corrupt baseline, copied before `accept` replaces it.",
  "baseline.format-<n>-<time>.json":
    "A baseline in an older format, redacted again and copied before it is first written in the current format.",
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

export function scanCachePath(directory: string, slot: string): string {
  return join(directory, `footprint.${slot}`);
}

/** Removes the scan cache's files, except for the newest `keepCount`. */
export function pruneScanCache(directory: string, keepCount = 0): void {
  const names = ignoreSystemError(() => readdirSync(directory))?.filter((name) => /^footprint\.\w+$/.test(name)) ?? [];
  if (names.length <= keepCount) return;
  const files = names
    .map((name) => join(directory, name))
    .map((path) => ({ path, modifiedAt: ignoreSystemError(() => statSync(path).mtimeMs) ?? 0 }));
  for (const { path } of files.sort((a, b) => b.modifiedAt - a.modifiedAt).slice(keepCount)) removeQuietly(path);
}

/** Whether both files exist and have the same owner, group and mode. */
export function hasSameAccess(path: string, otherPath: string): boolean {
  const [a, b] = [path, otherPath].map((file) => ignoreSystemError(() => statSync(file, { throwIfNoEntry: false })));
  return a !== undefined && a.uid === b?.uid && a.gid === b.gid && a.mode === b.mode;
}

/** Returns undefined if the file is missing, and throws a `UserError` if it cannot be read. */
export function readDataFile(path: string): Buffer | undefined {
  const bytes = disk.read(path, MAX_DATA_BYTES);
  if (isFailure(bytes)) throw new UserError(`cannot read ${path}: ${bytes.cause}`);
  return bytes;
}

/** Returns `<stem>.<pid>-<random>.<suffix>`. The process id lets later runs clean up after a process that died. */
export function createUniquePath(stem: string, suffix: "tmp" | "lock"): string {
  return `${stem}.${process.pid}-${Math.random().toString(36).slice(2, 10)}.${suffix}`;
}

export function makePrivateDirectory(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

export function removeQuietly(path: string): void {
  ignoreSystemError(() => unlinkSync(path));
}

/** Empties a regular file, unless its folder is read-only. A failure is ignored. */
export function truncateQuietly(path: string): void {
  ignoreSystemError(() => {
    accessSync(dirname(path), constants.W_OK);
    if (lstatSync(path).isFile()) truncateSync(path);
  });
}

/** Calls fsync where possible. Node's permission model and some file systems refuse it; the rename is still atomic. */
function flush(descriptor: number): void {
  try {
    fsyncSync(descriptor);
  } catch (error) {
    if (!["ERR_ACCESS_DENIED", "EINVAL", "ENOTSUP", "EPERM"].includes(errorCode(error) ?? "")) throw error;
  }
}

/**
 * Gives an open file the owner, group and mode of the file at `path`, so that whoever could read the old file can read
 * its replacement. Failures are ignored, since only root may give a file to another user.
 */
function copyAccess(descriptor: number, path: string): void {
  const old = ignoreSystemError(() => statSync(path, { throwIfNoEntry: false }));
  if (!old?.isFile()) return;
  const { uid, gid, mode } = fstatSync(descriptor);
  if (old.gid !== gid) ignoreSystemError(() => fchownSync(descriptor, uid, old.gid));
  if (old.uid !== uid) ignoreSystemError(() => fchownSync(descriptor, old.uid, old.gid));
  if (old.mode !== mode) ignoreSystemError(() => fchmodSync(descriptor, old.mode & 0o777));
}

/**
 * Renames a file over `path`, and retries for a while if that is refused. Windows refuses while a virus scanner, an
 * indexer or another run has the file open. Other systems do so only on a Windows drive or share, and their refusals
 * are usually permanent, so they get less time.
 */
export function renameOver(temporary: string, path: string, beforeEachTry?: () => void): void {
  let remainingMs = process.platform === "win32" ? 3000 : 100;
  for (let pauseMs = 5; ; pauseMs = Math.min(2 * pauseMs, 100)) {
    beforeEachTry?.();
    try {
      renameSync(temporary, path);
      return;
    } catch (error) {
      if (remainingMs <= 0 || !["EPERM", "EACCES", "EBUSY"].includes(errorCode(error) ?? "")) throw error;
    }
    sleep(pauseMs);
    remainingMs -= pauseMs;
  }
}

export interface WriteOptions {
  /** Wait until the data is on the disk, so that a power cut cannot leave an empty file. */
  durable?: boolean;
  /** The file whose owner and mode are copied. The default is the file that is being replaced. */
  accessFrom?: string;
  /** Called before each attempt to rename the new file into place. It can throw to cancel the write. */
  beforeRename?(): void;
}

/** Writes a temporary file and renames it over `path`, so that a crash leaves either the old file or the new one. */
export function writeAtomically(
  path: string,
  pieces: Iterable<string | Buffer>,
  { durable, accessFrom = path, beforeRename }: WriteOptions = {},
): void {
  const temporary = createUniquePath(path, "tmp");
  makePrivateDirectory(dirname(path));
  try {
    const descriptor = openSync(temporary, "wx", 0o600);
    try {
      for (const piece of pieces) writeFileSync(descriptor, piece);
      copyAccess(descriptor, accessFrom);
      if (durable) flush(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameOver(temporary, path, beforeRename);
  } catch (error) {
    removeQuietly(temporary);
    throw error;
  }
}

/** Appends text to a file, and returns the new size. It refuses to follow a link, and does not block on a FIFO. */
export function appendToFile(path: string, text: string): number {
  const { O_APPEND, O_CREAT, O_NOFOLLOW, O_NONBLOCK, O_WRONLY } = constants;
  const descriptor = openSync(path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK, 0o600);
  try {
    writeFileSync(descriptor, text);
    return fstatSync(descriptor).size;
  } finally {
    closeSync(descriptor);
  }
}

/** Returns the reason why the directory cannot be created or written to, if there is one. Nothing is written. */
export function findWriteObstacle(directory: string): string | undefined {
  const nearest = ancestors(directory).find((folder) => disk.kind(folder) !== undefined) ?? directory;
  if (disk.kind(nearest) === "file") return "a file is in the way";
  try {
    accessSync(nearest, constants.W_OK | constants.X_OK);
    return undefined;
  } catch (error) {
    return describeSystemError(error);
  }
}
