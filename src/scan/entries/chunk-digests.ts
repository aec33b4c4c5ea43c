// Splits a long command into chunks and digests each. The baseline stores only the start of such a command, so these
// digests are how a change further on is located. They are stored, so the algorithm must not change.
import { sha256 } from "../../machine/sha256.ts";
import { DIGEST_LENGTH } from "../../model/entry.ts";
import type { Safe } from "../../model/safe.ts";

const MIN_CHUNK_LENGTH = 40;
const MAX_CHUNK_LENGTH = 160;
const MAX_CHUNKS = 256;

/**
 * Returns the end offset of each chunk. A rolling hash of the preceding characters chooses the ends, so an edit moves
 * only those near it. Chunks are long enough that their text cannot be guessed from a digest.
 */
export function findChunkEnds(fullLine: Safe): number[] {
  const ends: number[] = [];
  let [start, rollingHash] = [0, 0];
  for (let index = 0; index < fullLine.length - MIN_CHUNK_LENGTH && ends.length < MAX_CHUNKS - 1; index++) {
    rollingHash = ((rollingHash << 4) ^ Math.imul(fullLine.charCodeAt(index), 0x9e3779b1)) >>> 0;
    const length = index + 1 - start;
    if (length < MIN_CHUNK_LENGTH || (rollingHash >>> 27 !== 0 && length < MAX_CHUNK_LENGTH)) continue;
    start = index + 1;
    ends.push(start);
  }
  return [...ends, fullLine.length];
}

/** Returns the digests of all the chunks, joined together. */
export function computeChunkDigests(fullLine: Safe): string {
  const ends = findChunkEnds(fullLine);
  return ends.map((end, index) => sha256(fullLine.slice(ends[index - 1] ?? 0, end)).slice(0, DIGEST_LENGTH)).join("");
}
