// Parses TOML 1.1. A bad statement is reported and skipped to the end of its line, and the rest is still read.

import { type Cursor, countValue, MAX_REFUSALS, peek, Refusal, refuse, skipBlanks, take } from "../cursor.ts";
import { lineEnd } from "../position.ts";
import { noteProblem, type Parsed, type Problem, Table, type Value } from "../value.ts";
import { readScalar } from "./scalars.ts";
import { isQuote, readKeyPart, readString } from "./strings.ts";
import { skipComment, skipEmptyLines, takeNewline } from "./trivia.ts";

/** How a table or array was created, which decides what may extend it. Inline values have no origin and are final. */
type Origin = "implied" | "header" | "dotted" | "array";

interface State extends Cursor {
  origins: Map<Value, Origin>;
}

interface Section {
  table: Table;
  depth: number;
}

export function parseToml(text: string): Parsed {
  const state: State = { text, at: 0, origins: new Map(), built: 0 };
  const root = new Table();
  const problems: Problem[] = [];
  let section: Section = { table: root, depth: 1 };
  let errors = 0;
  for (skipEmptyLines(state); state.at < text.length; skipEmptyLines(state)) {
    try {
      if (peek(state) === "[") {
        // If the header is bad, the keys under it go to this throwaway table and not to the previous section.
        section = { table: new Table(), depth: 1 };
        section = readHeader(state, root);
      } else readPair(state, section);
      skipComment(state);
      if (state.at < text.length && !takeNewline(state)) refuse(state, "unexpected text at the end of a line");
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      noteProblem(problems, error.problem);
      if (error.problem.fatal || ++errors >= MAX_REFUSALS) break;
      state.at = lineEnd(text, state.at);
    }
  }
  return { value: root, problems };
}

/** Reads a dotted key. For `a.b.c`, it calls `enter` for `a` and `b`, and returns the innermost table and `c`. */
function readKey(state: State, from: Section, enter: (parent: Table, key: string) => Table): Section & { key: string } {
  let { table, depth } = from;
  for (;;) {
    skipBlanks(state);
    const key = readKeyPart(state);
    skipBlanks(state);
    if (!take(state, ".")) return { table, depth, key };
    countValue(state, ++depth);
    table = enter(table, key);
  }
}

function addTable(state: State, parent: Table, key: string, origin: Origin, offset: number): Table {
  const table = Table.at(offset);
  state.origins.set(table, origin);
  parent.put(key, table, offset);
  return table;
}

function readHeader(state: State, root: Table): Section {
  const start = state.at;
  const isArray = take(state, "[[") || !take(state, "[");
  const {
    table: parent,
    depth,
    key,
  } = readKey(state, { table: root, depth: 1 }, (outer, name) => {
    const existing = outer.get(name);
    if (existing === undefined) return addTable(state, outer, name, "implied", start);
    const inner = Array.isArray(existing) ? existing.at(-1) : existing;
    return inner instanceof Table && state.origins.has(existing) ? inner : refuse(state, "key defined twice", start);
  });
  if (!take(state, isArray ? "]]" : "]")) refuse(state, "unclosed table header");
  countValue(state, depth + 1);
  const existing = parent.get(key);
  if (isArray) {
    const items = existing ?? [];
    if (!Array.isArray(items) || (existing && !state.origins.has(items))) refuse(state, "key defined twice", start);
    const table = Table.at(start);
    if (!existing) parent.put(key, items, start);
    state.origins.set(items, "array");
    items.push(table);
    return { table, depth: depth + 1 };
  }
  if (existing === undefined) return { table: addTable(state, parent, key, "header", start), depth: depth + 1 };
  if (!(existing instanceof Table) || state.origins.get(existing) !== "implied") {
    refuse(state, "table defined twice", start);
  }
  state.origins.set(existing, "header");
  return { table: existing, depth: depth + 1 };
}

function readPair(state: State, section: Section): void {
  const start = state.at;
  const { table, depth, key } = readKey(state, section, (outer, name) => {
    const existing = outer.get(name);
    if (existing === undefined) return addTable(state, outer, name, "dotted", start);
    const isOpen = existing instanceof Table && state.origins.get(existing) === "dotted";
    return isOpen ? existing : refuse(state, "key defined twice", start);
  });
  if (!take(state, "=")) refuse(state, "missing equals sign");
  skipBlanks(state);
  const value = readValue(state, depth);
  if (table.has(key)) refuse(state, "key defined twice", start);
  table.put(key, value, start);
}

function readValue(state: State, depth: number): Value {
  const char = peek(state);
  countValue(state, char === "[" || char === "{" ? depth + 1 : depth);
  if (char === "[") {
    const items: Value[] = [];
    readMembers(state, "]", () => items.push(readValue(state, depth + 1)));
    return items;
  }
  if (char === "{") {
    const table = Table.at(state.at);
    readMembers(state, "}", () => readPair(state, { table, depth: depth + 1 }));
    return table;
  }
  return isQuote(char) ? readString(state, true) : readScalar(state);
}

function readMembers(state: State, closer: string, readMember: () => void): void {
  state.at++;
  for (;;) {
    skipEmptyLines(state);
    if (take(state, closer)) return;
    readMember();
    skipEmptyLines(state);
    if (take(state, closer)) return;
    if (!take(state, ",")) refuse(state, `missing comma or ${closer}`);
  }
}
