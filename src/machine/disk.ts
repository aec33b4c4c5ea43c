// Implements `Disk` on the real file system. Only regular files are opened, and never in a way that can block.

import { createHash } from "node:crypto";
import {
  closeSync,
  constants,
  lstatSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { describeSystemError, errorCode, ignoreSystemError } from "./errors.ts";
import { filterListing, getSubfolderNames } from "./folder-listing.ts";
import {
  type Disk,
  type Failure,
  type FileContent,
  type FolderListing,
  formatTooLarge,
  MAX_FILE_BYTES,
  MIB,
} from "./machine.ts";
import { pathFromBytes, pathToBytes } from "./path-bytes.ts";
import { filterNames, makeAbsolute } from "./paths.ts";
import { sha256 } from "./sha256.ts";

/** The largest file that is hashed. A sparse file can claim any size, and hashing it could take hours. */
const MAX_STREAMED_BYTES = 4096 * MIB;
const READ_WITHOUT_BLOCKING = constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOCTTY;
const NOT_FOUND_CODES = new Set(["ENOENT", "ENOTDIR", "ENAMETOOLONG", "ERR_INVALID_ARG_VALUE"]);

/**
 * Converts a path to the form that Node's `fs` needs: raw bytes if it has escaped bytes (see path-bytes.ts). A settings
 * file can contain the same escapes, and its tool opens U+FFFD for those, so the raw name is used only if it exists.
 */
export function toNativePath(path: string): string | Buffer {
  const bytes = path.isWellFormed() ? undefined : pathToBytes(path);
  return bytes && ignoreSystemError(() => lstatSync(bytes)) ? bytes : path;
}

/** Node decodes invalid UTF-8 as U+FFFD. A folder with such a name is listed again as bytes, which is slower. */
function isValidUtf8Name(name: string): boolean {
  return !name.includes("\ufffd");
}

function createFailure(cause: string, stats: Stats | undefined): Failure {
  // A device gets a new inode and new times on every boot, so its device number is the fingerprint.
  const isDevice = stats?.isCharacterDevice() || stats?.isBlockDevice();
  return { cause, fingerprint: isDevice ? `${stats?.rdev}` : `${stats?.size}:${stats?.ino}:${stats?.ctimeMs}` };
}

/** Converts a system error to a `Failure`, or to undefined if the error means that the path does not exist. */
function toFailure(path: string, error: unknown): Failure | undefined {
  if (NOT_FOUND_CODES.has(errorCode(error) ?? "")) return undefined;
  return createFailure(
    describeSystemError(error),
    ignoreSystemError(() => statSync(toNativePath(path))) ?? ignoreSystemError(() => lstatSync(toNativePath(path))),
  );
}

function describeIrregularFile(stats: Stats): Failure {
  const description = stats.isDirectory()
    ? "a folder"
    : stats.isFIFO()
      ? "a FIFO"
      : stats.isSocket()
        ? "a socket"
        : "a device";
  const isNull = stats.isCharacterDevice() && stats.rdev === ignoreSystemError(() => statSync("/dev/null").rdev);
  return { ...createFailure(`${description}, not a regular file`, stats), isNull };
}

/** Opens a regular file of at most `limit` bytes, passes it to `use`, and closes it. */
function withOpenFile<T>(
  path: string,
  limit: number,
  use: (descriptor: number, stats: Stats) => T,
): T | Failure | undefined {
  let descriptor: number | undefined;
  try {
    const name = toNativePath(path);
    const stats = statSync(name, { throwIfNoEntry: false });
    if (!stats?.isFile()) return stats && describeIrregularFile(stats);
    const lookalike = name === path ? undefined : statSync(path, { throwIfNoEntry: false });
    if (lookalike)
      return createFailure(
        "its name is not UTF-8, and reads like another's",
        lookalike.ctimeMs > stats.ctimeMs ? lookalike : stats,
      );
    if (stats.size > limit) return createFailure(formatTooLarge(limit), stats);
    // If the file has just become a FIFO or a device, opening still cannot block and reads are bounded.
    descriptor = openSync(name, READ_WITHOUT_BLOCKING);
    return use(descriptor, stats);
  } catch (error) {
    return toFailure(path, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Reads to the end, or to `maxBytes`. `size` is only a hint: files grow, and those under /proc report a size of 0. */
function readUpTo(descriptor: number, size: number, maxBytes: number): Buffer {
  let buffer = Buffer.allocUnsafe(Math.min(size + 1, maxBytes));
  let length = 0;
  while (length < maxBytes) {
    if (length === buffer.length) buffer = Buffer.concat([buffer], Math.min(2 * length + 4096, maxBytes));
    const count = readSync(descriptor, buffer, length, buffer.length - length, null);
    length += count;
    if (count === 0 || length === size) break;
  }
  return buffer.subarray(0, length);
}

function digestOpenFile(descriptor: number, stats: Stats): FileContent {
  const head = readUpTo(descriptor, stats.size, MAX_FILE_BYTES);
  if (stats.size <= head.length) return { sha256: sha256(head), size: head.length, head };
  const hash = createHash("sha256").update(head);
  const chunk = Buffer.allocUnsafe(MIB);
  let size = head.length;
  for (let count = 1; count > 0 && size < stats.size; size += count) {
    count = readSync(descriptor, chunk, 0, chunk.length, null);
    hash.update(chunk.subarray(0, count));
  }
  return { sha256: hash.digest("hex"), size, head };
}

/** Returns a symbolic link's target as it is stored, or undefined if the path is not a link. */
export function readLink(path: string): string | undefined {
  const name = toNativePath(path);
  const isLink = ignoreSystemError(() => lstatSync(name, { throwIfNoEntry: false })?.isSymbolicLink());
  return isLink ? ignoreSystemError(() => pathFromBytes(readlinkSync(name, "buffer"))) : undefined;
}

function browse(folder: string): FolderListing | Failure | undefined {
  try {
    const listing: FolderListing = { folders: [], others: [], irregular: [] };
    const dirents = readdirSync(toNativePath(folder), { withFileTypes: true });
    const areAllUtf8 = dirents.every(({ name }) => isValidUtf8Name(name));
    for (const dirent of areAllUtf8
      ? dirents
      : readdirSync(toNativePath(folder), { withFileTypes: true, encoding: "buffer" })) {
      const name = typeof dirent.name === "string" ? dirent.name : pathFromBytes(dirent.name);
      const isFile = dirent.isFile();
      const isFolder = !isFile && dirent.isDirectory();
      (isFolder ? listing.folders : listing.others).push(name);
      if (!isFile && !isFolder) listing.irregular.push(name);
    }
    return listing;
  } catch (error) {
    return toFailure(folder, error);
  }
}

export const disk: Disk = {
  browse: (folder, wanted) => filterListing(browse(folder), wanted),
  kind(path) {
    try {
      const stats = statSync(toNativePath(path), { throwIfNoEntry: false });
      return stats && (stats.isFile() ? "file" : stats.isDirectory() ? "folder" : "other");
    } catch (error) {
      return toFailure(path, error) && "other";
    }
  },
  real(path) {
    // The native call returns the letter case that is on disk, but fails on some Windows drives.
    const real =
      ignoreSystemError(() => pathFromBytes(realpathSync.native(toNativePath(path), "buffer"))) ??
      ignoreSystemError(() => realpathSync(path));
    return real && process.platform === "win32" ? makeAbsolute("win32", real, real) : real;
  },
  read: (path, limit) =>
    withOpenFile(path, limit, (descriptor, stats) => {
      const bytes = readUpTo(descriptor, stats.size, limit + 1);
      return bytes.length > limit ? createFailure(formatTooLarge(limit), stats) : bytes;
    }),
  digest: (path) => withOpenFile(path, MAX_STREAMED_BYTES, digestOpenFile),
  quickHash(path, scratch) {
    let descriptor: number | undefined;
    try {
      if (!path.isWellFormed()) return undefined;
      descriptor = openSync(path, READ_WITHOUT_BLOCKING);
      for (let length = 0; length < scratch.length; ) {
        const count = readSync(descriptor, scratch, length, scratch.length - length, null);
        if (count === 0) return sha256(scratch.subarray(0, length));
        length += count;
      }
    } catch (error) {
      if (errorCode(error) === undefined) throw error;
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
    return undefined;
  },
  list(folder, wanted) {
    try {
      const names = readdirSync(toNativePath(folder));
      const exactNames = names.every(isValidUtf8Name)
        ? names
        : readdirSync(toNativePath(folder), "buffer").map(pathFromBytes);
      return filterNames(exactNames, wanted).sort();
    } catch (error) {
      return toFailure(folder, error);
    }
  },
  subfolders: (folder, includeLinks) => getSubfolderNames(browse(folder), includeLinks),
  isExecutable: (path) => ((ignoreSystemError(() => statSync(toNativePath(path)).mode) ?? 0) & 0o111) !== 0,
  spellings: (_folder, name) => [name],
};
