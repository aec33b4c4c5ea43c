// Parses TOML strings and keys.
import { isWordCharacter, parseHexCodePoint, skipWhile } from "../common/characters.ts";
import { type Cursor, consume, fail, peek, skipBlanks } from "../common/cursor.ts";
import { consumeNewline, isControl } from "./whitespace.ts";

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
  if (cursor.at === start) fail(cursor, "missing key");
  return cursor.text.slice(start, cursor.at);
}

/** Reads any of TOML's four kinds of string. CRLF is read as LF, so that line endings never change a value. */
export function readString(cursor: Cursor, allowMultiline: boolean): string {
  const { text, at: start } = cursor;
  const quote = peek(cursor);
  const multiline = allowMultiline && consume(cursor, quote.repeat(3));
  if (multiline) consumeNewline(cursor);
  else cursor.at++;
  const isPlain = (char: string): boolean => char !== quote && !isControl(char) && (char !== "\\" || quote === "'");
  const pieces: string[] = [];
  for (;;) {
    const from = cursor.at;
    cursor.at = skipWhile(text, from, isPlain);
    pieces.push(text.slice(from, cursor.at));
    if (peek(cursor) === quote) {
      const quoteCount = multiline ? skipWhile(text, cursor.at, (char) => char === quote) - cursor.at : 1;
      cursor.at += quoteCount;
      if (!multiline) return pieces.join("");
      if (quoteCount > 5) fail(cursor, "too many quotes");
      pieces.push(quote.repeat(quoteCount < 3 ? quoteCount : quoteCount - 3));
      if (quoteCount >= 3) return pieces.join("");
    } else if (consume(cursor, "\\")) pieces.push(readEscape(cursor, multiline));
    else if (multiline && consumeNewline(cursor)) pieces.push("\n");
    else if (["", "\n", "\r"].includes(peek(cursor))) fail(cursor, "unclosed string", start);
    else fail(cursor, "control character in a string");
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
  const point = parseHexCodePoint(cursor.text, cursor.at + 1, digits);
  if (point !== undefined && (point < 0xd800 || point > 0xdfff)) {
    cursor.at += digits + 1;
    return String.fromCodePoint(point);
  }
  skipBlanks(cursor);
  if (!multiline || !consumeNewline(cursor)) fail(cursor, "invalid escape in a string");
  do skipBlanks(cursor);
  while (consumeNewline(cursor));
  return "";
}
