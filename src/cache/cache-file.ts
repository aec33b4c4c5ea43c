// Saves and loads the scan cache's files, `footprint.<slot>` in the data directory. A file contains, in order:
//
//   1. the cache key, and a line of JSON with the `CacheContents`;
//   2. for each packed folder, a line of JSON with its implied probes, which is parsed only if that folder has changed;
//   3. the report, from which latest.json is written again;
//   4. the SHA-256 of all of the above.
//
// A file that is damaged or has another key is treated as missing. Writing the baseline removes all the files. In a
// read-only data directory, the existing files are still used.
import { createHash } from "node:crypto";
import { disk } from "../machine/disk.ts";
import { ignoreSystemError } from "../machine/errors.ts";
import { isFailure, MIB } from "../machine/machine.ts";
import { sha256 } from "../machine/sha256.ts";
import { baselinePath, hasSameAccess, pruneScanCache, scanCachePath, writeAtomically } from "../store/data-files.ts";
import type { PackedProbes } from "./cache.ts";

/** Larger reports are not cached. A cache file is read whole, and must not need more memory than a scan would. */
export const MAX_CACHED_REPORT_BYTES = 32 * MIB;
const MAX_CACHE_FILE_BYTES = 128 * MIB;
const DIGEST_LENGTH = 64;
export const MAX_CACHE_FILES = 100;

/** Stands for a folder's path in the line of its probes, which halves the file. JSON never has this character unescaped. */
const FOLDER_MARK = "\t";

/** Returns a path as it is written within a JSON string. */
function quotePath(path: string): string {
  return JSON.stringify(path).slice(1, -1);
}

export interface CacheAddress {
  directory: string;
  /** The suffix of the file's name. Each way of running `check` (folder, operands and flags) has its own slot. */
  slot: string;
  /** A digest of everything besides the probes that decides the outcome, such as the baseline and the build. */
  key: string;
}

export interface CacheContents {
  probes: PackedProbes;
  /** The folders that the run added to folders.json for `--all`. The cache applies only while they are still there. */
  checkedFolders: string[];
  /** The text that the run wrote to stderr, which a cached run prints again. */
  warnings: string;
}

/** Returns undefined if there is no usable file for this slot and key. */
export function loadScanCache({
  directory,
  slot,
  key,
}: CacheAddress): (CacheContents & { report: Buffer }) | undefined {
  const path = scanCachePath(directory, slot);
  // Ignore a file whose owner or mode differs from the baseline's: it may come from someone who cannot edit that.
  const bytes = hasSameAccess(path, baselinePath(directory)) ? disk.read(path, MAX_CACHE_FILE_BYTES) : undefined;
  if (!bytes || isFailure(bytes) || bytes.toString("latin1", 0, key.length) !== key) return undefined;
  const body = bytes.subarray(0, -DIGEST_LENGTH);
  if (sha256(body) !== bytes.toString("latin1", body.length)) return undefined;
  let end = body.indexOf("\n");
  const contents: CacheContents = JSON.parse(body.toString("utf8", key.length, end));
  for (const folder of contents.probes.folders) {
    const [from, to] = [end + 1, body.indexOf(0x0a, end + 1)];
    folder.getImpliedProbes = () =>
      JSON.parse(body.toString("utf8", from, to).replaceAll(FOLDER_MARK, () => quotePath(folder.path)));
    end = to;
  }
  return { ...contents, report: body.subarray(end + 1) };
}

function* appendDigest(head: string, report: Iterable<string>): Iterable<string> {
  const hash = createHash("sha256").update(head);
  yield head;
  for (const piece of report) {
    hash.update(piece);
    yield piece;
  }
  yield hash.digest("hex");
}

/** Saves a cache file and removes the oldest ones. A failure is ignored, since it only makes the next check slower. */
export function saveScanCache(
  { directory, slot, key }: CacheAddress,
  contents: CacheContents,
  report: Iterable<string>,
): void {
  const lines = [
    JSON.stringify(contents),
    ...contents.probes.folders.map(({ path, getImpliedProbes }) =>
      JSON.stringify(getImpliedProbes()).replaceAll(quotePath(path), FOLDER_MARK),
    ),
  ];
  const head = `${key}${lines.join("\n")}\n`;
  if (head.length > MAX_CACHE_FILE_BYTES - MAX_CACHED_REPORT_BYTES) return;
  const pieces = appendDigest(head, report);
  ignoreSystemError(() =>
    writeAtomically(scanCachePath(directory, slot), pieces, { accessFrom: baselinePath(directory) }),
  );
  pruneScanCache(directory, MAX_CACHE_FILES);
}
