// Digests each line of a script, so that an edit can be located and measured when the old text is not available.
//
// A digest is short, so that it cannot confirm a guess at its line for certain. The hash has a random key for each
// file, so that the author of an edit cannot craft a line that passes for an old one.
//
// A digest has 18 bits, so without the key an edited line passes for the old one about once in 260,000 tries. If no
// line seems to differ, the whole script is shown. Anyone who can read the baseline has the key, and can craft such a
// line or rule out most wrong guesses at one. That is why line-digester.ts keeps no digests for a file that may hold
// secrets.
import { randomBytes } from "node:crypto";

const BASE64URL = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const KEY_BYTES = 9;
// Lengths in base64url characters. Stored baselines depend on them, and on the hash.
const [KEY_LENGTH, LINE_DIGEST_LENGTH] = [12, 3];
const STORED_FORM = /^[\w-]{12,}$/;
const LINE_FEED = 10;

const MAX_DIGESTED_BYTES = 256 * 1024;
const MAX_DIGESTED_LINES = 5000;
/** A file whose lines are longer than this on average is minified, so that any edit changes most of it. */
const MAX_AVERAGE_LINE_BYTES = 500;

/** Lines are found in the bytes, which does not work for a binary file, or after a UTF-16 byte-order mark. */
function hasByteLines(bytes: Buffer): boolean {
  return (bytes[0] ?? 0) < 0xfe && !bytes.includes(0);
}

function digestLines(key: string, bytes: Buffer): string {
  const keyBytes = Buffer.from(key, "base64url");
  const [seed, multiplier] = [keyBytes.readInt32BE(0), keyBytes.readInt32BE(4) | 1];
  let digests = "";
  for (let at = 0; at < bytes.length; ) {
    let hash = seed;
    // The line feed is hashed too, so that the last byte of the text is mixed as well as the others.
    for (let byte = 0; byte !== LINE_FEED; at++) {
      byte = at < bytes.length ? (bytes[at] as number) : LINE_FEED;
      hash = Math.imul(hash ^ (hash >>> 15) ^ byte, multiplier);
    }
    digests += BASE64URL.charAt(hash >>> 26) + BASE64URL[(hash >>> 20) & 63] + BASE64URL[(hash >>> 14) & 63];
  }
  return digests;
}

/** Returns a new key and each line's digest as one string, or undefined for a binary, minified or very long file. */
export function computeLineDigests(bytes: Buffer): string | undefined {
  if (bytes.length > MAX_DIGESTED_BYTES || !hasByteLines(bytes)) return undefined;
  const key = randomBytes(KEY_BYTES).toString("base64url");
  const digests = digestLines(key, bytes);
  const lineCount = digests.length / LINE_DIGEST_LENGTH;
  return lineCount <= MAX_DIGESTED_LINES && bytes.length <= lineCount * MAX_AVERAGE_LINE_BYTES
    ? key + digests
    : undefined;
}

/** Returns the stored digests, and those of a new text under the same key. Undefined if they cannot be compared. */
export function listComparableDigests(stored: string, now: Buffer): { old: string[]; now: string[] } | undefined {
  if (!STORED_FORM.test(stored) || stored.length % LINE_DIGEST_LENGTH !== 0 || !hasByteLines(now)) return undefined;
  const split = (digests: string): string[] =>
    Array.from({ length: digests.length / LINE_DIGEST_LENGTH }, (_, index) =>
      digests.slice(index * LINE_DIGEST_LENGTH, (index + 1) * LINE_DIGEST_LENGTH),
    );
  return { old: split(stored.slice(KEY_LENGTH)), now: split(digestLines(stored.slice(0, KEY_LENGTH), now)) };
}
