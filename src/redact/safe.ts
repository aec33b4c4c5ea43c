// Text that may be stored and printed. It can be made only here.
import type { Safe } from "../model/safe.ts";
import { redact, type TextKind } from "./redact.ts";

export const LINE_LENGTH = 160;
export const PATH_LENGTH = 1000;
export const CUT_MARK = "…";

const NEEDS_CARE = /[^ -~]| {2}|^ | $/;
const LONGEST_RUN = 5000;
const DEEPEST_INDENT = 60;
const HIDDEN_RUNS = String.raw`(?:(?! )[\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Z}\p{DI}\u2800] ?){1,${LONGEST_RUN}}`;

/** Runs of controls, bidi marks, and whatever else prints as nothing or as a space. Built late, as that is slow. */
function hidden(): RegExp {
  return new RegExp(HIDDEN_RUNS, "gu");
}

/** Replaces each character that would not show. */
export function escapeHidden(text: string, spell: (char: string) => string): string {
  return /[^ -~]/.test(text)
    ? text.replace(hidden(), (run) => [...run].map((char) => (char === " " ? char : spell(char))).join(""))
    : text;
}

function codePoint(char: string): string {
  return `\\u{${char.codePointAt(0)?.toString(16).toUpperCase()}}`;
}

function visible(text: string, length: number): string {
  if (!NEEDS_CARE.test(text)) return text;
  // A line break ends a command or a comment, so it stays apart from a space.
  const spaced = text.replace(/[ \t\r\n]{2}[ \t\r\n]*|[\t\r\n]|^ | $/g, (run: string, at: number) => {
    if (at === 0 || at + run.length === text.length) return "";
    return run.includes("\n") ? "\\n" : run.includes("\r") ? "\\r" : " ";
  });
  if (!/[^ -~]/.test(spaced)) return spaced;
  // Nothing further on can come before the cut, however much of this is invisible.
  return spaced.slice(0, length * LONGEST_RUN).replace(hidden(), (run) => {
    const chars = [...run.replaceAll(" ", "")];
    if (chars.length < 5) return escapeHidden(run, codePoint);
    // Spelled out, a long run would push the rest past the cut.
    return `${codePoint(chars[0] ?? "")}[and ${chars.length - 1} more invisible]${run.endsWith(" ") ? " " : ""}`;
  });
}

function cut(shown: string, length: number): Safe {
  if (shown.length <= length) return shown as Safe;
  return (shown.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "") + CUT_MARK) as Safe;
}

function shortened(text: string, length: number): Safe {
  return cut(visible(text, length), length);
}

export function safe(text: string, length: number = LINE_LENGTH, kind?: TextKind): Safe {
  return shortened(redact(text, kind), length);
}

/** A command as its line and, if that is cut, as a whole. */
export function safeLine(text: string, kind?: TextKind): { line: Safe; whole?: Safe } {
  const whole = safe(text, Number.POSITIVE_INFINITY, kind);
  return whole.length > LINE_LENGTH ? { line: cut(whole, LINE_LENGTH), whole } : { line: whole };
}

/** Our own words before a safe text. */
export function joined(words: string, text: Safe): Safe {
  return (words + text) as Safe;
}

/** Replaces each match in a safe text with fixed words of the product's own. */
export function replaceInSafe(text: Safe, pattern: string | RegExp, words: string): Safe {
  return text.replaceAll(pattern, () => words) as Safe;
}

/** Returns part of a safe text, as `slice` does. */
export function sliceSafe(text: Safe, start: number, end?: number): Safe {
  return text.slice(start, end) as Safe;
}

export function trimSafe(text: Safe): Safe {
  return text.trim() as Safe;
}

/** A piece of a safe text, with a mark where it is cut off. */
export function excerpt(whole: Safe, start: number, end: number): Safe {
  const piece = whole.slice(start, end).toWellFormed();
  return `${start > 0 ? CUT_MARK : ""}${piece}${end < whole.length ? CUT_MARK : ""}` as Safe;
}

/** Gives each line of a file by its index: redacted with the lines around it, and with its indentation. */
export function safeLines(text: string, kind: TextKind): (index: number) => Safe {
  const lines = redact(text, kind).split("\n");
  return (index) => {
    const line = lines[index] ?? "";
    const indent = line.slice(0, line.search(/[^ \t]|$/));
    const width = indent.length > DEEPEST_INDENT ? indent.length : indent.replaceAll("\t", "    ").length;
    const rest = line
      .slice(indent.length)
      .replace(/[ \t]+/g, (run) => (run.length < 40 ? run.replaceAll("\t", " ") : `[${run.length} blanks]`));
    const shown = rest
      .split(/( +)/)
      .map((part) => (part.startsWith(" ") ? part : visible(part.replaceAll("\r", "\\r"), Number.POSITIVE_INFINITY)));
    return `${width > DEEPEST_INDENT ? `[${indent.length} blanks]` : " ".repeat(width)}${shown.join("")}` as Safe;
  };
}

/** Redacts text that has been made safe before. A line break that it spells out still ends a value. */
export function redactedAgain(text: string, kind?: TextKind): string {
  if (!text.includes("\\")) return redact(text, kind);
  return redact(text.replaceAll("\\n", "\n").replaceAll("\\r", "\r"), kind)
    .replaceAll("\n", "\\n")
    .replaceAll("\r", "\\r");
}

/** For text that was stored: by older rules, perhaps, and it may have been tampered with since. */
export function restored(text: string, length: number = LINE_LENGTH, kind?: TextKind): Safe {
  return shortened(redactedAgain(text, kind), length);
}

export function safePath(path: string): Safe {
  return safe(path, PATH_LENGTH, "path");
}

/** A path as the path of a URI. */
export function safeUri(path: string): Safe {
  const redacted = redact(path, "path");
  if (!/[^\w./-]/.test(redacted)) return redacted as Safe;
  return redacted
    .toWellFormed()
    .split("/")
    .map(encodeURIComponent)
    .join("/")
    .replace(/^([A-Z])%3A/, "/$1:") as Safe;
}
