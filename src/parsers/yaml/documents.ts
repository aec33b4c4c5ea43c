// Parses a whole YAML file: normalizes its line breaks, and splits it into documents at `---` and `...`.
import { type Problem, Table } from "../common/value.ts";
import { parseDocument } from "./parser.ts";

const MAX_DOCUMENTS = 100;
const DOCUMENT_MARKER = /(?<![^\n])(?:---|\.\.\.)(?![^ \t\n])/g;
const VERSION_DIRECTIVE = /(?<![^\n])%YAML[ \t]+1\.\d[ \t]*(?=\n---(?![^ \t\n]))/g;

export interface YamlDocuments {
  /** The normalized text, which all offsets refer to. */
  text: string;
  documents: Table[];
  problems: Problem[];
}

/** Reports a character at which some YAML libraries end a line, and thus a comment, while others do not. */
function findAmbiguousLineBreaks(text: string): Problem[] {
  const offset = text.search(text.includes("\n") ? /[\r\x85\u2028\u2029]/ : /[\x85\u2028\u2029]/);
  return offset === -1 ? [] : [{ cause: "unusual line break", offset }];
}

/** Returns the documents that are tables with at least one key. */
export function parseYamlDocuments(raw: string): YamlDocuments {
  const lines = raw.replaceAll("\r\n", "\n");
  const problems = findAmbiguousLineBreaks(lines);
  const toSpaces = (marker: string): string => " ".repeat(marker.length);
  const withMarkers = lines.replaceAll("\r", "\n").replace(VERSION_DIRECTIVE, toSpaces);
  const text = withMarkers.replace(DOCUMENT_MARKER, toSpaces);
  const markers = withMarkers.matchAll(DOCUMENT_MARKER);
  const documents: Table[] = [];
  for (let at = 0, built = 0, count = 0; at < text.length && !problems.some(({ fatal }) => fatal); count++) {
    const end = markers.next().value?.index ?? text.length;
    const cursor = { text: text.slice(0, end), at, built };
    const { value, problems: documentProblems } = parseDocument(cursor);
    if (value instanceof Table && value.size > 0) documents.push(value);
    problems.push(...documentProblems);
    if (count === MAX_DOCUMENTS) problems.push({ cause: "too many documents", offset: at, fatal: true });
    [at, built] = [end, cursor.built];
  }
  return { text, documents, problems };
}
