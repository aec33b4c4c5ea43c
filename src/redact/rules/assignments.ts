// Hides the literal values that a shell file such as `.env` assigns, whether or not they look like secrets. Commands and
// substitutions stay visible. This is a separate pass that `redact` does not run.
import { randomUUID } from "node:crypto";
import { DECLARATIONS } from "../../analysis/assignments.ts";
import { OPENERS, parseShell } from "../../parsers/shell/parser.ts";
import { type Command, literalText, type Word } from "../../parsers/shell/syntax.ts";
import { NOT_SHOWN } from "../../readers/shared/values/describe.ts";
import type { Span } from "./layout.ts";
import { lengthAt } from "./marking.ts";

/** Matches anything that looks like an assignment: `NAME=`, `NAME+=`, `NAME[key]=`, `"NAME=` or `${NAME:=`. */
const CANDIDATE = /((?<![^\s;&|(#`])["']?|\$\{)(\w+)(?:\[[^\]\n]{0,200}\])?[+:]?=/g;
/** Matches `$NAME`, `${NAME}` or `${NAME:-word}`. Any other expansion may run a command. */
const VARIABLE = /\$\{\w+(?::?[-=][^}$`'"\\\n]*)?\}|\$(?![({['"])/y;
const SINGLE_QUOTED = /'[^']*'|\$'(?:[^'\\]|\\.){0,8192}'/sy;
const BETWEEN_MEMBERS = /(?:\s+|#[^\n]*){0,1000}/y;
/** Matches `word` in `${NAME:=word}`. */
const DEFAULT_VALUE = /(?:[^}$`'"\\\n]|\$\w|"[^"}$`\\\n]*"|'[^'}$`\n]*'){1,8192}(?=\})/y;
const IN_COMMENT = /(?:'[^'\n]{0,999}'|"(?:(?!\$\()[^"`\n]){0,999}"|(?!\$\()[^\s`]){1,8192}/y;
/** Matches a value that fills the rest of its line, as in a `.env` file. A comment may follow it. */
const REST_OF_LINE = /(?:'[^'\n]*'|"[^"\n$`\\]*"|[^\s'"$`\\;&|<>()]+)(?=[ \t]*$|[ \t]+#)/my;
const STARTS_LINE = /(?<=^[ \t#]{0,80}(?:export {1,80})?)\w/my;
/** Matches a line that cannot contain a command, even if an earlier stray quote has inverted the line's quoting. */
const ONE_WORD = /^[^\s;&|<>()`$\\]+$/;
/** Matches values that need no hiding: an empty one, or a reference to another variable. */
const TELLS_NOTHING = /^(?:''|""|\(\)|"?\$\{?[A-Z_]+\}?"?)?$/;

/** Returns the length of the shell word at `start`, or 0 if it contains a substitution or an unclosed quote. */
function plainWordLength(text: string, start: number): number {
  let [at, isQuoted] = [start, false];
  while (at < text.length && (isQuoted || !/[ \t\r\n;&|<>()]/.test(text.charAt(at)))) {
    const char = text.charAt(at);
    let length = char === "\\" ? 2 : 1;
    if (char === '"') isQuoted = !isQuoted;
    else if (char === "`") return 0;
    else if (!isQuoted && (char === "'" || text.startsWith("$'", at))) length = lengthAt(SINGLE_QUOTED, text, at);
    else if (char === "$" && !/["']/.test(text.charAt(at + 1))) length = lengthAt(VARIABLE, text, at);
    if (length === 0) return 0;
    at += length;
  }
  return isQuoted ? 0 : at - start;
}

/** Returns the length of the array `(a b c)` at `start`, or 0 if any element is not a plain word. */
function plainArrayLength(text: string, start: number): number {
  for (let at = start + 1; ; ) {
    at += lengthAt(BETWEEN_MEMBERS, text, at);
    if (text[at] === ")") return at + 1 - start;
    const length = plainWordLength(text, at);
    if (length === 0) return 0;
    at += length;
  }
}

/** How the shell parser classifies each candidate, by offset. A candidate in neither field may be in a comment. */
interface Places {
  /** The candidates that are real assignments. */
  assignments: Set<number>;
  /** The candidates found in a word's text, each with the quoted text from there on, or with "" if it is unquoted. */
  literals: Map<number, string>;
}

/**
 * Parses the file to find the real assignments. Text in a string or a here-document can look like one, and hiding its
 * "value" could hide a command. The parser keeps no offsets, so each candidate is first tagged with its offset.
 */
function placesIn(text: string): Places {
  const tag = `_${randomUUID().slice(-12)}_`;
  const places: Places = { assignments: new Set(), literals: new Map() };
  const noteAssignment = (start: string): void => {
    if (start.startsWith(tag)) places.assignments.add(Number(start.split(tag, 2)[1]));
  };

  function visitWord(word: Word = []): void {
    for (const part of word) {
      if (part.kind === "output") visit(part.commands);
      else if (part.kind === "variable") visitWord(part.operand);
      else {
        const pieces = part.text.split(tag);
        const literal = pieces.filter((_, index) => index % 2 === 0).join("");
        for (let [index, at] = [1, 0]; index < pieces.length; index += 2) {
          at += pieces[index - 1]?.length ?? 0;
          places.literals.set(Number(pieces[index]), part.quoted ? literal.slice(at) : "");
        }
      }
    }
  }

  function visit(commands: readonly Command[]): void {
    for (const { words, subshell = [], inputFile, inputText, outputFile } of commands) {
      visit(subshell);
      for (const word of [...words, inputFile, inputText, outputFile]) visitWord(word);
      let program = "";
      for (const word of words) {
        const first = word.find((part) => part.kind !== "text" || part.text !== "");
        const start = first?.kind === "text" && (program || !first.quoted) ? first.text : "";
        const keyword = literalText(word) ?? "";
        if (program === ":") noteAssignment(first?.kind === "variable" ? first.name : "");
        else if (start.startsWith(tag)) noteAssignment(start);
        else if (keyword === ":" || (DECLARATIONS.has(keyword) && keyword !== "set")) program ||= keyword;
        else if (!program && !OPENERS.has(keyword)) break;
      }
    }
  }

  const tagged = text.replace(
    CANDIDATE,
    (all: string, lead: string, _name: string, at: number) => lead + tag + at + tag + all.slice(lead.length),
  );
  visit(parseShell(tagged, "posix").commands);
  return places;
}

/** Returns the length of the value in a real assignment, or 0 if the value may run a command. */
function assignedLength(text: string, { 0: all, 1: lead, index }: RegExpExecArray): number {
  const start = index + all.length;
  if (lead === "${") return lengthAt(DEFAULT_VALUE, text, start);
  if (!lead) return text[start] === "(" ? plainArrayLength(text, start) : plainWordLength(text, start);
  const end = index + plainWordLength(text, index);
  return Math.max(0, end - Number(text[end - 1] === lead) - start);
}

/** Replaces each span with `mask`, line by line, so that line numbers do not change. */
function masked(text: string, spans: readonly Span[], mask: string): string {
  let [result, done] = ["", 0];
  for (const { start, end } of spans) {
    result += text.slice(done, start) + text.slice(start, end).replace(/[^\n]+/g, () => mask);
    done = end;
  }
  return result + text.slice(done);
}

function parsesAlike(one: string, other: string): boolean {
  return one === other || JSON.stringify(parseShell(one, "posix")) === JSON.stringify(parseShell(other, "posix"));
}

/** Replaces assigned values with `mask`. Variables that `isShown` accepts keep their values, except in comments. */
export function hideAssignedValues(text: string, isShown: (name: string) => boolean, mask = NOT_SHOWN): string {
  const { assignments, literals } = placesIn(text);
  const spans: (Span & { isInComment: boolean })[] = [];
  for (const candidate of text.matchAll(CANDIDATE)) {
    const { 0: all, 1: lead, 2: name = "", index } = candidate;
    const start = index + all.length;
    if (start < (spans.at(-1)?.end ?? 0)) continue;
    const literal = literals.get(index);
    const isInComment = literal === undefined && !assignments.has(index);
    let length = assignments.has(index) ? assignedLength(text, candidate) : 0;
    if (isInComment) length = lead === "${" ? 0 : lengthAt(IN_COMMENT, text, start);
    else if (length === 0 && lengthAt(STARTS_LINE, text, index) > 0) {
      // The line looks like a `.env` line but is inside a string or is an argument. Hide the value only if that is
      // harmless: its quotes do not end the enclosing string, and an argument could not be run as a command.
      const rest = lengthAt(REST_OF_LINE, text, start);
      const line = text.slice(index, start + rest);
      const isInert = literal ? literal.startsWith(line) : !/[;&|`]|\$\(/.test(line);
      if (isInert || ONE_WORD.test(line)) length = rest;
    }
    if (!TELLS_NOTHING.test(text.slice(start, start + length)) && (isInComment || !isShown(name)))
      spans.push({ start, end: start + length, isInComment });
  }
  // The parser also skips a few words that are not comments. Masking real comments cannot change how the file parses,
  // so if the parse does change, none of the supposed comments is masked.
  const comments = spans.filter(({ isInComment }) => isInComment);
  const areComments = parsesAlike(text, masked(text, comments, "x"));
  return masked(text, areComments ? spans : spans.filter(({ isInComment }) => !isInComment), mask);
}
