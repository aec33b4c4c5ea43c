// YAML's plain, quoted and block scalars. `parent` is the indentation of the collection that holds the scalar;
// the text has LF line endings.
import { hexCodePoint, isBlank, isDigit, skipWhile } from "../characters.ts";
import { type Cursor, peek, refuse, skipBlanks } from "../cursor.ts";
import { lineEnd } from "../position.ts";
import type { Value } from "../value.ts";

const ESCAPES = new Map(
  Object.entries({ n: "\n", t: "\t", r: "\r", e: "\x1b", a: "\x07", b: "\b", f: "\f", v: "\v", "0": "\0", _: "\xa0" }),
);
const HEX_DIGITS = new Map(Object.entries({ x: 2, u: 4, U: 8 }));

export function isSpaceOrEnd(char: string): boolean {
  return char === "" || char === "\n" || isBlank(char);
}

/** From a line's end, the next line that has text: where its text starts, and what the break between folds into. */
function nextLine(text: string, from: number): { at: number; indent: number; joint: string } {
  const at = skipWhile(text, from, isSpaceOrEnd);
  const gap = text.slice(from, at);
  const breaks = gap.split("\n").length - 1;
  const indent = at < text.length ? gap.length - gap.lastIndexOf("\n") - 1 : -1;
  return { at, indent, joint: breaks > 1 ? "\n".repeat(breaks - 1) : " " };
}

/** Where a plain scalar stops on this line. With `atColon` it stops before `: `, as a key does. */
export function plainEnd(text: string, from: number, inFlow: boolean, atColon: boolean): number {
  let at = from;
  for (; at < text.length; at++) {
    const char = text.charAt(at);
    if (char === "\n" || (char === "#" && isBlank(text.charAt(at - 1))) || (inFlow && ",[]{}".includes(char))) break;
    if (
      char === ":" &&
      atColon &&
      (isSpaceOrEnd(text.charAt(at + 1)) || (inFlow && "[{".includes(text.charAt(at + 1))))
    ) {
      break;
    }
  }
  return at;
}

/** Outside a flow collection a value may hold `: `, which YAML forbids and the agents accept. */
export function readPlain(cursor: Cursor, parent: number, inFlow: boolean): string {
  const { text } = cursor;
  let value = "";
  for (;;) {
    const start = cursor.at;
    cursor.at = plainEnd(text, start, inFlow, inFlow);
    value += text.slice(start, cursor.at).trimEnd();
    if (peek(cursor) !== "\n") return value;
    const { at, indent, joint } = nextLine(text, cursor.at);
    if (indent <= parent || text[at] === "#" || plainEnd(text, at, inFlow, inFlow) === at) return value;
    if (!inFlow && text[plainEnd(text, at, false, true)] === ":") refuse(cursor, "bad indentation", at);
    value += joint;
    cursor.at = at;
  }
}

export function plainValue(text: string): Value {
  const word = text.length <= 5 ? text.toLowerCase() : text;
  if (word === "" || word === "~" || word === "null") return null;
  if (word === "true" || word === "false") return word === "true";
  return String(Number(text)) === text && Number.isFinite(Number(text)) ? Number(text) : text;
}

export function readQuoted(cursor: Cursor, parent: number): string {
  const { text, at: start } = cursor;
  const quote = text.charAt(cursor.at++);
  let value = "";
  for (;;) {
    const from = cursor.at;
    cursor.at = skipWhile(text, from, (char) => char !== quote && char !== "\n" && (char !== "\\" || quote === "'"));
    const char = peek(cursor);
    value += char === "\n" ? text.slice(from, cursor.at).trimEnd() : text.slice(from, cursor.at);
    if (char === quote) {
      cursor.at++;
      if (quote === '"' || peek(cursor) !== "'") return value;
      value += text.charAt(cursor.at++);
    } else if (char === "\\") value += readEscape(cursor);
    else {
      const { at, indent, joint } = nextLine(text, cursor.at);
      if (indent <= parent) refuse(cursor, "unclosed string", start);
      value += joint;
      cursor.at = at;
    }
  }
}

function readEscape(cursor: Cursor): string {
  const letter = cursor.text.charAt(cursor.at + 1);
  const digits = HEX_DIGITS.get(letter) ?? 0;
  const point = hexCodePoint(cursor.text, cursor.at + 2, digits);
  cursor.at += point === undefined ? 2 : 2 + digits;
  if (point !== undefined) return String.fromCodePoint(point);
  if (letter !== "\n") return ESCAPES.get(letter) ?? (' "\\/\t'.includes(letter) ? letter : `\\${letter}`);
  skipBlanks(cursor);
  return "";
}

/** `|` and `>`, with their chomping and indentation indicators. */
export function readBlockScalar(cursor: Cursor, parent: number): string {
  const { text } = cursor;
  const header = text.slice(
    cursor.at,
    skipWhile(text, cursor.at, (char) => !isSpaceOrEnd(char)),
  );
  const stated = [...header.slice(0, 3)].find(isDigit);
  let indent = stated ? parent + Number(stated) : undefined;
  let value = "";
  let breaks = 0;
  let last: string | undefined;
  for (cursor.at = lineEnd(text, cursor.at); cursor.at + 1 < text.length; cursor.at = lineEnd(text, cursor.at + 1)) {
    const line = text.slice(cursor.at + 1, lineEnd(text, cursor.at + 1));
    const depth = skipWhile(line, 0, (char) => char === " ");
    if (depth === line.length) {
      breaks++;
      continue;
    }
    indent ??= Math.max(depth, parent + 1);
    if (depth < indent) break;
    const content = line.slice(indent);
    const folds =
      header.startsWith(">") && last !== undefined && !isBlank(last.charAt(0)) && !isBlank(content.charAt(0));
    value += (folds ? "\n".repeat(breaks) || " " : "\n".repeat(last === undefined ? breaks : breaks + 1)) + content;
    breaks = 0;
    last = content;
  }
  if (header.includes("-") || last === undefined) return value;
  return value + "\n".repeat(header.includes("+") ? breaks + 1 : 1);
}
