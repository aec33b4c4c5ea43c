// Decodes a script's bytes into lines, redacts those lines, and finds where two versions differ.
import { randomInt } from "node:crypto";
import { languageByExtension } from "../analysis/languages.ts";
import type { Safe } from "../model/safe.ts";
import { decodings } from "../parsers/decode.ts";
import { editsBetween } from "../parsers/edits.ts";
import { NOT_SHOWN } from "../readers/shared/values/describe.ts";
import { hideAssignedValues } from "../redact/rules/assignments.ts";
import type { Holds } from "../redact/rules/layout.ts";
import { replaceInSafe, safeLines } from "../redact/safe.ts";
import type { PrivateValues } from "./private-values.ts";

export interface Versions {
  path: string;
  /** Undefined if the script is new or its old text was not found. */
  old: Buffer | undefined;
  now: Buffer;
  /** Present if the values that the script assigns to variables must be hidden. */
  privateValues?: PrivateValues;
}

/**
 * Decodes a script. A shell runs ASCII text even after a UTF-16 byte-order mark, and decoding that as UTF-16 would hide
 * the commands. So the UTF-8 interpretation wins if it has readable text, unless the file is a Windows script.
 */
function decoded(path: string, bytes: Buffer): string {
  const [first, narrow = first] = decodings(bytes);
  return languageByExtension(path) !== "windows" && /[ -~]{6}/.test(narrow) ? narrow : first;
}

/**
 * A file is binary only if its first line has a zero byte and neither its name nor a `#!` marks it as source code.
 * Otherwise one zero byte added to a script would be enough to hide its patch.
 */
export function isBinary(path: string, bytes: Buffer): boolean {
  const text = decoded(path, bytes.subarray(0, 8000));
  const isSource =
    text.startsWith("#!") || (languageByExtension(path) !== undefined && !/\.(?:jar|dll|scpt)$/i.test(path));
  return !isSource && text.slice(0, text.search(/\n|$/)).includes("\0");
}

/** Decodes a script and splits it into lines. Carriage returns are removed only if every line ends with CRLF. */
export function textOf(path: string, bytes: Buffer | undefined): { text: string; lines: string[]; ending: string } {
  const whole = bytes ? decoded(path, bytes) : "";
  const isCrlf = whole.includes("\r\n") && !/(?<!\r)\n/.test(whole);
  const text = isCrlf ? whole.replaceAll("\r\n", "\n") : whole;
  return { text, lines: text === "" ? [] : text.replace(/\n$/, "").split("\n"), ending: isCrlf ? "CRLF" : "LF" };
}

/** Decides from the `#!` line or the extension whether a script is shell or another language, for redaction. */
export function holdsOf(path: string, text: string): Holds {
  const language = languageByExtension(path);
  if (/^#!.{0,100}\b(?:node|bun|deno|tsx|python|uv|ruby|perl|php)/.test(text)) return "code";
  return language === undefined || language === "posix" || language === "windows" ? "shell" : "code";
}

/** Returns a function that maps a line's index to its redacted text. */
export function shownLines(text: string, holds: Holds, privateValues?: PrivateValues): (index: number) => Safe {
  const kind = holds === "code" ? "code file" : "shell file";
  if (!privateValues) return safeLines(text, kind);
  // Redaction would treat part of `PASSWORD=[not shown]` as a password, but it leaves variable references alone. So a
  // variable stands in for each hidden value until afterwards. Its name is random, so the script cannot contain it.
  const mask = `$HIDDEN_${randomInt(2 ** 40)}`.replace(/\d/g, "$&_");
  const lineAt = safeLines(hideAssignedValues(text, privateValues.isShown, mask), kind);
  return (index) => replaceInSafe(lineAt(index), mask, NOT_SHOWN);
}

/** Returns a function that finds the first changed line of `now` at or after a given line. Lines count from 1. */
export function differencesIn({ path, old, now }: Versions): (from: number) => number | undefined {
  const { lines } = textOf(path, now);
  const edits = editsBetween(textOf(path, old).lines, lines);
  const next = new Int32Array(lines.length + 2);
  let line = 1;
  for (const { start, end } of edits)
    for (; line <= Math.max(start + 1, end); line++) next[line] = Math.max(line, Math.min(start + 1, lines.length));
  return (from) => next[from] || undefined;
}
