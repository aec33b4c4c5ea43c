// What git writes for a blob when it checks it out, as far as the repository alone decides that. No filter is run.
import { isAscii, isUtf8 } from "node:buffer";
import type { Failure } from "../machine.ts";
import type { Attributes } from "./attributes.ts";

/** The attributes that are applied here. */
export const CONVERTING = ["ident", "working-tree-encoding", "filter"];

/** Encodings that spell ASCII as it is. */
const EXTENDS_ASCII =
  /^(?:iso8859\d+|latin\d|(?:windows|cp)(?:125\d|93[26]|949|950|437|85\d|866)|koi8[ru]|s(?:hift)?jis|euc\w+|gb\w+|big5)$/;

/**
 * `$Id: anything$` becomes the blob's id. Git's two ways to check out differ on one with blanks inside, so that gives
 * undefined unless it is plain words, which mean nothing either way.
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

/** Undefined for an encoding that we cannot write. */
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

export function checkedOut(bytes: Buffer, id: string, readings: [Attributes, Attributes]): Buffer | Failure {
  const [exact, caseless] = readings.map((attributes) => converted(bytes, id, attributes));
  if (exact && caseless && (exact === caseless || exact.equals(caseless))) return exact;
  const cause = ".gitattributes makes git rewrite it on checkout, into something that cannot be told here";
  return { cause, committed: bytes, fingerprint: `${id} ${readings.map((one) => one.get("working-tree-encoding"))}` };
}

/** Whether these bytes mean the same under `ident` and under any encoding that extends ASCII. */
export function isPlainText(bytes: Buffer): boolean {
  return isAscii(bytes) && !bytes.includes("$Id");
}

/** What git would store for a file of the working tree, apart from its line endings. Undefined if that cannot be told. */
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

/** What a blob stands for, if Git LFS would replace it. LFS takes its earlier names, blank lines and extensions too. */
export function pointerIn(bytes: Buffer, readings: Attributes[]): Pointer | undefined {
  if (bytes.length > 1024 || !readings.some((attributes) => attributes.get("filter") === "lfs")) return undefined;
  const pointer =
    /^version https?:\S+\s+(?:ext-\S+ \S+\s+)*oid sha256:([\da-f]{64})\s+(?:ext-\S+ \S+\s+)*size \+?(\d+)$/;
  const [, sha256, size] = pointer.exec(bytes.toString().trim()) ?? [];
  return sha256 === undefined ? undefined : { sha256, size: Number(size) };
}
