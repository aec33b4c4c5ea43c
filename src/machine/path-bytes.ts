// Converts between file names as bytes and as strings. In a name that is not valid UTF-8, each non-ASCII byte is kept
// as a lone surrogate (U+DC80 to U+DCFF), so that different names stay different and each can be opened again.
import { isUtf8 } from "node:buffer";

const SURROGATE_BASE = 0xdc00;

export function pathFromBytes(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  const names = bytes.toString("latin1").split("/");
  const escapeBytes = (name: string): string =>
    name.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(SURROGATE_BASE + byte.charCodeAt(0)));
  return names
    .map((name) => (isUtf8(Buffer.from(name, "latin1")) ? Buffer.from(name, "latin1").toString() : escapeBytes(name)))
    .join("/");
}

export function pathToBytes(path: string): Buffer {
  const pieces = path.split(/([\udc80-\udcff])/u);
  return Buffer.concat(
    pieces.map((piece, index) =>
      index % 2 === 1 ? Buffer.of(piece.charCodeAt(0) - SURROGATE_BASE) : Buffer.from(piece),
    ),
  );
}
