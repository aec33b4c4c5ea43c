// Reproduces how git converts a blob on checkout, as far as the repository alone decides that. No filter is run.
import { isAscii, isUtf8 } from "node:buffer";
import type { Failure } from "../machine.ts";
import type { Attributes } from "./attributes.ts";

/** The git attributes whose effect this file reproduces. */
export const CONVERTING = ["ident", "working-tree-encoding", "filter"];

/** Encodings in which ASCII text has the same bytes as in ASCII. */
const EXTENDS_ASCII =
  /^(?:iso8859\d+|latin\d|(?:windows|cp)(?:125\d|93[26]|949|950|437|85\d|866)|koi8[ru]|s(?:hift)?jis|euc\w+|gb\w+|big5)$/;

/**
 * Applies the `ident` attribute, which puts the blob's id into `$Id$` and `$Id: anything$`. Git has two checkout code
 * paths, and they disagree on a marker that has blanks inside. Returns undefined for such a marker, unless it contains
 * only plain words, which are harmless either way.
 */
function withIdent(bytes: Buffer, id: string): Buffer | undefined {
  let isSure = true;
  const expanded = bytes.toString("latin1").replace(/\$Id(?::([^$\n]*))?\$(Id)?/g, (all, inner = "", again) => {
    const hasBlanks = /\s/.test(inner.replace(/^ | $/g, ""));
    isSure &&= !again && (!hasBlanks || /^[\w .,:/+@-]*$/.test(inner));
    return hasBlanks ? all : `$Id: ${id} $`;
  });
  return isSure ? Buffer.from(expanded, "latin1") : undefined;
}

/** Applies the `working-tree-encoding` attribute. Returns undefined for an encoding that is not supported here. */
function encoded(bytes: Buffer, encoding: string): Buffer | undefined {
  const name = encoding.toLowerCase().replace(/[-_]/g, "");
  if (name === "utf8" || bytes.length === 0 || !isUtf8(bytes)) return bytes;
  const text = bytes.toString();
  const wide = /^utf16(le|be)?(bom)?$/.exec(name);
  if (wide) {
    const units = Buffer.from(wide[1] && !wide[2] ? text : `\ufeff${text}`, "utf16le");
    return wide[1] === "be" ? units.swap16() : units;
  }
  if (text.length === bytes.length && EXTENDS_ASCII.test(name)) return bytes;
  const latin = Buffer.from(text, "latin1");
  const isLatin = /^(?:iso88591|latin1|(?:windows|cp)1252)$/.test(name) && latin.toString("latin1") === text;
  return isLatin ? latin : undefined;
}

function converted(bytes: Buffer, id: string, attributes: Attributes): Buffer | undefined {
  const expanded = attributes.get("ident") === "" ? withIdent(bytes, id) : bytes;
  const encoding = attributes.get("working-tree-encoding");
  return expanded && encoding ? encoded(expanded, encoding) : expanded;
}

/**
 * Returns the bytes that a checkout would have. `variants` are the file's attributes on a case-sensitive and on a
 * case-insensitive system. Returns a `Failure` if they lead to different bytes, or the conversion is not supported.
 */
export function checkedOut(bytes: Buffer, id: string, readings: [Attributes, Attributes]): Buffer | Failure {
  const [exact, caseless] = readings.map((attributes) => converted(bytes, id, attributes));
  if (exact && caseless && (exact === caseless || exact.equals(caseless))) return exact;
  const cause = ".gitattributes makes git rewrite it on checkout, into something that cannot be told here";
  return { cause, committed: bytes, fingerprint: `${id} ${readings.map((one) => one.get("working-tree-encoding"))}` };
}

/** Whether these bytes are unaffected by `ident` and by any encoding that extends ASCII. */
export function isPlainText(bytes: Buffer): boolean {
  return isAscii(bytes) && !bytes.includes("$Id");
}

/** Converts a file from its `working-tree-encoding` to UTF-8. Returns undefined if it has none, or on failure. */
export function reencoded(bytes: Buffer, attributes: Attributes): Buffer | undefined {
  const encoding = attributes.get("working-tree-encoding")?.replace(/-?bom$/i, "");
  try {
    return encoding ? Buffer.from(new TextDecoder(encoding, { fatal: true }).decode(bytes)) : undefined;
  } catch {
    return undefined;
  }
}

export interface Pointer {
  sha256: string;
  size: number;
}

/** Parses a blob that Git LFS would replace. Like LFS, it accepts older version URLs, blank lines and extensions. */
export function pointerIn(bytes: Buffer, readings: Attributes[]): Pointer | undefined {
  if (bytes.length > 1024 || !readings.some((attributes) => attributes.get("filter") === "lfs")) return undefined;
  const pointer =
    /^version https?:\S+\s+(?:ext-\S+ \S+\s+)*oid sha256:([\da-f]{64})\s+(?:ext-\S+ \S+\s+)*size \+?(\d+)$/;
  const [, sha256, size] = pointer.exec(bytes.toString().trim()) ?? [];
  return sha256 === undefined ? undefined : { sha256, size: Number(size) };
}
