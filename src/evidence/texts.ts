// The bytes of a script's two versions as lines of text, and where those differ.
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
  /** Absent for a script that is new, or whose old text is not to be had. */
  old: Buffer | undefined;
  now: Buffer;
  /** Present when the plain values that it assigns are to be hidden. */
  privateValues?: PrivateValues;
}

/** A byte-order mark must not turn a script that a shell would run into a line of Chinese. */
function decoded(path: string, bytes: Buffer): string {
  const [first, narrow = first] = decodings(bytes);
  return languageByExtension(path) !== "windows" && /[ -~]{6}/.test(narrow) ? narrow : first;
}

/** A zero byte further on, or in a file that is named like source, does not make it binary: it could be there to hide the rest. */
export function isBinary(path: string, bytes: Buffer): boolean {
  const text = decoded(path, bytes.subarray(0, 8000));
  const isSource =
    text.startsWith("#!") || (languageByExtension(path) !== undefined && !/\.(?:jar|dll|scpt)$/i.test(path));
  return !isSource && text.slice(0, text.search(/\n|$/)).includes("\0");
}

/** Without the carriage returns of a text that has them throughout. */
export function textOf(path: string, bytes: Buffer | undefined): { text: string; lines: string[]; ending: string } {
  const whole = bytes ? decoded(path, bytes) : "";
  const isCrlf = whole.includes("\r\n") && !/(?<!\r)\n/.test(whole);
  const text = isCrlf ? whole.replaceAll("\r\n", "\n") : whole;
  return { text, lines: text === "" ? [] : text.replace(/\n$/, "").split("\n"), ending: isCrlf ? "CRLF" : "LF" };
}

export function holdsOf(path: string, text: string): Holds {
  const language = languageByExtension(path);
  if (/^#!.{0,100}\b(?:node|bun|deno|tsx|python|uv|ruby|perl|php)/.test(text)) return "code";
  return language === undefined || language === "posix" || language === "windows" ? "shell" : "code";
}

/** Gives each line of a script by its index, as it may be shown. */
export function shownLines(text: string, holds: Holds, privateValues?: PrivateValues): (index: number) => Safe {
  const kind = holds === "code" ? "code file" : "shell file";
  if (!privateValues) return safeLines(text, kind);
  // Redaction would take half of `PASSWORD=[not shown]` for a password. It leaves a variable alone, so one stands in
  // until afterwards, with a name that the text cannot have.
  const mask = `$HIDDEN_${randomInt(2 ** 40)}`.replace(/\d/g, "$&_");
  const lineAt = safeLines(hideAssignedValues(text, privateValues.isShown, mask), kind);
  return (index) => replaceInSafe(lineAt(index), mask, NOT_SHOWN);
}

/** Gives the number of the first line of `now` that differs, at or after a line. */
export function differencesIn({ path, old, now }: Versions): (from: number) => number | undefined {
  const { lines } = textOf(path, now);
  const edits = editsBetween(textOf(path, old).lines, lines);
  const next = new Int32Array(lines.length + 2);
  let line = 1;
  for (const { start, end } of edits)
    for (; line <= Math.max(start + 1, end); line++) next[line] = Math.max(line, Math.min(start + 1, lines.length));
  return (from) => next[from] || undefined;
}
