// Text that may be stored and printed. It can be made only here.
import { redact } from "./redact.ts";

declare const SAFE: unique symbol;

/** Redacted, on one line, with every character visible. */
export type Safe = string & { readonly [SAFE]: true };

export const LINE_LENGTH = 160;
export const PATH_LENGTH = 1000;
export const CUT_MARK = "…";

const NEEDS_CARE = /[^ -~]| {2}|^ | $/;
let hiddenCharacters: RegExp | undefined;

/** Controls, bidi marks, and whatever else prints as nothing or as a space. Built late: it takes a millisecond. */
function hidden(): RegExp {
  hiddenCharacters ??= /(?! )[\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Z}\p{DI}\u2800]/gu;
  return hiddenCharacters;
}

/** Replaces each character that would not show. */
export function escapeHidden(text: string, spell: (char: string) => string): string {
  return /[^ -~]/.test(text) ? text.replace(hidden(), spell) : text;
}

function visible(text: string): string {
  if (!NEEDS_CARE.test(text)) return text;
  // A line break ends a command or a comment, so it stays apart from a space.
  const spaced = text.replace(/[ \t\r\n]+/g, (run: string, at: number) => {
    if (at === 0 || at + run.length === text.length) return "";
    return run.includes("\n") ? "\\n" : run.includes("\r") ? "\\r" : " ";
  });
  const spelled = escapeHidden(spaced, (char) => `\\u{${char.codePointAt(0)?.toString(16).toUpperCase()}}`);
  // A long run of them would push the rest past the cut.
  return spelled.replace(/(?:\\u\{\w{1,6}\} ?){5,1000}/g, (run) => {
    const all = run.split("\\u").length - 1;
    return `${run.slice(0, run.indexOf("}") + 1)}[and ${all - 1} more invisible]${run.endsWith(" ") ? " " : ""}`;
  });
}

/** For text that was redacted when it was stored, and may have been tampered with since. */
export function restored(text: string, length: number = LINE_LENGTH): Safe {
  const shown = visible(text);
  if (shown.length <= length) return shown as Safe;
  return (shown.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "") + CUT_MARK) as Safe;
}

export function safe(text: string, length: number = LINE_LENGTH): Safe {
  return restored(redact(text), length);
}

export function safePath(path: string): Safe {
  return safe(path, PATH_LENGTH);
}

/** A path as the path of a URI. */
export function safeUri(path: string): Safe {
  const wellFormed = Buffer.from(redact(path)).toString();
  return wellFormed
    .split("/")
    .map(encodeURIComponent)
    .join("/")
    .replace(/^([A-Z])%3A/, "/$1:") as Safe;
}
