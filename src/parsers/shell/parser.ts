// Parses shell text into a flat list of simple commands, and accepts any input. Control flow is not modelled, since
// every branch may run: `if`, `then` and `do` simply remain the first words of their commands.
import { isBlank, isDigit, skipWhile } from "../common/characters.ts";
import { findLineEnd } from "../common/position.ts";
import {
  abandonParse,
  type Command,
  type Dialect,
  getLiteralText,
  MAX_SHELL_DEPTH,
  type ShellInput,
  type Word,
} from "./syntax.ts";
import { endsWord, readArithmetic, readParts } from "./words.ts";

/** The most parts of words in one text. A hook that reaches a longer text is "partly followed". */
const MAX_PARTS = 300_000;
const SEPARATORS = [";;&", ";;", ";&", "&&", "||", "|&", "|", ";", "&", "\n"];
const REDIRECTIONS = ["<<<", "<<-", "<<", "&>>", "&>", ">>", ">&", "<&", ">|", "<>", ">", "<"];

/** The reserved words that are followed by a command. */
export const COMMAND_PREFIX_KEYWORDS: ReadonlySet<string> = new Set([
  "if",
  "then",
  "else",
  "elif",
  "while",
  "until",
  "do",
  "!",
  "{",
]);

export interface ParsedShell {
  commands: Command[];
  /** False when the text was too long or too deeply nested to read to the end. */
  complete: boolean;
}

interface HereDocument {
  command: Command;
  delimiter: Word;
  stripTabs: boolean;
}

export function parseShell(text: string, dialect: Dialect): ParsedShell {
  const source: ShellInput = { text, dialect, at: 0, depth: 0, budget: { parts: MAX_PARTS }, readCommands };
  return { commands: readCommands(source, false), complete: source.budget.parts >= 0 };
}

function consumeAny(source: ShellInput, candidates: readonly string[]): string | undefined {
  const found = candidates.find((candidate) => source.text.startsWith(candidate, source.at));
  source.at += found?.length ?? 0;
  return found;
}

function skipSpace(source: ShellInput): void {
  source.at = skipWhile(source.text, source.at, (char) => isBlank(char) || char === "\r");
  if (source.text[source.at] === "#") source.at = findLineEnd(source.text, source.at);
}

function readCommands(source: ShellInput, nested: boolean): Command[] {
  const commands: Command[] = [];
  const pending: HereDocument[] = [];
  if (++source.depth > MAX_SHELL_DEPTH) abandonParse(source);
  while (source.at < source.text.length) {
    if (--source.budget.parts < 0) abandonParse(source);
    const command = readCommand(source, pending);
    if (command.words.length > 0 || command.subshell || command.inputFile) commands.push(command);
    if (command.definesFunction) continue;
    if (consumeAny(source, [")"]) && nested) break;
    const separator = consumeAny(source, SEPARATORS);
    if (separator === "&&" || separator === "||") command.next = separator;
    else if (separator?.startsWith("|")) command.next = "|";
    else if (separator === "\n") for (const document of pending.splice(0)) readHereDocument(source, document);
    else if (separator?.startsWith(";") && separator !== ";") skipPattern(source);
  }
  source.depth--;
  return commands;
}

function readCommand(source: ShellInput, pending: HereDocument[]): Command {
  skipSpace(source);
  const command: Command = { offset: source.at, words: [], next: ";" };
  const { words } = command;
  const { text } = source;
  /** The index of the command's name, after any `if` or `then`. */
  let nameIndex = 0;
  for (; source.at < text.length; skipSpace(source)) {
    const char = text.charAt(source.at);
    if (char === "(" || ((char === "<" || char === ">") && text[source.at + 1] === "(")) {
      readParenthesis(source, command, words.length === nameIndex);
      if (command.definesFunction) break;
    } else if (readRedirection(source, command, pending)) continue;
    else if (endsWord(char)) break;
    else {
      const word = readWord(source);
      if (word.length === 0) continue;
      words.push(word);
      const literal = getLiteralText(word) ?? "";
      if (words.length === nameIndex + 1 && COMMAND_PREFIX_KEYWORDS.has(literal)) nameIndex++;
      else if (words.length === nameIndex + 1 && literal === "[[") readList(source, words, "]]");
      else if (words.length === nameIndex + 2 && getLiteralText(words[nameIndex]) === "function") {
        command.definesFunction = true;
        break;
      } else if (words.length === nameIndex + 3 && literal === "in" && getLiteralText(words[nameIndex]) === "case") {
        skipPattern(source);
        break;
      }
    }
  }
  return command;
}

/** Reads a word, or an array assignment such as `a=(x y)`, whose members are joined with spaces. */
function readWord(source: ShellInput): Word {
  const word = readParts(source, endsWord, false);
  if (source.text[source.at] !== "(" || source.text[source.at - 1] !== "=") return word;
  const members: Word[] = [];
  source.at++;
  readList(source, members, ")");
  return word.concat(members.flatMap((member): Word => [...member, { kind: "text", text: " ", quoted: true }]));
}

/** Reads words up to `closer`, treating operators and line breaks as spaces. */
function readList(source: ShellInput, words: Word[], closer: string): void {
  for (skipSpace(source); source.at < source.text.length && !consumeAny(source, [closer]); skipSpace(source)) {
    if (endsWord(source.text.charAt(source.at))) source.at++;
    else words.push(readParts(source, endsWord, false));
  }
}

/** Reads a subshell, a process substitution, `(( … ))`, or the `()` of a function definition. */
function readParenthesis(source: ShellInput, command: Command, startsCommand: boolean): void {
  const isSubstitution = source.text[source.at] !== "(";
  if (source.dialect === "posix" && source.text.startsWith("((", source.at)) {
    command.words.push([{ kind: "text", text: ":", quoted: false }], readArithmetic(source));
    return;
  }
  source.at += isSubstitution ? 2 : 1;
  const commands = readCommands(source, true);
  if (--source.budget.parts < 0) abandonParse(source);
  if (commands.length === 0) command.definesFunction = true;
  else if (startsCommand && !isSubstitution && !command.subshell) command.subshell = commands;
  else if (command.inputFile?.length === 0 && isSubstitution)
    command.inputFile = [{ kind: "output", commands, isStream: true }];
  else command.words.push([{ kind: "output", commands }]);
}

function readRedirection(source: ShellInput, command: Command, pending: HereDocument[]): boolean {
  const start = source.at;
  if (isDigit(source.text.charAt(start))) source.at++;
  const operator = "<>&".includes(source.text.charAt(source.at)) ? consumeAny(source, REDIRECTIONS) : undefined;
  if (!operator) {
    source.at = start;
    return false;
  }
  source.at = skipWhile(source.text, source.at, isBlank);
  const target = readParts(source, endsWord, false);
  if (operator === "<") command.inputFile = target;
  else if (/^&?>[>|&]?$/.test(operator) && (!isDigit(source.text.charAt(start)) || source.text[start] === "1"))
    command.outputFile = operator === ">&" ? [] : target;
  else if (operator === "<<<") command.inputText = target;
  else if (operator.startsWith("<<")) pending.push({ command, delimiter: target, stripTabs: operator === "<<-" });
  if (!operator.startsWith("<<") && command.inputFile !== target && command.outputFile !== target) {
    command.otherTargets ??= [];
    command.otherTargets.push(target);
  }
  return true;
}

/** Skips `pattern)` in a `case`, which would otherwise be parsed as a command. */
function skipPattern(source: ShellInput): void {
  for (skipSpace(source); source.at < source.text.length; skipSpace(source)) {
    const start = source.at;
    if (consumeAny(source, [")"])) return;
    if (endsWord(source.text.charAt(start))) source.at++;
    else if (getLiteralText(readParts(source, endsWord, false)) === "esac") {
      source.at = start;
      return;
    }
  }
}

function readHereDocument(source: ShellInput, { command, delimiter, stripTabs }: HereDocument): void {
  const { text, at: start } = source;
  const endMarker = delimiter.map((part) => (part.kind === "text" ? part.text : "")).join("");
  let end = text.length;
  while (source.at < text.length && end === text.length) {
    const stop = findLineEnd(text, source.at);
    const line = text.slice(source.at, stop).trimEnd();
    if ((stripTabs ? line.trimStart() : line) === endMarker) end = source.at;
    source.at = stop + 1;
  }
  const body = text.slice(start, end);
  const expands = getLiteralText(delimiter) !== undefined;
  command.inputText = expands
    ? readParts({ ...source, text: body, at: 0 }, () => false, true)
    : [{ kind: "text", text: body, quoted: true }];
}
