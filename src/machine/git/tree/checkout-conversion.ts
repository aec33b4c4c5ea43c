// Reproduces how git converts a blob on checkout, as far as the repository alone decides that. No filter is run.
// If the result cannot be determined, the file is reported as unreadable, and a script is followed as it was committed.
import { isAscii, isUtf8 } from "node:buffer";
import type { Failure } from "../../machine.ts";
import type { Attributes } from "./attributes.ts";

/** The git attributes whose effect this file reproduces. */
export const CONVERSION_ATTRIBUTES = ["ident", "working-tree-encoding", "filter"];

/** Encodings in which ASCII text has the same bytes as in ASCII. */
const EXTENDS_ASCII =
  /^(?:iso8859\d+|latin\d|(?:windows|cp)(?:125\d|93[26]|949|950|437|85\d|866)|koi8[ru]|s(?:hift)?jis|euc\w+|gb\w+|big5)$/;

/**
 * Applies the `ident` attribute, which puts the blob's id into `$Id$` and `$Id: anything$`. Git has two checkout code
 * paths, and they disagree on a marker that has blanks inside. Returns undefined for such a marker, unless it contains
 * only plain words, which are harmless either way.
 */
function expandIdent(bytes: Buffer, id: string): Buffer | undefined {
  let isUnambiguous = true;
  const expanded = bytes
    .toString("latin1")
    .replace(/\$Id(?::([^$\n]*))?\$(Id)?/g, (marker, inner = "", overlappingMarker) => {
      const hasBlanks = /\s/.test(inner.replace(/^ | $/g, ""));
      isUnambiguous &&= !overlappingMarker && (!hasBlanks || /^[\w .,:/+@-]*$/.test(inner));
      return hasBlanks ? marker : `$Id: ${id} $`;
    });
  return isUnambiguous ? Buffer.from(expanded, "latin1") : undefined;
}

/** Applies the `working-tree-encoding` attribute. Returns undefined for an encoding that is not supported here. */
function encodeForCheckout(bytes: Buffer, encoding: string): Buffer | undefined {
  const name = encoding.toLowerCase().replace(/[-_]/g, "");
  if (name === "utf8" || bytes.length === 0 || !isUtf8(bytes)) return bytes;
  const text = bytes.toString();
  const utf16 = /^utf16(le|be)?(bom)?$/.exec(name);
  if (utf16) {
    const units = Buffer.from(utf16[1] && !utf16[2] ? text : `\ufeff${text}`, "utf16le");
    return utf16[1] === "be" ? units.swap16() : units;
  }
  if (text.length === bytes.length && EXTENDS_ASCII.test(name)) return bytes;
  const latin = Buffer.from(text, "latin1");
  const isLatin = /^(?:iso88591|latin1|(?:windows|cp)1252)$/.test(name) && latin.toString("latin1") === text;
  return isLatin ? latin : undefined;
}

function applyAttributes(bytes: Buffer, id: string, attributes: Attributes): Buffer | undefined {
  const expanded = attributes.get("ident") === "" ? expandIdent(bytes, id) : bytes;
  const encoding = attributes.get("working-tree-encoding");
  return expanded && encoding ? encodeForCheckout(expanded, encoding) : expanded;
}

/**
 * Returns the bytes that a checkout would have. `variants` are the file's attributes on a case-sensitive and on a
 * case-insensitive system. Returns a `Failure` if they lead to different bytes, or the conversion is not supported.
 */
export function convertForCheckout(bytes: Buffer, id: string, variants: [Attributes, Attributes]): Buffer | Failure {
  const [exact, caseless] = variants.map((attributes) => applyAttributes(bytes, id, attributes));
  if (exact && caseless && (exact === caseless || exact.equals(caseless))) return exact;
  const cause = ".gitattributes makes git rewrite it on checkout, into something that cannot be told here";
  return {
    cause,
    committedBytes: bytes,
    fingerprint: `${id} ${variants.map((attributes) => attributes.get("working-tree-encoding"))}`,
  };
}

/** Whether these bytes are unaffected by `ident` and by any encoding that extends ASCII. */
export function isPlainText(bytes: Buffer): boolean {
  return isAscii(bytes) && !bytes.includes("$Id");
}

/** Converts a file from its `working-tree-encoding` to UTF-8. Returns undefined if it has none, or on failure. */
export function decodeWorkingTreeFile(bytes: Buffer, attributes: Attributes): Buffer | undefined {
  const encoding = attributes.get("working-tree-encoding")?.replace(/-?bom$/i, "");
  try {
    return encoding ? Buffer.from(new TextDecoder(encoding, { fatal: true }).decode(bytes)) : undefined;
  } catch {
    return undefined;
  }
}

export interface LfsPointer {
  sha256: string;
  size: number;
}

/** Parses a blob that Git LFS would replace. Like LFS, it accepts older version URLs, blank lines and extensions. */
export function parseLfsPointer(bytes: Buffer, variants: Attributes[]): LfsPointer | undefined {
  if (bytes.length > 1024 || !variants.some((attributes) => attributes.get("filter") === "lfs")) return undefined;
  const pointer =
    /^version https?:\S+\s+(?:ext-\S+ \S+\s+)*oid sha256:([\da-f]{64})\s+(?:ext-\S+ \S+\s+)*size \+?(\d+)$/;
  const [, sha256, size] = pointer.exec(bytes.toString().trim()) ?? [];
  return sha256 === undefined ? undefined : { sha256, size: Number(size) };
}
