// The digests by which a change past the cut is placed, though the old text is not stored. Stored entries depend on them.
import { sha256 } from "../../machine/sha256.ts";
import { DIGEST_LENGTH } from "../../model/entry.ts";
import type { Safe } from "../../model/safe.ts";

const SHORTEST_STRETCH = 40;
const LONGEST_STRETCH = 160;
const MOST_STRETCHES = 256;

/**
 * Where each stretch of a text ends. That depends on the characters just before, so an edit moves only the ends near it.
 * A stretch is too long to be guessed from its digest.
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

export function outlineOf(whole: Safe): string {
  const ends = stretchesOf(whole);
  return ends.map((end, index) => sha256(whole.slice(ends[index - 1] ?? 0, end)).slice(0, DIGEST_LENGTH)).join("");
}
