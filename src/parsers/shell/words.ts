// Parses one shell word, with its quotes, escapes, variables and substitutions.
import { isDigit, isWordCharacter, parseHexCodePoint, skipWhile } from "../common/characters.ts";
import { abandonParse, MAX_SHELL_DEPTH, type ShellInput, type Word, type WordPart } from "./syntax.ts";

export function endsWord(char: string): boolean {
  return " \t\r\n;&|<>()".includes(char);
}

/** Reads word parts until `isEnd` accepts a character that is outside any nested quoting. */
export function readParts(source: ShellInput, isEnd: (char: string) => boolean, quoted: boolean): Word {
  const word: Word = [];
  if (++source.depth > MAX_SHELL_DEPTH) abandonParse(source);
  while (source.at < source.text.length && !isEnd(source.text.charAt(source.at))) {
    if (--source.budget.parts < 0) abandonParse(source);
    else for (const part of readPart(source, isEnd, quoted)) append(word, part);
  }
  source.depth--;
  return word;
}

function append(word: Word, part: WordPart): void {
  const last = word.at(-1);
  if (last?.kind === "text" && part.kind === "text" && last.quoted === part.quoted) last.text += part.text;
  else word.push(part);
}

function text(content: string, quoted: boolean): Word {
  return [{ kind: "text", text: content, quoted }];
}

function readPart(source: ShellInput, isEnd: (char: string) => boolean, quoted: boolean): Word {
  const start = source.at;
  const char = source.text.charAt(source.at++);
  const posix = source.dialect === "posix";
  // On Windows a quote ends with its line, because an apostrophe in a comment would otherwise swallow the whole file.
  const isClosingQuote = (next: string): boolean => next === char || (!posix && next === "\n");
  if (char === "$") return readDollar(source, quoted);
  if (char === "%" && !posix) return readPercent(source, quoted);
  if (char === "`" && posix) return readBackticks(source);
  if (char === "\\" && posix) {
    const escaped = source.text.charAt(source.at++);
    if (escaped === "\r" && source.text[source.at] === "\n") source.at++;
    if (escaped === "\n" || escaped === "\r") return [];
    return text(!quoted || '$`"\\'.includes(escaped) ? escaped : `\\${escaped}`, true);
  }
  if (quoted || (char !== '"' && char !== "'")) {
    source.at = skipWhile(source.text, source.at, (next) => !"$%`\\\"'".includes(next) && !isEnd(next));
    return text(source.text.slice(start, source.at), quoted);
  }
  let parts: Word;
  if (char === '"') parts = readParts(source, isClosingQuote, true);
  else {
    source.at = skipWhile(source.text, source.at, (next) => !isClosingQuote(next));
    parts = text(source.text.slice(start + 1, source.at), true);
  }
  if (source.text[source.at] === char) source.at++;
  return parts.length > 0 ? parts : text("", true);
}

function createVariable(name: string, quoted: boolean, operator = "", operand: Word = []): Word {
  return [{ kind: "variable", name, operator, operand, quoted }];
}

function readDollar(source: ShellInput, quoted: boolean): Word {
  const { text: input } = source;
  const char = input.charAt(source.at);
  if (input.startsWith("((", source.at)) return readArithmetic(source);
  if (char === "(") {
    source.at++;
    return [{ kind: "output", commands: source.readCommands(source, true) }];
  }
  if (char === "{") return readBraces(source, quoted);
  if (char === "'" && !quoted) return readAnsiString(source);
  if (source.dialect === "windows" && input.slice(source.at, source.at + 4).toLowerCase() === "env:") source.at += 4;
  const name = readName(source, false);
  return name ? createVariable(name, quoted) : text("$", quoted);
}

function readName(source: ShellInput, braced: boolean): string {
  const start = source.at;
  const char = source.text.charAt(start);
  if (char !== "" && ("@*#?!$".includes(char) || (isDigit(char) && !braced))) source.at++;
  else source.at = skipWhile(source.text, start, isWordCharacter);
  return source.text.slice(start, source.at);
}

function readBraces(source: ShellInput, quoted: boolean): Word {
  source.at++;
  const name = readName(source, true);
  const subscript = ["[0]", "[@]", "[*]"].find((index) => source.text.startsWith(index, source.at));
  source.at += subscript?.length ?? 0;
  const operators = [":-", ":=", ":?", ":+", "%%", "##", "-", "=", "?", "+", "%", "#", ":", "/"];
  const operator = operators.find((candidate) => source.text.startsWith(candidate, source.at)) ?? "";
  source.at += operator.length;
  const operand = readParts(source, (char) => char === "}", false);
  source.at++;
  // "${list[@]}" splits into words although it is quoted.
  return createVariable(name, quoted && subscript !== "[@]", operator || (operand.length > 0 ? "other" : ""), operand);
}

/** Reads `(( … ))`, in which `<<` and `/` are not shell syntax. Only the substitutions inside it matter. */
export function readArithmetic(source: ShellInput): Word {
  const inner: Word = [];
  let open = 0;
  do {
    open += source.text[source.at++] === "(" ? 1 : -1;
    if (open > 0) for (const part of readParts(source, (char) => char === "(" || char === ")", true)) inner.push(part);
  } while (open > 0 && source.at < source.text.length);
  return createVariable("", true, "other", inner);
}

function readAnsiString(source: ShellInput): Word {
  const { text: input } = source;
  let content = "";
  for (source.at++; source.at < input.length && input[source.at] !== "'"; source.at++) {
    if (input[source.at] !== "\\") {
      content += input[source.at];
      continue;
    }
    const letter = input.charAt(++source.at);
    const point = parseHexCodePoint(input, source.at + 1, letter === "x" ? 2 : letter === "u" ? 4 : 0);
    if (point !== undefined) source.at += letter === "x" ? 2 : 4;
    content += point !== undefined ? String.fromCodePoint(point) : letter === "n" ? "\n" : letter;
  }
  source.at++;
  return text(content, true);
}

function readBackticks(source: ShellInput): Word {
  const start = source.at;
  while (source.at < source.text.length && source.text[source.at] !== "`") {
    source.at += source.text[source.at] === "\\" ? 2 : 1;
  }
  const inner = source.text.slice(start, source.at++).replaceAll("\\`", "`");
  return [{ kind: "output", commands: source.readCommands({ ...source, text: inner, at: 0 }, false) }];
}

/** Reads cmd's `%NAME%`, `%1`, `%~1`, `%*` and `%~dp0`, which is the script's own folder. */
function readPercent(source: ShellInput, quoted: boolean): Word {
  const { text: input, at: start } = source;
  if (input.slice(start, start + 4).toLowerCase() === "~dp0") {
    source.at += 4;
    return [...createVariable("PSScriptRoot", quoted), ...text("/", quoted)];
  }
  const digit = input[start] === "~" ? start + 1 : start;
  if (isDigit(input.charAt(digit)) || input[digit] === "*") {
    source.at = digit + 1;
    return createVariable(input.charAt(digit), quoted);
  }
  const end = skipWhile(input, start, isWordCharacter);
  if (end === start || input[end] !== "%") return text("%", quoted);
  source.at = end + 1;
  return createVariable(input.slice(start, end), quoted);
}
