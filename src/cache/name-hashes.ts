// Hashes that replace file names which may be secrets, so that the scan cache can watch a name without storing it.
import { foldCase } from "../machine/paths.ts";
import { sha256 } from "../machine/sha256.ts";

/** One name in this many falls into a stored bucket by chance, so the buckets cannot confirm a guessed password. */
export const BUCKETS_PER_NAME = 4096;

/**
 * Hashes a name to a number below `bucketCount`. Only ASCII letters and digits count, and case is ignored, so that all
 * spellings that a file system may treat as one name share a bucket. The hash (FNV-1a) is chosen for speed, since a
 * folder may hold very many names. A collision, even a deliberate one, only causes a full scan.
 */
export function hashToBucket(name: string, bucketCount: number): number {
  const folded = foldCase(name);
  let hash = 0x811c9dc5;
  for (let index = 0; index < folded.length; index++) {
    const code = folded.charCodeAt(index);
    if ((code >= 0x61 && code <= 0x7a) || (code >= 0x30 && code <= 0x39)) hash = Math.imul(hash ^ code, 0x01000193);
  }
  return (Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) >>> 0) % bucketCount;
}

/** The prefix of a path segment that was replaced with its hash. No real file name can contain NUL. */
export const HASHED_NAME_PREFIX = "\0";

/** Returns the text that is stored in place of an existing file's name, if that name looks like a secret. */
export function hashName(name: string): string {
  return HASHED_NAME_PREFIX + sha256(name).slice(0, 8);
}
