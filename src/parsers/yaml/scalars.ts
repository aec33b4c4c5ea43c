// Parses YAML's plain, quoted and block scalars. The text must have LF line endings. Throughout, `parentIndent` is the
// indentation of the collection that contains the scalar.
import { isBlank, isDigit, parseHexCodePoint, skipWhile } from "../common/characters.ts";
import { type Cursor, fail, peek } from "../common/cursor.ts";
import { findLineEnd } from "../common/position.ts";
import type { Value } from "../common/value.ts";

const ESCAPES = new Map(
  Object.entries({ n: "\n", t: "\t", r: "\r", e: "\x1b", a: "\x07", b: "\b", f: "\f", v: "\v", "0": "\0", _: "\xa0" }),
);
const RARE_ESCAPES = new Map(Object.entries({ N: "\x85", L: "\u2028", P: "\u2029" }));
const HEX_DIGITS = new Map(Object.entries({ x: 2, u: 4, U: 8 }));

export interface YamlCursor extends Cursor {
  /**
   * True for a settings file, which is either parsed as YAML libraries parse it or reported as a problem. False for
   * front matter, which is parsed as leniently as the agents parse it. Stored hashes depend on the lenient results.
   */
  readonly isStrict: boolean;
}

export function isSpaceOrEnd(char: string): boolean {
  return char === "" || char === "\n" || isBlank(char);
}

/** Returns the text from `start` to the cursor, without trailing whitespace. */
export function sliceTrimmed({ text, at, isStrict }: YamlCursor, start: number): string {
  let end = at;
  while (end > start && isBlank(text.charAt(end - 1))) end--;
  return isStrict ? text.slice(start, end) : text.slice(start, end).trimEnd();
}

/** Finds the next non-empty line after a line's end. `separator` is the text that the line breaks fold into. */
function findNextLine(text: string, from: number): { at: number; indent: number; separator: string } {
  const at = skipWhile(text, from, isSpaceOrEnd);
  const whitespace = text.slice(from, at);
  const breaks = whitespace.split("\n").length - 1;
  const indent = at < text.length ? whitespace.length - whitespace.lastIndexOf("\n") - 1 : -1;
  return { at, indent, separator: breaks > 1 ? "\n".repeat(breaks - 1) : " " };
}

/** Returns the offset at which a plain scalar ends on this line. With `stopAtColon` it ends before `: `, like a key. */
export function findPlainEnd(text: string, from: number, inFlow: boolean, stopAtColon: boolean): number {
  let at = from;
  for (; at < text.length; at++) {
    const char = text.charAt(at);
    if (char === "\n" || (char === "#" && isBlank(text.charAt(at - 1))) || (inFlow && ",[]{}".includes(char))) break;
    if (
      char === ":" &&
      stopAtColon &&
      (isSpaceOrEnd(text.charAt(at + 1)) || (inFlow && "[{".includes(text.charAt(at + 1))))
    ) {
      break;
    }
  }
  return at;
}

/** In lenient mode a value outside a flow collection may contain `: `. YAML forbids that, but the agents accept it. */
export function readPlain(cursor: YamlCursor, parentIndent: number, inFlow: boolean): string {
  const { text, isStrict } = cursor;
  if (isStrict && /^(?:[&!|>]|[-?][ \t\n])/.test(text.slice(cursor.at, cursor.at + 2)))
    fail(cursor, "unsupported syntax");
  let value = "";
  for (;;) {
    const start = cursor.at;
    cursor.at = findPlainEnd(text, start, inFlow, inFlow || isStrict);
    if (isStrict && inFlow && /^:[,\]}]/.test(text.slice(cursor.at - 1, cursor.at + 1)) && cursor.at > start)
      cursor.at--;
    value += sliceTrimmed(cursor, start);
    if (peek(cursor) !== "\n") return value;
    const { at, indent, separator } = findNextLine(text, cursor.at);
    if (indent <= parentIndent || text[at] === "#" || findPlainEnd(text, at, inFlow, inFlow) === at) return value;
    if (!inFlow && text[findPlainEnd(text, at, false, true)] === ":") fail(cursor, "bad indentation", at);
    value += separator;
    cursor.at = at;
  }
}

export function parsePlainValue({ isStrict }: YamlCursor, text: string): Value {
  const word = text.length <= 5 && (!isStrict || /^(?:[A-Z]+|[A-Z][a-z]+)$/.test(text)) ? text.toLowerCase() : text;
  if (word === "" || word === "~" || word === "null") return null;
  if (word === "true" || word === "false") return word === "true";
  return String(Number(text)) === text && Number.isFinite(Number(text)) ? Number(text) : text;
}

export function readQuoted(cursor: YamlCursor, parentIndent: number): string {
  const { text, at: start } = cursor;
  const quote = text.charAt(cursor.at++);
  let value = "";
  for (;;) {
    const from = cursor.at;
    cursor.at = skipWhile(text, from, (char) => char !== quote && char !== "\n" && (char !== "\\" || quote === "'"));
    const char = peek(cursor);
    value += char === "\n" ? sliceTrimmed(cursor, from) : text.slice(from, cursor.at);
    if (char === quote) {
      cursor.at++;
      if (quote === '"' || peek(cursor) !== "'") return value;
      value += text.charAt(cursor.at++);
    } else if (char === "\\") value += readEscape(cursor);
    else {
      const { at, indent, separator } = findNextLine(text, cursor.at);
      if (indent <= parentIndent) fail(cursor, "unclosed string", start);
      value += separator;
      cursor.at = at;
    }
  }
}

function readEscape(cursor: YamlCursor): string {
  const letter = cursor.text.charAt(cursor.at + 1);
  const digits = HEX_DIGITS.get(letter) ?? 0;
  const point = parseHexCodePoint(cursor.text, cursor.at + 2, digits);
  cursor.at += point === undefined ? 2 : 2 + digits;
  if (point !== undefined) return String.fromCodePoint(point);
  const rare = cursor.isStrict ? RARE_ESCAPES.get(letter) : undefined;
  if (letter !== "\n") return rare ?? ESCAPES.get(letter) ?? (' "\\/\t'.includes(letter) ? letter : `\\${letter}`);
  const from = cursor.at;
  cursor.at = skipWhile(cursor.text, from, (char) => isBlank(char) || (cursor.isStrict && char === "\n"));
  return cursor.text.slice(from, cursor.at).replace(/[ \t]/g, "");
}

/** Reads a `|` or `>` block scalar, with its chomping and indentation indicators. */
export function readBlockScalar(cursor: YamlCursor, parentIndent: number): string {
  const { text } = cursor;
  const header = text.slice(
    cursor.at,
    skipWhile(text, cursor.at, (char) => !isSpaceOrEnd(char)),
  );
  if (cursor.isStrict && !/^[|>](?:[+-]?[1-9]?|[1-9][+-])$/.test(header)) fail(cursor, "unsupported syntax");
  const explicitIndent = [...header.slice(0, 3)].find(isDigit);
  let indent = explicitIndent ? parentIndent + Number(explicitIndent) : undefined;
  let value = "";
  let breaks = 0;
  let previousLine: string | undefined;
  for (
    cursor.at = findLineEnd(text, cursor.at);
    cursor.at + 1 < text.length;
    cursor.at = findLineEnd(text, cursor.at + 1)
  ) {
    const line = text.slice(cursor.at + 1, findLineEnd(text, cursor.at + 1));
    const depth = skipWhile(line, 0, (char) => char === " ");
    if (depth === line.length && !(cursor.isStrict && depth > (indent ?? depth))) {
      breaks++;
      continue;
    }
    indent ??= Math.max(depth, parentIndent + 1);
    if (depth < indent) break;
    const content = line.slice(indent);
    const folds =
      header.startsWith(">") &&
      previousLine !== undefined &&
      !isBlank(previousLine.charAt(0)) &&
      !isBlank(content.charAt(0));
    value +=
      (folds ? "\n".repeat(breaks) || " " : "\n".repeat(previousLine === undefined ? breaks : breaks + 1)) + content;
    breaks = 0;
    previousLine = content;
  }
  if (previousLine === undefined && cursor.isStrict && header.includes("+")) return "\n".repeat(breaks);
  if (header.includes("-") || previousLine === undefined) return value;
  return value + "\n".repeat(header.includes("+") ? breaks + 1 : 1);
}
