// Parses a property list in XML. Entities other than XML's own are never expanded.
import { type Cursor, consume, countValue, fail, ParseFailure } from "../common/cursor.ts";
import { addProblemOnce, type Parsed, type Problem, Table, type Value } from "../common/value.ts";

interface PlistCursor extends Cursor {
  problems: Problem[];
}

interface Tag {
  name: string;
  /** The tag closes itself, as `<true/>` does. */
  isEmpty: boolean;
  offset: number;
}

const ENTITIES = new Map(Object.entries({ amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" }));

/** Returns the text before the next `end`, and moves past both. */
function readUntil(cursor: Cursor, end: string): string {
  const at = cursor.text.indexOf(end, cursor.at);
  if (at === -1) fail(cursor, "the file ends too early");
  const text = cursor.text.slice(cursor.at, at);
  cursor.at = at + end.length;
  return text;
}

/** Returns the next tag, after any comments and declarations. A closing tag's name starts with `/`. */
function readTag(cursor: Cursor): Tag {
  for (;;) {
    const start = cursor.at;
    if (readUntil(cursor, "<").trim() !== "") fail(cursor, "text outside a value", start);
    const offset = cursor.at - 1;
    if (consume(cursor, "!--")) readUntil(cursor, "-->");
    else if (consume(cursor, "?")) readUntil(cursor, "?>");
    else {
      const tag = readUntil(cursor, ">");
      const name = /^\/?[^\s/]*/.exec(tag)?.[0] ?? "";
      if (name !== "!DOCTYPE") return { name, isEmpty: tag.endsWith("/"), offset };
      if (tag.includes("[")) fail(cursor, "a document type with declarations of its own", offset);
    }
  }
}

function expectEnd(cursor: Cursor, { name }: Tag, end: Tag): void {
  if (end.name !== `/${name}`) fail(cursor, "an unexpected tag", end.offset);
}

/** People write a bare `&` in commands. It is kept, so that the command is still shown. */
function decodeEntities(text: string): string {
  return text.replace(/&(#x[\da-fA-F]+|#\d+|[a-z]+);/g, (whole, name: string) => {
    const point = name.startsWith("#") ? Number(`0${name.slice(1)}`) : Number.NaN;
    return point <= 0x10ffff ? String.fromCodePoint(point) : (ENTITIES.get(name) ?? whole);
  });
}

function readText(cursor: Cursor, tag: Tag): string {
  if (tag.isEmpty) return "";
  let text = decodeEntities(readUntil(cursor, "<"));
  while (consume(cursor, "![CDATA[")) text += readUntil(cursor, "]]>") + decodeEntities(readUntil(cursor, "<"));
  cursor.at--;
  if (!cursor.text.startsWith("</", cursor.at)) fail(cursor, "a tag inside a text");
  expectEnd(cursor, tag, readTag(cursor));
  return text;
}

function* readChildren(cursor: Cursor, parent: Tag): Iterable<Tag> {
  if (parent.isEmpty) return;
  let tag = readTag(cursor);
  for (; !tag.name.startsWith("/"); tag = readTag(cursor)) yield tag;
  expectEnd(cursor, parent, tag);
}

function readDictionary(cursor: PlistCursor, tag: Tag, depth: number): Table {
  const table = Table.at(tag.offset);
  for (const keyTag of readChildren(cursor, tag)) {
    const { name, offset } = keyTag;
    if (name !== "key") fail(cursor, "a value without a key", offset);
    const key = readText(cursor, keyTag);
    const value = readValue(cursor, readTag(cursor), depth + 1);
    if (table.has(key) && table.get(key) !== value)
      addProblemOnce(cursor.problems, { cause: "a key that is set twice", offset });
    table.put(key, value, offset);
  }
  return table;
}

function readValue(cursor: PlistCursor, tag: Tag, depth: number): Value {
  countValue(cursor, depth);
  switch (tag.name) {
    case "dict":
      return readDictionary(cursor, tag, depth);
    case "array":
      return Array.from(readChildren(cursor, tag), (item) => readValue(cursor, item, depth + 1));
    case "string":
    case "date":
      return readText(cursor, tag);
    case "data":
      return readText(cursor, tag).replace(/\s/g, "");
    case "integer":
    case "real": {
      const text = readText(cursor, tag);
      return Number.isNaN(Number(text)) ? text : Number(text);
    }
    case "true":
    case "false":
      readText(cursor, tag);
      return tag.name === "true";
    default:
      return fail(cursor, "an unexpected tag", tag.offset);
  }
}

/** Dates are returned as text, and data as base64. */
export function parseXmlPlist(text: string): Parsed {
  const cursor: PlistCursor = { text, at: 0, built: 0, problems: [] };
  let value: Value | undefined;
  try {
    const first = text.trim() === "" ? undefined : readTag(cursor);
    for (const tag of first?.name === "plist" ? readChildren(cursor, first) : first ? [first] : []) {
      if (value !== undefined) fail(cursor, "a second value at the top level", tag.offset);
      value = readValue(cursor, tag, 0);
    }
    if (first && value === undefined) fail(cursor, "a property list without a value", first.offset);
  } catch (error) {
    if (!(error instanceof ParseFailure)) throw error;
    cursor.problems.push(error.problem);
  }
  return { value, problems: cursor.problems };
}
