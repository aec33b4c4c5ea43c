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
import { causeOf, errorCode, quietly } from "./errors.ts";
import { narrowedInside, subfoldersIn } from "./listings.ts";
import { type Content, type Disk, type Failure, type Inside, MAX_FILE_BYTES, MIB, tooLarge } from "./machine.ts";
import { bytesOfPath, pathFromBytes } from "./names.ts";
import { locate, narrowed } from "./paths.ts";
import { sha256 } from "./sha256.ts";

/** The largest file that is hashed. A sparse file can claim any size, and hashing it could take hours. */
const MAX_STREAMED_BYTES = 4096 * MIB;
const READ_WITHOUT_BLOCKING = constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOCTTY;
const MISSING = new Set(["ENOENT", "ENOTDIR", "ENAMETOOLONG", "ERR_INVALID_ARG_VALUE"]);

/**
 * Converts a path to the form that Node's `fs` needs: raw bytes if it has escaped bytes (see path-bytes.ts). A settings
 * file can contain the same escapes, and its tool opens U+FFFD for those, so the raw name is used only if it exists.
 */
export function native(path: string): string | Buffer {
  const bytes = path.isWellFormed() ? undefined : bytesOfPath(path);
  return bytes && quietly(() => lstatSync(bytes)) ? bytes : path;
}

/** Node decodes invalid UTF-8 as U+FFFD. A folder with such a name is listed again as bytes, which is slower. */
function isText(name: string): boolean {
  return !name.includes("\ufffd");
}

function failure(cause: string, stats: Stats | undefined): Failure {
  // A device gets a new inode and new times on every boot, so its device number is the fingerprint.
  const isDevice = stats?.isCharacterDevice() || stats?.isBlockDevice();
  return { cause, fingerprint: isDevice ? `${stats?.rdev}` : `${stats?.size}:${stats?.ino}:${stats?.ctimeMs}` };
}

/** Converts a system error to a `Failure`, or to undefined if the error means that the path does not exist. */
function failed(path: string, error: unknown): Failure | undefined {
  if (MISSING.has(errorCode(error) ?? "")) return undefined;
  return failure(causeOf(error), quietly(() => statSync(native(path))) ?? quietly(() => lstatSync(native(path))));
}

function irregular(stats: Stats): Failure {
  const what = stats.isDirectory()
    ? "a folder"
    : stats.isFIFO()
      ? "a FIFO"
      : stats.isSocket()
        ? "a socket"
        : "a device";
  const isNull = stats.isCharacterDevice() && stats.rdev === quietly(() => statSync("/dev/null").rdev);
  return { ...failure(`${what}, not a regular file`, stats), isNull };
}

/** Opens a regular file of at most `limit` bytes, passes it to `use`, and closes it. */
function withFile<T>(
  path: string,
  limit: number,
  use: (descriptor: number, stats: Stats) => T,
): T | Failure | undefined {
  let descriptor: number | undefined;
  try {
    const name = native(path);
    const stats = statSync(name, { throwIfNoEntry: false });
    if (!stats?.isFile()) return stats && irregular(stats);
    const twin = name === path ? undefined : statSync(path, { throwIfNoEntry: false });
    if (twin)
      return failure("its name is not UTF-8, and reads like another's", twin.ctimeMs > stats.ctimeMs ? twin : stats);
    if (stats.size > limit) return failure(tooLarge(limit), stats);
    // If the file has just become a FIFO or a device, opening still cannot block and reads are bounded.
    descriptor = openSync(name, READ_WITHOUT_BLOCKING);
    return use(descriptor, stats);
  } catch (error) {
    return failed(path, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Reads to the end, or to `maxBytes`. `size` is only a hint: files grow, and those under /proc report a size of 0. */
function readUpTo(descriptor: number, size: number, most: number): Buffer {
  let buffer = Buffer.allocUnsafe(Math.min(size + 1, most));
  let length = 0;
  while (length < most) {
    if (length === buffer.length) buffer = Buffer.concat([buffer], Math.min(2 * length + 4096, most));
    const count = readSync(descriptor, buffer, length, buffer.length - length, null);
    length += count;
    if (count === 0 || length === size) break;
  }
  return buffer.subarray(0, length);
}

function digestOpen(descriptor: number, stats: Stats): Content {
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
  const name = native(path);
  const isLink = quietly(() => lstatSync(name, { throwIfNoEntry: false })?.isSymbolicLink());
  return isLink ? quietly(() => pathFromBytes(readlinkSync(name, "buffer"))) : undefined;
}

function browse(folder: string): Inside | Failure | undefined {
  try {
    const inside: Inside = { folders: [], others: [], irregular: [] };
    const texts = readdirSync(native(folder), { withFileTypes: true });
    const areTexts = texts.every(({ name }) => isText(name));
    for (const one of areTexts ? texts : readdirSync(native(folder), { withFileTypes: true, encoding: "buffer" })) {
      const name = typeof one.name === "string" ? one.name : pathFromBytes(one.name);
      const isFile = one.isFile();
      const isFolder = !isFile && one.isDirectory();
      (isFolder ? inside.folders : inside.others).push(name);
      if (!isFile && !isFolder) inside.irregular.push(name);
    }
    return inside;
  } catch (error) {
    return failed(folder, error);
  }
}

export const disk: Disk = {
  browse: (folder, wanted) => narrowedInside(browse(folder), wanted),
  kind(path) {
    try {
      const stats = statSync(native(path), { throwIfNoEntry: false });
      return stats && (stats.isFile() ? "file" : stats.isDirectory() ? "folder" : "other");
    } catch (error) {
      return failed(path, error) && "other";
    }
  },
  real(path) {
    // The native call returns the letter case that is on disk, but fails on some Windows drives.
    const real =
      quietly(() => pathFromBytes(realpathSync.native(native(path), "buffer"))) ?? quietly(() => realpathSync(path));
    return real && process.platform === "win32" ? locate("win32", real, real) : real;
  },
  read: (path, limit) =>
    withFile(path, limit, (descriptor, stats) => {
      const bytes = readUpTo(descriptor, stats.size, limit + 1);
      return bytes.length > limit ? failure(tooLarge(limit), stats) : bytes;
    }),
  digest: (path) => withFile(path, MAX_STREAMED_BYTES, digestOpen),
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
      causeOf(error);
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
    return undefined;
  },
  list(folder, wanted) {
    try {
      const names = readdirSync(native(folder));
      const all = names.every(isText) ? names : readdirSync(native(folder), "buffer").map(pathFromBytes);
      return narrowed(all, wanted).sort();
    } catch (error) {
      return failed(folder, error);
    }
  },
  subfolders: (folder, andLinks) => subfoldersIn(browse(folder), andLinks),
  isExecutable: (path) => ((quietly(() => statSync(native(path)).mode) ?? 0) & 0o111) !== 0,
  spellings: (_folder, name) => [name],
};
