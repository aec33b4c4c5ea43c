// Splits a long command into chunks and digests each. The baseline stores only the start of such a command, so these
// digests are how a change further on is located. They are stored, so the algorithm must not change.
import { sha256 } from "../../machine/sha256.ts";
import { DIGEST_LENGTH } from "../../model/entry.ts";
import type { Safe } from "../../model/safe.ts";

const SHORTEST_STRETCH = 40;
const LONGEST_STRETCH = 160;
const MOST_STRETCHES = 256;

/**
 * Returns the end offset of each chunk. A rolling hash of the preceding characters chooses the ends, so an edit moves
 * only those near it. Chunks are long enough that their text cannot be guessed from a digest.
 */
export function stretchesOf(whole: Safe): number[] {
  const ends: number[] = [];
  let [start, rolling] = [0, 0];
  for (let at = 0; at < whole.length - SHORTEST_STRETCH && ends.length < MOST_STRETCHES - 1; at++) {
    rolling = ((rolling << 4) ^ Math.imul(whole.charCodeAt(at), 0x9e3779b1)) >>> 0;
    const length = at + 1 - start;
    if (length < SHORTEST_STRETCH || (rolling >>> 27 !== 0 && length < LONGEST_STRETCH)) continue;
    start = at + 1;
    ends.push(start);
  }
  return [...ends, whole.length];
}

/** Returns the digests of all the chunks, joined together. */
export function outlineOf(whole: Safe): string {
  const ends = stretchesOf(whole);
  return ends.map((end, index) => sha256(whole.slice(ends[index - 1] ?? 0, end)).slice(0, DIGEST_LENGTH)).join("");
}
