// Parses TOML strings and keys.
import { hexCodePoint, isWordCharacter, skipWhile } from "../characters.ts";
import { type Cursor, peek, refuse, skipBlanks, take } from "../cursor.ts";
import { isControl, takeNewline } from "./trivia.ts";

const ESCAPES = new Map(
  Object.entries({ b: "\b", t: "\t", n: "\n", f: "\f", r: "\r", e: "\x1b", '"': '"', "\\": "\\" }),
);
const HEX_DIGITS = new Map(Object.entries({ x: 2, u: 4, U: 8 }));

export function isQuote(char: string): boolean {
  return char === '"' || char === "'";
}

/** Reads one part of a dotted key, either bare or quoted. */
export function readKeyPart(cursor: Cursor): string {
  if (isQuote(peek(cursor))) return readString(cursor, false);
  const start = cursor.at;
  cursor.at = skipWhile(cursor.text, start, (char) => isWordCharacter(char) || char === "-");
  if (cursor.at === start) refuse(cursor, "missing key");
  return cursor.text.slice(start, cursor.at);
}

/** Reads any of TOML's four kinds of string. CRLF is read as LF, so that line endings never change a value. */
export function readString(cursor: Cursor, allowMultiline: boolean): string {
  const { text, at: start } = cursor;
  const quote = peek(cursor);
  const multiline = allowMultiline && take(cursor, quote.repeat(3));
  if (multiline) takeNewline(cursor);
  else cursor.at++;
  const isPlain = (char: string): boolean => char !== quote && !isControl(char) && (char !== "\\" || quote === "'");
  const pieces: string[] = [];
  for (;;) {
    const from = cursor.at;
    cursor.at = skipWhile(text, from, isPlain);
    pieces.push(text.slice(from, cursor.at));
    if (peek(cursor) === quote) {
      const run = multiline ? skipWhile(text, cursor.at, (char) => char === quote) - cursor.at : 1;
      cursor.at += run;
      if (!multiline) return pieces.join("");
      if (run > 5) refuse(cursor, "too many quotes");
      pieces.push(quote.repeat(run < 3 ? run : run - 3));
      if (run >= 3) return pieces.join("");
    } else if (take(cursor, "\\")) pieces.push(readEscape(cursor, multiline));
    else if (multiline && takeNewline(cursor)) pieces.push("\n");
    else if (["", "\n", "\r"].includes(peek(cursor))) refuse(cursor, "unclosed string", start);
    else refuse(cursor, "control character in a string");
  }
}

function readEscape(cursor: Cursor, multiline: boolean): string {
  const letter = peek(cursor);
  const simple = ESCAPES.get(letter);
  if (simple !== undefined) {
    cursor.at++;
    return simple;
  }
  const digits = HEX_DIGITS.get(letter) ?? 0;
  const point = hexCodePoint(cursor.text, cursor.at + 1, digits);
  if (point !== undefined && (point < 0xd800 || point > 0xdfff)) {
    cursor.at += digits + 1;
    return String.fromCodePoint(point);
  }
  skipBlanks(cursor);
  if (!multiline || !takeNewline(cursor)) refuse(cursor, "invalid escape in a string");
  do skipBlanks(cursor);
  while (takeNewline(cursor));
  return "";
}
