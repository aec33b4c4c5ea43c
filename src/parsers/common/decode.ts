// Decodes a file's bytes as UTF-8, UTF-16 or UTF-32.
//
// Saving a command with `café.sh` again as Windows-1252 is a change, because to the tool it then names another file.

/**
 * Returns every text that the bytes may stand for, with the one that the author meant first. A UTF-16 or UTF-32 file is
 * also decoded as UTF-8, because tools read it that way and a crafted file can be meaningful in both encodings.
 * Invalid UTF-8 becomes U+FFFD, as it does for the tools.
 */
export function decodeAllWays(bytes: Buffer): [string, ...string[]] {
  const utf8 = stripByteOrderMarks(bytes.toString("utf8"));
  const wide = decodeWide(bytes);
  return wide === undefined ? [utf8] : [stripByteOrderMarks(wide), utf8];
}

function stripByteOrderMarks(text: string): string {
  let start = 0;
  while (text.charCodeAt(start) === 0xfeff) start++;
  return text.slice(start);
}

/** Decodes UTF-16 or UTF-32, detected by a byte-order mark or by the zero bytes of an ASCII first character. */
function decodeWide(bytes: Buffer): string | undefined {
  const [a, b, c, d] = bytes;
  if (b === undefined) return undefined;
  const isLittleEndian = (a === 0xff && b === 0xfe) || (a !== 0 && b === 0);
  if (isLittleEndian && c === 0 && d === 0) return decodeUtf32(bytes, (at) => bytes.readUInt32LE(at));
  if (isLittleEndian) return bytes.toString("utf16le");
  if (a === 0 && b === 0 && (c !== 0 || d !== 0)) return decodeUtf32(bytes, (at) => bytes.readUInt32BE(at));
  if (!((a === 0xfe && b === 0xff) || (a === 0 && b !== 0))) return undefined;
  const swapped = Buffer.from(bytes.subarray(0, bytes.length - (bytes.length % 2))).swap16();
  return swapped.toString("utf16le");
}

function decodeUtf32(bytes: Buffer, readCodePoint: (at: number) => number): string {
  const units = Buffer.alloc(bytes.length);
  let length = 0;
  for (let at = 0; at + 4 <= bytes.length; at += 4) {
    const point = readCodePoint(at);
    if (point <= 0xffff) length = units.writeUInt16LE(point, length);
    else length += units.write(String.fromCodePoint(point > 0x10ffff ? 0xfffd : point), length, "utf16le");
  }
  return units.toString("utf16le", 0, length);
}
