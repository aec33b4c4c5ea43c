// Parses the YAML of front matter and settings files: block and flow collections, scalars, anchors, aliases, merge keys
// and tags. Each top-level key is parsed separately, because real files often have an invalid `description`.
import { memo } from "../../memo.ts";
import { isBlank, skipWhile } from "../characters.ts";
import { type Cursor, countValue, MAX_REFUSALS, peek, Refusal, refuse, skipBlanks, take } from "../cursor.ts";
import { lineEnd } from "../position.ts";
import { listOf, noteProblem, type Parsed, type Problem, Table, type Value } from "../value.ts";
import {
  isSpaceOrEnd,
  plainEnd,
  plainValue,
  readBlockScalar,
  readPlain,
  readQuoted,
  trimmedFrom,
  type YamlCursor,
} from "./scalars.ts";

interface Anchor {
  value: Value;
  /** The value's cost and depth. Each alias is charged for them, so that aliases cannot expand past the limits. */
  size: number;
  height: number;
}

interface State extends YamlCursor {
  anchors: Map<string, Anchor>;
  /** For each table, the keys that it has only through a merge key (`<<`). */
  merged: Map<Table, Set<string>>;
  problems: Problem[];
  deepest: number;
}

export interface ParsedYaml extends Parsed {
  /** The text that was skipped because of problems, or the whole text if the skipped part may depend on the rest. */
  unread: string;
}

/**
 * Whether text could define one of the wanted keys: literally, with an escape, or through an alias or a merge. A name
 * before a colon counts as a key, unless a plain word just before it shows that it is part of a sentence.
 */
function maySpell(text: string, wanted: readonly string[]): boolean {
  const tight = text.replace(/\s+/g, (run) => (run.includes("\n") ? "\n" : " "));
  const asKey = new RegExp(`(?<!(?:^|\\s)[A-Za-z]{1,30} )(?:${wanted.join("|")})["']?\\s?[:#]`);
  return asKey.test(tight) || /\\[xuU\s]|<<|(?:^|[\s{,])(?:\?\s|\*[^\s*]+\s?:)/.test(tight);
}

/** Whether the text has an unclosed bracket or quote, which may continue on the following lines. */
function isLeftOpen(text: string): boolean {
  const count = (mark: string): number => text.split(mark).length - 1;
  return count("{") > count("}") || count("[") > count("]") || count('"') % 2 === 1 || count("'") % 2 === 1;
}

/** If this key is in `wanted`, a list at the top level of the document is returned under it. */
export const TOP_LIST = "- ";

/** Parses one document. With `wanted`, parsing is lenient and reports only errors that may hide those keys. */
export function parseYaml(text: string, wanted?: readonly string[]): ParsedYaml {
  return parseDocument({ text, at: 0, built: 0 }, wanted);
}

/** Parses from the cursor to the end of its text, and adds the cost of the values to the cursor's count. */
export function parseDocument(cursor: Cursor, wanted?: readonly string[]): ParsedYaml {
  const { text } = cursor;
  const problems: Problem[] = [];
  const state: State = { ...cursor, isExact: !wanted, anchors: new Map(), merged: new Map(), problems, deepest: 0 };

  let unread = "";
  let isOpen = false;
  const root = new Table();
  const indent = skipToContent(state);
  for (let refusals = 0; state.at < text.length; skipToContent(state)) {
    const start = state.at;
    let key: string | undefined;
    try {
      key = atDash(state) && wanted?.includes(TOP_LIST) ? TOP_LIST : readKey(state);
      const value =
        key === undefined
          ? readInline(state, -1, 1, true)
          : key === TOP_LIST
            ? readList(state, indent, 2)
            : readNode(state, indent, 2, "key");
      if (key !== undefined) setKey(state, root, key, value, start);
      else if (value instanceof Table)
        for (const [name, inner] of value) putKey(state, root, name, inner, value.offsetOf(name));
      else refuse(state, "missing key");
      if (nextColumn(state) > indent) refuse(state, "bad indentation");
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const fatal = error.problem.fatal || ++refusals >= MAX_REFUSALS;
      const reached = state.at;
      // Skip the lines under the bad key, and any that a flow collection consumed, so that none is parsed twice.
      state.at = start;
      do state.at = lineEnd(text, state.at);
      while (skipToContent(state) > indent || (state.at < text.length && lineEnd(text, state.at) < reached));
      const skipped = text.slice(start, state.at);
      const mayHide =
        !wanted ||
        (key === undefined
          ? wanted.some((name) => skipped.includes(name)) || skipped.includes("\\") || skipped.includes("*")
          : wanted.some((name) => key === name || skipped.includes(`\n${name}`)) || key === "<<");
      if (fatal || (mayHide && (!wanted || maySpell(skipped, wanted)))) {
        noteProblem(problems, { ...error.problem, fatal });
        unread += skipped;
        isOpen ||= isLeftOpen(skipped);
      }
      if (fatal) break;
    }
  }
  cursor.built = state.built;
  // An alias in the skipped text can refer to an anchor anywhere in the document.
  const reachesOut = isOpen || (unread.includes("*") && text.includes("&"));
  return { value: root, problems, unread: reachesOut ? text.trimStart() : unread };
}

/**
 * Skips spaces, comments and line breaks, and returns the column reached. Returns -1 at the end of the text, and
 * Infinity if anything but indentation and list dashes comes earlier on the line.
 */
function skipToContent(state: State): number {
  const { text } = state;
  for (;;) {
    state.at = skipWhile(text, state.at, isSpaceOrEnd);
    if (peek(state) !== "#") break;
    state.at = lineEnd(text, state.at);
  }
  if (state.at >= text.length) return -1;
  let start = state.at;
  while (start > 0 && (isBlank(text.charAt(start - 1)) || text[start - 1] === "-") && state.at - start < 1000) start--;
  return start === 0 || text[start - 1] === "\n" ? state.at - start : Number.POSITIVE_INFINITY;
}

/** Returns the column of the content after a finished value. That content must be on a later line. */
function nextColumn(state: State): number {
  const column = skipToContent(state);
  return column === Number.POSITIVE_INFINITY ? refuse(state, "unexpected text after a value") : column;
}

function atDash(state: State): boolean {
  return peek(state) === "-" && isSpaceOrEnd(state.text.charAt(state.at + 1));
}

/** Reads `key:` if it comes next. Otherwise it returns undefined and consumes nothing. */
function readKey(state: State): string | undefined {
  const { text, at: start } = state;
  const char = peek(state);
  let key: string | undefined;
  if (char === "%" && state.isExact) refuse(state, "unsupported directive");
  if (char === '"' || char === "'") key = readQuoted(state, 0);
  else if (!"[{&*!|>?:".includes(char) && !atDash(state)) {
    state.at = plainEnd(text, start, false, true);
    key = trimmedFrom(state, start);
  }
  skipBlanks(state);
  if (key !== undefined && take(state, ":")) return key;
  state.at = start;
  return undefined;
}

/** Strict mode reports a repeated key, because libraries differ: they take the first value, take the last, or fail. */
function putKey(state: State, table: Table, key: string, value: Value, offset: number): void {
  if (state.isExact && table.has(key) && !state.merged.get(table)?.delete(key))
    noteProblem(state.problems, { cause: "repeated key", offset });
  table.put(key, value, offset);
}

function setKey(state: State, table: Table, key: string, value: Value, offset: number): void {
  if (key === "<<" && (!state.isExact || state.text[offset] === "<")) merge(state, table, value, offset);
  else putKey(state, table, key, value, offset);
}

function merge(state: State, table: Table, from: Value, offset: number): void {
  if (state.isExact && state.merged.has(table)) noteProblem(state.problems, { cause: "repeated key", offset });
  const names = memo(state.merged, table, () => new Set<string>());
  for (const source of listOf(from)) {
    if (!(source instanceof Table) && state.isExact) refuse(state, "only a table can be merged", offset);
    for (const [name, inner] of source instanceof Table ? source : []) {
      if (table.has(name)) continue;
      table.put(name, inner, offset);
      names.add(name);
    }
  }
}

function readName(state: State): string {
  const start = ++state.at;
  state.at = skipWhile(state.text, start, (char) => !isSpaceOrEnd(char) && !",[]{}".includes(char));
  return state.text.slice(start, state.at);
}

/** The supported tags, without their first `!`. Any other tag may change what its value means. */
const PLAIN_TAGS = ["", "!str", "!map", "!seq"];

/** Applies a string tag, which turns a number or a boolean into text. */
function asWritten(state: State, value: Value): Value {
  if (value === null) refuse(state, "unsupported tag");
  return typeof value === "object" ? value : String(value);
}

/** Reads a value with `read`, after any anchor and tag before it. */
function withProperties(state: State, depth: number, read: () => Value): Value {
  countValue(state, depth);
  let anchor: string | undefined;
  let tag: string | undefined;
  for (skipBlanks(state); peek(state) === "&" || peek(state) === "!"; skipBlanks(state)) {
    if (peek(state) === "&") anchor = readName(state);
    else tag = readName(state);
    if (tag !== undefined && (state.isExact ? !PLAIN_TAGS.includes(tag) : tag.includes("binary")))
      refuse(state, "unsupported tag");
  }
  // Some libraries end an anchor's name at these characters and parse the rest as the value.
  if (state.isExact && /[?:%@`]/.test(anchor ?? "")) refuse(state, "unsupported anchor");
  // An alias refers to the latest anchor with its name, so an anchor nested inside this value wins over this one.
  if (state.isExact && anchor !== undefined) state.anchors.delete(anchor);
  const { at, built, deepest } = state;
  state.deepest = depth;
  const value = state.isExact && (tag === "" || tag === "!str") ? asWritten(state, read()) : read();
  const size = state.at - at + state.built - built;
  if (anchor !== undefined && !(state.isExact && state.anchors.has(anchor)))
    state.anchors.set(anchor, { value, size, height: state.deepest - depth });
  state.deepest = Math.max(deepest, state.deepest);
  return value;
}

/** Reads the value after `key:` or `- `, which may be on the same line or below it. */
function readNode(state: State, parent: number, depth: number, after: "key" | "dash"): Value {
  return withProperties(state, depth, () => {
    const column = skipToContent(state);
    if (column === Number.POSITIVE_INFINITY) return readInline(state, parent, depth, false);
    if (atDash(state) && (column > parent || (column === parent && after === "key")))
      return readList(state, column, depth);
    if (column <= parent) return null;
    if (state.isExact && "&!".includes(peek(state))) return readNode(state, parent, depth + 1, after);
    const start = state.at;
    const isTable = readKey(state) !== undefined;
    state.at = start;
    if (isTable) return readTable(state, column, depth);
    return withProperties(state, depth, () => readInline(state, parent, depth, false));
  });
}

function readTable(state: State, indent: number, depth: number): Table {
  const table = Table.at(state.at);
  for (let column = indent; column >= indent; column = nextColumn(state)) {
    const start = state.at;
    const key = column === indent ? readKey(state) : undefined;
    if (key === undefined) refuse(state, column === indent ? "missing key" : "bad indentation");
    setKey(state, table, key, readNode(state, indent, depth + 1, "key"), start);
  }
  return table;
}

function readList(state: State, indent: number, depth: number): Value[] {
  const items: Value[] = [];
  do {
    state.at++;
    items.push(readNode(state, indent, depth + 1, "dash"));
  } while (nextColumn(state) === indent && atDash(state));
  return items;
}

function readInline(state: State, parent: number, depth: number, inFlow: boolean): Value {
  const char = peek(state);
  if (char === "[" || char === "{") return readFlow(state, depth);
  if (char === '"' || char === "'") return readQuoted(state, parent);
  if ((char === "|" || char === ">") && !inFlow) return readBlockScalar(state, parent);
  if (char !== "*") return plainValue(state, readPlain(state, parent, inFlow));
  const anchor = state.anchors.get(readName(state)) ?? refuse(state, "unknown alias");
  state.built += anchor.size;
  state.deepest = Math.max(state.deepest, depth + anchor.height);
  countValue(state, depth + anchor.height);
  return anchor.value;
}

function readFlow(state: State, depth: number): Value {
  const table = peek(state) === "{" ? Table.at(state.at) : undefined;
  const items: Value[] = [];
  const closer = table ? "}" : "]";
  const readMember = (): Value => {
    skipToContent(state);
    const value = withProperties(state, depth + 1, () => {
      if (state.isExact) skipToContent(state);
      return readInline(state, -1, depth + 1, true);
    });
    skipToContent(state);
    return value;
  };
  state.at++;
  for (skipToContent(state); !take(state, closer); skipToContent(state)) {
    const start = state.at;
    // `?` only marks an explicit key, so it can be skipped.
    if (peek(state) === "?" && isSpaceOrEnd(state.text.charAt(start + 1))) state.at++;
    const first = readMember();
    const isPair = take(state, ":");
    if (isPair || table) {
      const target = table ?? Table.at(start);
      if (typeof first === "object") refuse(state, "missing key");
      setKey(state, target, String(first), isPair ? readMember() : null, start);
      items.push(target);
    } else items.push(first);
    if (!take(state, ",") && peek(state) !== closer) refuse(state, `missing comma or ${closer}`);
  }
  return table ?? items;
}
