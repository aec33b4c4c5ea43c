// Parses a whole YAML file: normalizes its line breaks, and splits it into documents at `---` and `...`.
import { type Problem, Table } from "../value.ts";
import { parseDocument } from "./parser.ts";

const MAX_DOCUMENTS = 100;
const MARK = /(?<![^\n])(?:---|\.\.\.)(?![^ \t\n])/g;
const VERSION = /(?<![^\n])%YAML[ \t]+1\.\d[ \t]*(?=\n---(?![^ \t\n]))/g;

export interface YamlDocuments {
  /** The normalized text, which all offsets refer to. */
  text: string;
  documents: Table[];
  problems: Problem[];
}

/** Reports a character at which some YAML libraries end a line, and thus a comment, while others do not. */
function disputedBreaks(text: string): Problem[] {
  const offset = text.search(text.includes("\n") ? /[\r\x85\u2028\u2029]/ : /[\x85\u2028\u2029]/);
  return offset === -1 ? [] : [{ cause: "unusual line break", offset }];
}

/** Returns the documents that are tables with at least one key. */
export function parseYamlDocuments(raw: string): YamlDocuments {
  const lines = raw.replaceAll("\r\n", "\n");
  const problems = disputedBreaks(lines);
  const blank = (mark: string): string => " ".repeat(mark.length);
  const marked = lines.replaceAll("\r", "\n").replace(VERSION, blank);
  const text = marked.replace(MARK, blank);
  const marks = marked.matchAll(MARK);
  const documents: Table[] = [];
  for (let at = 0, built = 0, count = 0; at < text.length && !problems.some(({ fatal }) => fatal); count++) {
    const end = marks.next().value?.index ?? text.length;
    const cursor = { text: text.slice(0, end), at, built };
    const { value, problems: own } = parseDocument(cursor);
    if (value instanceof Table && value.size > 0) documents.push(value);
    problems.push(...own);
    if (count === MAX_DOCUMENTS) problems.push({ cause: "too many documents", offset: at, fatal: true });
    [at, built] = [end, cursor.built];
  }
  return { text, documents, problems };
}
