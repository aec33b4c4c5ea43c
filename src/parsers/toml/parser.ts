// Parses TOML 1.1. A bad statement is reported and skipped to the end of its line, and the rest is still read.

import {
  type Cursor,
  consume,
  countValue,
  fail,
  MAX_SYNTAX_ERRORS,
  ParseFailure,
  peek,
  skipBlanks,
} from "../common/cursor.ts";
import { findLineEnd } from "../common/position.ts";
import { addProblemOnce, type Parsed, type Problem, Table, type Value } from "../common/value.ts";
import { readScalar } from "./scalars.ts";
import { isQuote, readKeyPart, readString } from "./strings.ts";
import { consumeNewline, skipComment, skipEmptyLines } from "./whitespace.ts";

/** How a table or array was created, which decides what may extend it. Inline values have no origin and are final. */
type Origin = "implied" | "header" | "dotted" | "array";

interface TomlCursor extends Cursor {
  origins: Map<Value, Origin>;
}

interface Section {
  table: Table;
  depth: number;
}

export function parseToml(text: string): Parsed {
  const cursor: TomlCursor = { text, at: 0, origins: new Map(), built: 0 };
  const root = new Table();
  const problems: Problem[] = [];
  let section: Section = { table: root, depth: 1 };
  let errors = 0;
  for (skipEmptyLines(cursor); cursor.at < text.length; skipEmptyLines(cursor)) {
    try {
      if (peek(cursor) === "[") {
        // If the header is bad, the keys under it go to this throwaway table and not to the previous section.
        section = { table: new Table(), depth: 1 };
        section = readHeader(cursor, root);
      } else readPair(cursor, section);
      skipComment(cursor);
      if (cursor.at < text.length && !consumeNewline(cursor)) fail(cursor, "unexpected text at the end of a line");
    } catch (error) {
      if (!(error instanceof ParseFailure)) throw error;
      addProblemOnce(problems, error.problem);
      if (error.problem.fatal || ++errors >= MAX_SYNTAX_ERRORS) break;
      cursor.at = findLineEnd(text, cursor.at);
    }
  }
  return { value: root, problems };
}

/** Reads a dotted key. For `a.b.c`, it calls `enter` for `a` and `b`, and returns the innermost table and `c`. */
function readKey(
  cursor: TomlCursor,
  from: Section,
  enter: (parent: Table, key: string) => Table,
): Section & { key: string } {
  let { table, depth } = from;
  for (;;) {
    skipBlanks(cursor);
    const key = readKeyPart(cursor);
    skipBlanks(cursor);
    if (!consume(cursor, ".")) return { table, depth, key };
    countValue(cursor, ++depth);
    table = enter(table, key);
  }
}

function addTable(cursor: TomlCursor, parent: Table, key: string, origin: Origin, offset: number): Table {
  const table = Table.at(offset);
  cursor.origins.set(table, origin);
  parent.put(key, table, offset);
  return table;
}

function readHeader(cursor: TomlCursor, root: Table): Section {
  const start = cursor.at;
  const isArray = consume(cursor, "[[") || !consume(cursor, "[");
  const {
    table: parent,
    depth,
    key,
  } = readKey(cursor, { table: root, depth: 1 }, (outer, name) => {
    const existing = outer.get(name);
    if (existing === undefined) return addTable(cursor, outer, name, "implied", start);
    const inner = Array.isArray(existing) ? existing.at(-1) : existing;
    return inner instanceof Table && cursor.origins.has(existing) ? inner : fail(cursor, "key defined twice", start);
  });
  if (!consume(cursor, isArray ? "]]" : "]")) fail(cursor, "unclosed table header");
  countValue(cursor, depth + 1);
  const existing = parent.get(key);
  if (isArray) {
    const items = existing ?? [];
    if (!Array.isArray(items) || (existing && !cursor.origins.has(items))) fail(cursor, "key defined twice", start);
    const table = Table.at(start);
    if (!existing) parent.put(key, items, start);
    cursor.origins.set(items, "array");
    items.push(table);
    return { table, depth: depth + 1 };
  }
  if (existing === undefined) return { table: addTable(cursor, parent, key, "header", start), depth: depth + 1 };
  if (!(existing instanceof Table) || cursor.origins.get(existing) !== "implied") {
    fail(cursor, "table defined twice", start);
  }
  cursor.origins.set(existing, "header");
  return { table: existing, depth: depth + 1 };
}

function readPair(cursor: TomlCursor, section: Section): void {
  const start = cursor.at;
  const { table, depth, key } = readKey(cursor, section, (outer, name) => {
    const existing = outer.get(name);
    if (existing === undefined) return addTable(cursor, outer, name, "dotted", start);
    const isOpen = existing instanceof Table && cursor.origins.get(existing) === "dotted";
    return isOpen ? existing : fail(cursor, "key defined twice", start);
  });
  if (!consume(cursor, "=")) fail(cursor, "missing equals sign");
  skipBlanks(cursor);
  const value = readValue(cursor, depth);
  if (table.has(key)) fail(cursor, "key defined twice", start);
  table.put(key, value, start);
}

function readValue(cursor: TomlCursor, depth: number): Value {
  const char = peek(cursor);
  countValue(cursor, char === "[" || char === "{" ? depth + 1 : depth);
  if (char === "[") {
    const items: Value[] = [];
    readMembers(cursor, "]", () => items.push(readValue(cursor, depth + 1)));
    return items;
  }
  if (char === "{") {
    const table = Table.at(cursor.at);
    readMembers(cursor, "}", () => readPair(cursor, { table, depth: depth + 1 }));
    return table;
  }
  return isQuote(char) ? readString(cursor, true) : readScalar(cursor);
}

function readMembers(cursor: TomlCursor, closer: string, readMember: () => void): void {
  cursor.at++;
  for (;;) {
    skipEmptyLines(cursor);
    if (consume(cursor, closer)) return;
    readMember();
    skipEmptyLines(cursor);
    if (consume(cursor, closer)) return;
    if (!consume(cursor, ",")) fail(cursor, `missing comma or ${closer}`);
  }
}
