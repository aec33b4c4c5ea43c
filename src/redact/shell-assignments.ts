// Hides the literal values that a shell file such as `.env` assigns, whether or not they look like secrets. Commands
// and substitutions stay visible. This is a separate pass that `redact` does not run.
import { randomUUID } from "node:crypto";
import { DECLARATION_KEYWORDS } from "../analysis/tables/declaration-keywords.ts";
import { COMMAND_PREFIX_KEYWORDS, parseShell } from "../parsers/shell/parser.ts";
import { type Command, getLiteralText, type Word } from "../parsers/shell/syntax.ts";
import { NOT_SHOWN } from "../readers/shared/values/render.ts";
import type { Span } from "./text/layout.ts";
import { measureMatch } from "./text/marking.ts";

/** Matches anything that looks like an assignment: `NAME=`, `NAME+=`, `NAME[key]=`, `"NAME=` or `${NAME:=`. */
const ASSIGNMENT_CANDIDATE = /((?<![^\s;&|(#`])["']?|\$\{)(\w+)(?:\[[^\]\n]{0,200}\])?[+:]?=/g;
/** Matches `$NAME`, `${NAME}` or `${NAME:-word}`. Any other expansion may run a command. */
const VARIABLE = /\$\{\w+(?::?[-=][^}$`'"\\\n]*)?\}|\$(?![({['"])/y;
const SINGLE_QUOTED = /'[^']*'|\$'(?:[^'\\]|\\.){0,8192}'/sy;
const ARRAY_SEPARATOR = /(?:\s+|#[^\n]*){0,1000}/y;
/** Matches `word` in `${NAME:=word}`. */
const DEFAULT_VALUE = /(?:[^}$`'"\\\n]|\$\w|"[^"}$`\\\n]*"|'[^'}$`\n]*'){1,8192}(?=\})/y;
const VALUE_IN_COMMENT = /(?:'[^'\n]{0,999}'|"(?:(?!\$\()[^"`\n]){0,999}"|(?!\$\()[^\s`]){1,8192}/y;
/** Matches a value that fills the rest of its line, as in a `.env` file. A comment may follow it. */
const REST_OF_LINE = /(?:'[^'\n]*'|"[^"\n$`\\]*"|[^\s'"$`\\;&|<>()]+)(?=[ \t]*$|[ \t]+#)/my;
const STARTS_LINE = /(?<=^[ \t#]{0,80}(?:export {1,80})?)\w/my;
/** Matches a line that cannot contain a command, even if an earlier stray quote has inverted the line's quoting. */
const ONE_WORD = /^[^\s;&|<>()`$\\]+$/;
/** Matches values that need no hiding: an empty one, or a reference to another variable. */
const HARMLESS_VALUE = /^(?:''|""|\(\)|"?\$\{?[A-Z_]+\}?"?)?$/;

/** Returns text that is equal for two scripts that have the same commands, wherever in the script those are. */
function describeCommands(text: string): string {
  return JSON.stringify(parseShell(text, "posix"), (key, value) => (key === "offset" ? undefined : value));
}

/** Returns the length of the shell word at `start`, or 0 if it contains a substitution or an unclosed quote. */
function measurePlainWord(text: string, start: number): number {
  let [at, isQuoted] = [start, false];
  while (at < text.length && (isQuoted || !/[ \t\r\n;&|<>()]/.test(text.charAt(at)))) {
    const char = text.charAt(at);
    let length = char === "\\" ? 2 : 1;
    if (char === '"') isQuoted = !isQuoted;
    else if (char === "`") return 0;
    else if (!isQuoted && (char === "'" || text.startsWith("$'", at))) length = measureMatch(SINGLE_QUOTED, text, at);
    else if (char === "$" && !/["']/.test(text.charAt(at + 1))) length = measureMatch(VARIABLE, text, at);
    if (length === 0) return 0;
    at += length;
  }
  return isQuoted ? 0 : at - start;
}

/** Returns the length of the array `(a b c)` at `start`, or 0 if any element is not a plain word. */
function measurePlainArray(text: string, start: number): number {
  for (let at = start + 1; ; ) {
    at += measureMatch(ARRAY_SEPARATOR, text, at);
    if (text[at] === ")") return at + 1 - start;
    const length = measurePlainWord(text, at);
    if (length === 0) return 0;
    at += length;
  }
}

/** How the shell parser classifies each candidate, by offset. A candidate in neither field may be in a comment. */
interface CandidateRoles {
  /** The candidates that are real assignments. */
  assignments: Set<number>;
  /** The candidates found in a word's text, each with the quoted text from there on, or with "" if it is unquoted. */
  literals: Map<number, string>;
}

/**
 * Parses the file to find the real assignments. Text in a string or a here-document can look like one, and hiding its
 * "value" could hide a command. The parser keeps no offsets of words, so each candidate is first tagged with its offset.
 */
function classifyCandidates(text: string): CandidateRoles {
  const tag = `_${randomUUID().slice(-12)}_`;
  const roles: CandidateRoles = { assignments: new Set(), literals: new Map() };
  const noteAssignment = (wordText: string): void => {
    if (wordText.startsWith(tag)) roles.assignments.add(Number(wordText.split(tag, 2)[1]));
  };

  function visitWord(word: Word = []): void {
    for (const part of word) {
      if (part.kind === "output") visitCommands(part.commands);
      else if (part.kind === "variable") visitWord(part.operand);
      else {
        const pieces = part.text.split(tag);
        const literal = pieces.filter((_, index) => index % 2 === 0).join("");
        for (let [index, at] = [1, 0]; index < pieces.length; index += 2) {
          at += pieces[index - 1]?.length ?? 0;
          roles.literals.set(Number(pieces[index]), part.quoted ? literal.slice(at) : "");
        }
      }
    }
  }

  function visitCommands(commands: readonly Command[]): void {
    for (const { words, subshell = [], inputFile, inputText, outputFile } of commands) {
      visitCommands(subshell);
      for (const word of [...words, inputFile, inputText, outputFile]) visitWord(word);
      let program = "";
      for (const word of words) {
        const first = word.find((part) => part.kind !== "text" || part.text !== "");
        const start = first?.kind === "text" && (program || !first.quoted) ? first.text : "";
        const keyword = getLiteralText(word) ?? "";
        if (program === ":") noteAssignment(first?.kind === "variable" ? first.name : "");
        else if (start.startsWith(tag)) noteAssignment(start);
        else if (keyword === ":" || (DECLARATION_KEYWORDS.has(keyword) && keyword !== "set")) program ||= keyword;
        else if (!program && !COMMAND_PREFIX_KEYWORDS.has(keyword)) break;
      }
    }
  }

  const tagged = text.replace(
    ASSIGNMENT_CANDIDATE,
    (matched: string, prefix: string, _name: string, at: number) =>
      prefix + tag + at + tag + matched.slice(prefix.length),
  );
  visitCommands(parseShell(tagged, "posix").commands);
  return roles;
}

/** Returns the length of the value in a real assignment, or 0 if the value may run a command. */
function measureAssignedValue(text: string, { 0: matched, 1: prefix, index }: RegExpExecArray): number {
  const start = index + matched.length;
  if (prefix === "${") return measureMatch(DEFAULT_VALUE, text, start);
  if (!prefix) return text[start] === "(" ? measurePlainArray(text, start) : measurePlainWord(text, start);
  const end = index + measurePlainWord(text, index);
  return Math.max(0, end - Number(text[end - 1] === prefix) - start);
}

/** Replaces each span with `mask`, line by line, so that line numbers do not change. */
function maskSpans(text: string, spans: readonly Span[], mask: string): string {
  let [result, copiedUpTo] = ["", 0];
  for (const { start, end } of spans) {
    result += text.slice(copiedUpTo, start) + text.slice(start, end).replace(/[^\n]+/g, () => mask);
    copiedUpTo = end;
  }
  return result + text.slice(copiedUpTo);
}

function haveSameParse(original: string, modified: string): boolean {
  return original === modified || describeCommands(original) === describeCommands(modified);
}

/** Replaces assigned values with `mask`. Variables that `isShown` accepts keep their values, except in comments. */
export function hideAssignedValues(text: string, isShown: (name: string) => boolean, mask = NOT_SHOWN): string {
  const { assignments, literals } = classifyCandidates(text);
  const spans: (Span & { isInComment: boolean })[] = [];
  for (const candidate of text.matchAll(ASSIGNMENT_CANDIDATE)) {
    const { 0: matched, 1: prefix, 2: name = "", index } = candidate;
    const start = index + matched.length;
    if (start < (spans.at(-1)?.end ?? 0)) continue;
    const literal = literals.get(index);
    const isInComment = literal === undefined && !assignments.has(index);
    let length = assignments.has(index) ? measureAssignedValue(text, candidate) : 0;
    if (isInComment) length = prefix === "${" ? 0 : measureMatch(VALUE_IN_COMMENT, text, start);
    else if (length === 0 && measureMatch(STARTS_LINE, text, index) > 0) {
      // The line looks like a `.env` line but is inside a string or is an argument. Hide the value only if that is
      // harmless: its quotes do not end the enclosing string, and an argument could not be run as a command.
      const valueLength = measureMatch(REST_OF_LINE, text, start);
      const line = text.slice(index, start + valueLength);
      const isInert = literal ? literal.startsWith(line) : !/[;&|`]|\$\(/.test(line);
      if (isInert || ONE_WORD.test(line)) length = valueLength;
    }
    if (!HARMLESS_VALUE.test(text.slice(start, start + length)) && (isInComment || !isShown(name)))
      spans.push({ start, end: start + length, isInComment });
  }
  // The parser also skips a few words that are not comments. Masking real comments cannot change how the file parses,
  // so if the parse does change, none of the supposed comments is masked.
  const comments = spans.filter(({ isInComment }) => isInComment);
  const areComments = haveSameParse(text, maskSpans(text, comments, "x"));
  return maskSpans(text, areComments ? spans : spans.filter(({ isInComment }) => !isInComment), mask);
}
