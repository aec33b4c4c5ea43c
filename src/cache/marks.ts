// Stand-ins for names that may be secrets, by which a footprint still notices such a name in a folder.
import { foldCase } from "../machine/paths.ts";
import { sha256 } from "../machine/sha256.ts";

/** One name in this many matches a folder's set of hashes by chance, so the set cannot confirm a guessed name. */
export const ONE_IN = 4096;

/**
 * A number below `range`. It is the same for all the spellings that a file system may take for one name, and it is quick to
 * work out (FNV-1a), since a folder may hold very many names. A name that is made to share a mark only causes a scan.
 */
export function bucketOf(name: string, range: number): number {
  const folded = foldCase(name);
  let hash = 0x811c9dc5;
  for (let at = 0; at < folded.length; at++) {
    const code = folded.charCodeAt(at);
    if ((code >= 0x61 && code <= 0x7a) || (code >= 0x30 && code <= 0x39)) hash = Math.imul(hash ^ code, 0x01000193);
  }
  return (Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) >>> 0) % range;
}

/** Starts a name that stands for one which is there. No real name holds this character. */
export const HIDDEN = "\0";

export function hiddenName(name: string): string {
  return HIDDEN + sha256(name).slice(0, 8);
}
