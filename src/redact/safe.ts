// Creates and combines `Safe` text, the only text that may be stored or printed. Safe text is redacted, has its
// invisible characters and look-alike letters escaped, and is usually truncated. No other file may cast a string to
// `Safe`.
import type { Safe } from "../model/safe.ts";
import { findMixedScriptWords } from "./mixed-scripts.ts";
import { redact, type TextKind } from "./redact.ts";

export const MAX_LINE_LENGTH = 160;
export const MAX_SAFE_PATH_LENGTH = 1000;
export const TRUNCATION_MARK = "…";

const NEEDS_CLEANUP = /[^ -~]| {2}|^ | $/;
const MAX_INVISIBLE_RUN = 5000;
const MAX_INDENT = 60;
const INVISIBLE_RUNS = String.raw`(?:(?! )[\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Z}\p{DI}\u2800] ?){1,${MAX_INVISIBLE_RUN}}`;

/**
 * Matches runs of control characters, bidi marks and other characters that print as nothing or as a space. The pattern
 * is slow to compile, so it is built only when needed.
 */
function createInvisiblePattern(): RegExp {
  return new RegExp(INVISIBLE_RUNS, "gu");
}

/** Replaces each invisible character with the result of `escapeChar`. Ordinary spaces are kept. */
export function escapeInvisible(text: string, escapeChar: (char: string) => string): string {
  return /[^ -~]/.test(text)
    ? text.replace(createInvisiblePattern(), (run) =>
        [...run].map((char) => (char === " " ? char : escapeChar(char))).join(""),
      )
    : text;
}

function formatCodePoint(char: string): string {
  return `\\u{${char.codePointAt(0)?.toString(16).toUpperCase()}}`;
}

/** Escapes the letters outside ASCII in each word that mixes scripts, so that it cannot pass for another word. */
function escapeMixedScripts(text: string): string {
  let [result, copiedUpTo] = ["", 0];
  for (const { start, end } of findMixedScriptWords(text)) {
    result += text.slice(copiedUpTo, start) + text.slice(start, end).replace(/[^ -~]/gu, formatCodePoint);
    copiedUpTo = end;
  }
  return result + text.slice(copiedUpTo);
}

/**
 * Trims the text, collapses white space, and escapes invisible characters and look-alike letters. The caller truncates
 * to `maxLength`.
 */
function toPrintable(text: string, maxLength: number): string {
  if (!NEEDS_CLEANUP.test(text)) return text;
  // A line break ends a command or a comment, so it is shown as `\n` and not as a space.
  const collapsed = text.replace(/[ \t\r\n]{2}[ \t\r\n]*|[\t\r\n]|^ | $/g, (run: string, at: number) => {
    if (at === 0 || at + run.length === text.length) return "";
    return run.includes("\n") ? "\\n" : run.includes("\r") ? "\\r" : " ";
  });
  if (!/[^ -~]/.test(collapsed)) return collapsed;
  // Each run prints as at least one character, so text beyond this length would be truncated anyway.
  return escapeMixedScripts(collapsed.slice(0, maxLength * MAX_INVISIBLE_RUN)).replace(
    createInvisiblePattern(),
    (run) => {
      const chars = [...run.replaceAll(" ", "")];
      if (chars.length < 5) return escapeInvisible(run, formatCodePoint);
      // Escaping every character of a long run would push the rest of the text past the length limit.
      return `${formatCodePoint(chars[0] ?? "")}[and ${chars.length - 1} more invisible]${run.endsWith(" ") ? " " : ""}`;
    },
  );
}

/** Truncates to `maxLength`, including the mark, without splitting a surrogate pair. */
function truncateSafe(text: string, maxLength: number): Safe {
  if (text.length <= maxLength) return text as Safe;
  return (text.slice(0, maxLength - 1).replace(/[\ud800-\udbff]$/, "") + TRUNCATION_MARK) as Safe;
}

function toPrintableTruncated(text: string, maxLength: number): Safe {
  return truncateSafe(toPrintable(text, maxLength), maxLength);
}

/** Redacts a text, makes it one printable line, and truncates it. */
export function toSafeText(text: string, maxLength: number = MAX_LINE_LENGTH, kind?: TextKind): Safe {
  return toPrintableTruncated(redact(text, kind), maxLength);
}

/** Returns a command as a safe `line`. If that had to be truncated, `fullLine` has the safe text in full. */
export function toSafeLine(text: string, kind?: TextKind): { line: Safe; fullLine?: Safe } {
  const fullLine = toSafeText(text, Number.POSITIVE_INFINITY, kind);
  return fullLine.length > MAX_LINE_LENGTH
    ? { line: truncateSafe(fullLine, MAX_LINE_LENGTH), fullLine }
    : { line: fullLine };
}

/** Puts a prefix before a safe text. The prefix is not redacted, so it must be fixed wording or already safe. */
export function prefixSafe(prefix: string, text: Safe): Safe {
  return (prefix + text) as Safe;
}

/** Replaces each match in a safe text. The replacement is not redacted, so it must be fixed wording. */
export function replaceInSafe(text: Safe, pattern: string | RegExp, replacement: string): Safe {
  return text.replaceAll(pattern, () => replacement) as Safe;
}

/** Returns part of a safe text, as `slice` does. */
export function sliceSafe(text: Safe, start: number, end?: number): Safe {
  return text.slice(start, end) as Safe;
}

export function trimSafe(text: Safe): Safe {
  return text.trim() as Safe;
}

/** Returns part of a safe text, with `…` at each end where something was left out. */
export function excerptSafe(whole: Safe, start: number, end: number): Safe {
  const piece = whole.slice(start, end).toWellFormed();
  return `${start > 0 ? TRUNCATION_MARK : ""}${piece}${end < whole.length ? TRUNCATION_MARK : ""}` as Safe;
}

/**
 * Redacts a whole file, and returns a function that gets one line by its index from 0. Redacting the file as a whole
 * catches secrets that span lines. Indentation is kept, but very long runs of blanks are replaced with a count.
 */
export function createSafeLineGetter(text: string, kind: TextKind): (index: number) => Safe {
  const lines = redact(text, kind).split("\n");
  return (index) => {
    const line = lines[index] ?? "";
    const indent = line.slice(0, line.search(/[^ \t]|$/));
    const width = indent.length > MAX_INDENT ? indent.length : indent.replaceAll("\t", "    ").length;
    const content = line
      .slice(indent.length)
      .replace(/[ \t]+/g, (run) => (run.length < 40 ? run.replaceAll("\t", " ") : `[${run.length} blanks]`));
    const parts = content
      .split(/( +)/)
      .map((part) =>
        part.startsWith(" ") ? part : toPrintable(part.replaceAll("\r", "\\r"), Number.POSITIVE_INFINITY),
      );
    return `${width > MAX_INDENT ? `[${indent.length} blanks]` : " ".repeat(width)}${parts.join("")}` as Safe;
  };
}

/** Redacts text that was already made safe once. An escaped line break (`\n`) ends a value, as a real one would. */
export function redactAgain(text: string, kind?: TextKind): string {
  if (!text.includes("\\")) return redact(text, kind);
  return redact(text.replaceAll("\\n", "\n").replaceAll("\\r", "\r"), kind)
    .replaceAll("\n", "\\n")
    .replaceAll("\r", "\\r");
}

/** Makes stored text safe again, since an older release may have redacted it, or someone may have edited it. */
export function storedToSafeText(text: string, maxLength: number = MAX_LINE_LENGTH, kind?: TextKind): Safe {
  return toPrintableTruncated(redactAgain(text, kind), maxLength);
}

export function toSafePath(path: string): Safe {
  return toSafeText(path, MAX_SAFE_PATH_LENGTH, "path");
}

/** Redacts a path and percent-encodes it for use in a URI. `C:/a b` becomes `/C:/a%20b`. */
export function toSafeUri(path: string): Safe {
  const redacted = redact(path, "path");
  if (!/[^\w./-]/.test(redacted)) return redacted as Safe;
  return redacted
    .toWellFormed()
    .split("/")
    .map(encodeURIComponent)
    .join("/")
    .replace(/^([A-Z])%3A/, "/$1:") as Safe;
}
