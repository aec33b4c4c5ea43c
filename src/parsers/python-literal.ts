// Parses one Python literal of dictionaries, lists, strings and numbers, such as a GYP file. Any other expression is a
// problem, since the program that evaluates the file would run it.

import { parseHexCodePoint } from "./common/characters.ts";
import { type Cursor, consume, countValue, fail, ParseFailure, peek } from "./common/cursor.ts";
import { type Parsed, Table, type Value } from "./common/value.ts";

const NOT_A_LITERAL = "Python that is not a plain value";
const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[0-7]{1,3}|\r\n?|[abfnrtv\\"'\n])/g;
const ESCAPED_LETTERS = new Map(Object.entries({ a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" }));

/** Consumes and returns what a sticky pattern matches at the cursor. */
function match(cursor: Cursor, pattern: RegExp): string | undefined {
  pattern.lastIndex = cursor.at;
  const text = pattern.exec(cursor.text)?.[0];
  cursor.at += text?.length ?? 0;
  return text;
}

function skipSpace(cursor: Cursor): void {
  while (match(cursor, /[ \t\f\r\n]+|#[^\r\n]*|\\[\r\n]/y));
}

function decodeEscape(whole: string, code: string): string {
  if (/^[\r\n]/.test(code)) return "";
  if (/^\d/.test(code)) return String.fromCodePoint(Number.parseInt(code, 8));
  if (code.length === 1) return ESCAPED_LETTERS.get(code) ?? code;
  const point = parseHexCodePoint(code, 1, code.length - 1);
  return point === undefined ? whole : String.fromCodePoint(point);
}

/** Reads a string if one comes next. */
function readString(cursor: Cursor): string | undefined {
  const opening = match(cursor, /[ru]?(?:'''|"""|'|")/iy);
  if (opening === undefined) return undefined;
  const [quote, start] = [opening.replace(/^\w/, ""), cursor.at];
  while (!consume(cursor, quote)) {
    if (cursor.at >= cursor.text.length) fail(cursor, "a string that is not closed", start);
    if (cursor.text.startsWith("\\N{", cursor.at)) fail(cursor, "a character that is given by its name");
    cursor.at += peek(cursor) === "\\" ? 2 : 1;
  }
  const text = cursor.text.slice(start, cursor.at - quote.length);
  skipSpace(cursor);
  return /^r/i.test(opening) ? text : text.replace(ESCAPE, decodeEscape);
}

/** Calls `readItem` for each item up to `close`. Returns whether there was a comma. */
function readItems(cursor: Cursor, close: string, readItem: () => void): boolean {
  for (let hasComma = false; ; hasComma = true) {
    skipSpace(cursor);
    if (consume(cursor, close)) return hasComma;
    readItem();
    skipSpace(cursor);
    if (consume(cursor, close)) return hasComma;
    if (!consume(cursor, ",")) fail(cursor, NOT_A_LITERAL);
  }
}

function readValue(cursor: Cursor, depth: number): Value {
  countValue(cursor, depth);
  skipSpace(cursor);
  const [table, list]: [Table, Value[]] = [Table.at(cursor.at), []];
  const readPair = (): void => {
    const offset = cursor.at;
    const key = readValue(cursor, depth + 1);
    skipSpace(cursor);
    if (typeof key !== "string" || !consume(cursor, ":")) fail(cursor, NOT_A_LITERAL);
    table.put(key, readValue(cursor, depth + 1), offset);
  };
  const opening = match(cursor, /[[({]/y);
  if (opening === "{") {
    readItems(cursor, "}", readPair);
    return table;
  }
  if (opening) {
    const hasComma = readItems(cursor, opening === "[" ? "]" : ")", () => list.push(readValue(cursor, depth + 1)));
    return opening === "(" && !hasComma ? (list[0] ?? list) : list;
  }
  // Adjacent strings are one string.
  for (let part = readString(cursor); part !== undefined; part = readString(cursor)) list.push(part);
  if (list.length > 0) return list.join("");
  const word = match(cursor, /-?\d+(?:\.\d+)?|True|False|None/y) ?? fail(cursor, NOT_A_LITERAL);
  return word === "None" ? null : /\d/.test(word) ? Number(word) : word === "True";
}

export function parsePythonLiteral(text: string): Parsed {
  const cursor: Cursor = { text, at: 0, built: 0 };
  let value: Value | undefined;
  try {
    skipSpace(cursor);
    if (cursor.at < text.length) value = readValue(cursor, 0);
    skipSpace(cursor);
    if (cursor.at < text.length) fail(cursor, NOT_A_LITERAL);
    return { value, problems: [] };
  } catch (error) {
    if (!(error instanceof ParseFailure)) throw error;
    return { value, problems: [error.problem] };
  }
}
