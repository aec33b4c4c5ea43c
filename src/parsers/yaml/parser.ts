// Parses the YAML of front matter and settings files: block and flow collections, scalars, anchors, aliases, merge keys
// and tags. Each top-level key is parsed separately, because real files often have an invalid `description`.
import { memo } from "../../memo.ts";
import { isBlank, skipWhile } from "../common/characters.ts";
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
import { addProblemOnce, type Parsed, type Problem, Table, toList, type Value } from "../common/value.ts";
import {
  findPlainEnd,
  isSpaceOrEnd,
  parsePlainValue,
  readBlockScalar,
  readPlain,
  readQuoted,
  sliceTrimmed,
  type YamlCursor,
} from "./scalars.ts";

interface Anchor {
  value: Value;
  /** The value's cost and depth. Each alias is charged for them, so that aliases cannot expand past the limits. */
  size: number;
  height: number;
}

interface YamlParser extends YamlCursor {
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
function mayDefineKey(text: string, wanted: readonly string[]): boolean {
  const collapsed = text.replace(/\s+/g, (run) => (run.includes("\n") ? "\n" : " "));
  const asKey = new RegExp(`(?<!(?:^|\\s)[A-Za-z]{1,30} )(?:${wanted.join("|")})["']?\\s?[:#]`);
  return asKey.test(collapsed) || /\\[xuU\s]|<<|(?:^|[\s{,])(?:\?\s|\*[^\s*]+\s?:)/.test(collapsed);
}

/** Whether the text has an unclosed bracket or quote, which may continue on the following lines. */
function hasUnclosedDelimiter(text: string): boolean {
  const count = (mark: string): number => text.split(mark).length - 1;
  return count("{") > count("}") || count("[") > count("]") || count('"') % 2 === 1 || count("'") % 2 === 1;
}

/** If this key is in `wanted`, a list at the top level of the document is returned under it. */
export const TOP_LEVEL_LIST_KEY = "- ";

/** Parses one document. With `wanted`, parsing is lenient and reports only errors that may hide those keys. */
export function parseYaml(text: string, wanted?: readonly string[]): ParsedYaml {
  return parseDocument({ text, at: 0, built: 0 }, wanted);
}

/** Parses from the cursor to the end of its text, and adds the cost of the values to the cursor's count. */
export function parseDocument(cursor: Cursor, wanted?: readonly string[]): ParsedYaml {
  const { text } = cursor;
  const problems: Problem[] = [];
  const parser: YamlParser = {
    ...cursor,
    isStrict: !wanted,
    anchors: new Map(),
    merged: new Map(),
    problems,
    deepest: 0,
  };

  let unread = "";
  let isOpen = false;
  const root = new Table();
  const indent = skipToContent(parser);
  for (let errorCount = 0; parser.at < text.length; skipToContent(parser)) {
    const start = parser.at;
    let key: string | undefined;
    try {
      key = isAtDash(parser) && wanted?.includes(TOP_LEVEL_LIST_KEY) ? TOP_LEVEL_LIST_KEY : readKey(parser);
      const value =
        key === undefined
          ? readInline(parser, -1, 1, true)
          : key === TOP_LEVEL_LIST_KEY
            ? readList(parser, indent, 2)
            : readNode(parser, indent, 2, "key");
      if (key !== undefined) setKey(parser, root, key, value, start);
      else if (value instanceof Table)
        for (const [name, child] of value) putKey(parser, root, name, child, value.getKeyOffset(name));
      else fail(parser, "missing key");
      if (findNextColumn(parser) > indent) fail(parser, "bad indentation");
    } catch (error) {
      if (!(error instanceof ParseFailure)) throw error;
      const fatal = error.problem.fatal || ++errorCount >= MAX_SYNTAX_ERRORS;
      const failedAt = parser.at;
      // Skip the lines under the bad key, and any that a flow collection consumed, so that none is parsed twice.
      parser.at = start;
      do parser.at = findLineEnd(text, parser.at);
      while (skipToContent(parser) > indent || (parser.at < text.length && findLineEnd(text, parser.at) < failedAt));
      const skipped = text.slice(start, parser.at);
      const mayHide =
        !wanted ||
        (key === undefined
          ? wanted.some((name) => skipped.includes(name)) || skipped.includes("\\") || skipped.includes("*")
          : wanted.some((name) => key === name || skipped.includes(`\n${name}`)) || key === "<<");
      if (fatal || (mayHide && (!wanted || mayDefineKey(skipped, wanted)))) {
        addProblemOnce(problems, { ...error.problem, fatal });
        unread += skipped;
        isOpen ||= hasUnclosedDelimiter(skipped);
      }
      if (fatal) break;
    }
  }
  cursor.built = parser.built;
  // An alias in the skipped text can refer to an anchor anywhere in the document.
  const dependsOnRest = isOpen || (unread.includes("*") && text.includes("&"));
  return { value: root, problems, unread: dependsOnRest ? text.trimStart() : unread };
}

/**
 * Skips spaces, comments and line breaks, and returns the column reached. Returns -1 at the end of the text, and
 * Infinity if anything but indentation and list dashes comes earlier on the line.
 */
function skipToContent(parser: YamlParser): number {
  const { text } = parser;
  for (;;) {
    parser.at = skipWhile(text, parser.at, isSpaceOrEnd);
    if (peek(parser) !== "#") break;
    parser.at = findLineEnd(text, parser.at);
  }
  if (parser.at >= text.length) return -1;
  let start = parser.at;
  while (start > 0 && (isBlank(text.charAt(start - 1)) || text[start - 1] === "-") && parser.at - start < 1000) start--;
  return start === 0 || text[start - 1] === "\n" ? parser.at - start : Number.POSITIVE_INFINITY;
}

/** Returns the column of the content after a finished value. That content must be on a later line. */
function findNextColumn(parser: YamlParser): number {
  const column = skipToContent(parser);
  return column === Number.POSITIVE_INFINITY ? fail(parser, "unexpected text after a value") : column;
}

function isAtDash(parser: YamlParser): boolean {
  return peek(parser) === "-" && isSpaceOrEnd(parser.text.charAt(parser.at + 1));
}

/** Reads `key:` if it comes next. Otherwise it returns undefined and consumes nothing. */
function readKey(parser: YamlParser): string | undefined {
  const { text, at: start } = parser;
  const char = peek(parser);
  let key: string | undefined;
  if (char === "%" && parser.isStrict) fail(parser, "unsupported directive");
  if (char === '"' || char === "'") key = readQuoted(parser, 0);
  else if (!"[{&*!|>?:".includes(char) && !isAtDash(parser)) {
    parser.at = findPlainEnd(text, start, false, true);
    key = sliceTrimmed(parser, start);
  }
  skipBlanks(parser);
  if (key !== undefined && consume(parser, ":")) return key;
  parser.at = start;
  return undefined;
}

/** Strict mode reports a repeated key, because libraries differ: they take the first value, take the last, or fail. */
function putKey(parser: YamlParser, table: Table, key: string, value: Value, offset: number): void {
  if (parser.isStrict && table.has(key) && !parser.merged.get(table)?.delete(key))
    addProblemOnce(parser.problems, { cause: "repeated key", offset });
  table.put(key, value, offset);
}

function setKey(parser: YamlParser, table: Table, key: string, value: Value, offset: number): void {
  if (key === "<<" && (!parser.isStrict || parser.text[offset] === "<")) applyMergeKey(parser, table, value, offset);
  else putKey(parser, table, key, value, offset);
}

function applyMergeKey(parser: YamlParser, table: Table, from: Value, offset: number): void {
  if (parser.isStrict && parser.merged.has(table)) addProblemOnce(parser.problems, { cause: "repeated key", offset });
  const names = memo(parser.merged, table, () => new Set<string>());
  for (const source of toList(from)) {
    if (!(source instanceof Table) && parser.isStrict) fail(parser, "only a table can be merged", offset);
    for (const [name, child] of source instanceof Table ? source : []) {
      if (table.has(name)) continue;
      table.put(name, child, offset);
      names.add(name);
    }
  }
}

function readName(parser: YamlParser): string {
  const start = ++parser.at;
  parser.at = skipWhile(parser.text, start, (char) => !isSpaceOrEnd(char) && !",[]{}".includes(char));
  return parser.text.slice(start, parser.at);
}

/** The tags that strict mode accepts, without their first `!`. Any other tag may change what its value means. */
const PLAIN_TAGS = ["", "!str", "!map", "!seq"];

/** Applies a string tag, which turns a number or a boolean into text. */
function applyStringTag(parser: YamlParser, value: Value): Value {
  if (value === null) fail(parser, "unsupported tag");
  return typeof value === "object" ? value : String(value);
}

/** Reads a value with `read`, after any anchor and tag before it. */
function readWithProperties(parser: YamlParser, depth: number, read: () => Value): Value {
  countValue(parser, depth);
  let anchor: string | undefined;
  let tag: string | undefined;
  for (skipBlanks(parser); peek(parser) === "&" || peek(parser) === "!"; skipBlanks(parser)) {
    if (peek(parser) === "&") anchor = readName(parser);
    else tag = readName(parser);
    if (tag !== undefined && (parser.isStrict ? !PLAIN_TAGS.includes(tag) : tag.includes("binary")))
      fail(parser, "unsupported tag");
  }
  // Some libraries end an anchor's name at these characters and parse the rest as the value.
  if (parser.isStrict && /[?:%@`]/.test(anchor ?? "")) fail(parser, "unsupported anchor");
  // An alias refers to the latest anchor with its name, so an anchor nested inside this value wins over this one.
  if (parser.isStrict && anchor !== undefined) parser.anchors.delete(anchor);
  const { at, built, deepest } = parser;
  parser.deepest = depth;
  const value = parser.isStrict && (tag === "" || tag === "!str") ? applyStringTag(parser, read()) : read();
  const size = parser.at - at + parser.built - built;
  if (anchor !== undefined && !(parser.isStrict && parser.anchors.has(anchor)))
    parser.anchors.set(anchor, { value, size, height: parser.deepest - depth });
  parser.deepest = Math.max(deepest, parser.deepest);
  return value;
}

/** Reads the value after `key:` or `- `, which may be on the same line or below it. */
function readNode(parser: YamlParser, parentIndent: number, depth: number, after: "key" | "dash"): Value {
  return readWithProperties(parser, depth, () => {
    const column = skipToContent(parser);
    if (column === Number.POSITIVE_INFINITY) return readInline(parser, parentIndent, depth, false);
    if (isAtDash(parser) && (column > parentIndent || (column === parentIndent && after === "key")))
      return readList(parser, column, depth);
    if (column <= parentIndent) return null;
    if (parser.isStrict && "&!".includes(peek(parser))) return readNode(parser, parentIndent, depth + 1, after);
    const start = parser.at;
    const isTable = readKey(parser) !== undefined;
    parser.at = start;
    if (isTable) return readTable(parser, column, depth);
    return readWithProperties(parser, depth, () => readInline(parser, parentIndent, depth, false));
  });
}

function readTable(parser: YamlParser, indent: number, depth: number): Table {
  const table = Table.at(parser.at);
  for (let column = indent; column >= indent; column = findNextColumn(parser)) {
    const start = parser.at;
    const key = column === indent ? readKey(parser) : undefined;
    if (key === undefined) fail(parser, column === indent ? "missing key" : "bad indentation");
    setKey(parser, table, key, readNode(parser, indent, depth + 1, "key"), start);
  }
  return table;
}

function readList(parser: YamlParser, indent: number, depth: number): Value[] {
  const items: Value[] = [];
  do {
    parser.at++;
    items.push(readNode(parser, indent, depth + 1, "dash"));
  } while (findNextColumn(parser) === indent && isAtDash(parser));
  return items;
}

function readInline(parser: YamlParser, parentIndent: number, depth: number, inFlow: boolean): Value {
  const char = peek(parser);
  if (char === "[" || char === "{") return readFlow(parser, depth);
  if (char === '"' || char === "'") return readQuoted(parser, parentIndent);
  if ((char === "|" || char === ">") && !inFlow) return readBlockScalar(parser, parentIndent);
  if (char !== "*") return parsePlainValue(parser, readPlain(parser, parentIndent, inFlow));
  const anchor = parser.anchors.get(readName(parser)) ?? fail(parser, "unknown alias");
  parser.built += anchor.size;
  parser.deepest = Math.max(parser.deepest, depth + anchor.height);
  countValue(parser, depth + anchor.height);
  return anchor.value;
}

function readFlow(parser: YamlParser, depth: number): Value {
  const table = peek(parser) === "{" ? Table.at(parser.at) : undefined;
  const items: Value[] = [];
  const closer = table ? "}" : "]";
  const readMember = (): Value => {
    skipToContent(parser);
    const value = readWithProperties(parser, depth + 1, () => {
      if (parser.isStrict) skipToContent(parser);
      return readInline(parser, -1, depth + 1, true);
    });
    skipToContent(parser);
    return value;
  };
  parser.at++;
  for (skipToContent(parser); !consume(parser, closer); skipToContent(parser)) {
    const start = parser.at;
    // `?` only marks an explicit key, so it can be skipped.
    if (peek(parser) === "?" && isSpaceOrEnd(parser.text.charAt(start + 1))) parser.at++;
    const first = readMember();
    const isPair = consume(parser, ":");
    if (isPair || table) {
      const target = table ?? Table.at(start);
      if (typeof first === "object") fail(parser, "missing key");
      setKey(parser, target, String(first), isPair ? readMember() : null, start);
      items.push(target);
    } else items.push(first);
    if (!consume(parser, ",") && peek(parser) !== closer) fail(parser, `missing comma or ${closer}`);
  }
  return table ?? items;
}
