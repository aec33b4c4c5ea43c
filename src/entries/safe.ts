// Text that may be stored and printed. It can be made only here.
import type { Safe } from "../model/safe.ts";
import { redact } from "./redact.ts";

const LINE_LENGTH = 160;
export const PATH_LENGTH = 1000;
export const CUT_MARK = "…";

const NEEDS_CARE = /[^ -~]| {2}|^ | $/;
const LONGEST_RUN = 5000;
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

function shortened(text: string, length: number): Safe {
  const shown = visible(text, length);
  if (shown.length <= length) return shown as Safe;
  return (shown.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "") + CUT_MARK) as Safe;
}

export function safe(text: string, length: number = LINE_LENGTH): Safe {
  return shortened(redact(text), length);
}

/** Redacts text that has been made safe before. A line break that it spells out still ends a value. */
export function redactedAgain(text: string): string {
  if (!text.includes("\\")) return redact(text);
  const redacted = redact(text.replaceAll("\\n", "\n").replaceAll("\\r", "\r"));
  return redacted.replaceAll("\n", "\\n").replaceAll("\r", "\\r");
}

/** For text that was stored: by older rules, perhaps, and it may have been tampered with since. */
export function restored(text: string, length: number = LINE_LENGTH): Safe {
  return shortened(redactedAgain(text), length);
}

export function safePath(path: string): Safe {
  return safe(path, PATH_LENGTH);
}

/** A path as the path of a URI. */
export function safeUri(path: string): Safe {
  const redacted = redact(path);
  if (!/[^\w./-]/.test(redacted)) return redacted as Safe;
  return redacted
    .toWellFormed()
    .split("/")
    .map(encodeURIComponent)
    .join("/")
    .replace(/^([A-Z])%3A/, "/$1:") as Safe;
}
