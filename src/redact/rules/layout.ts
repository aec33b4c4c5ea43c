// Finds the quoted regions, comments and commands in a text. Unlike the shell parser, this keeps offsets and accepts any
// text: a command line, a list of arguments, JSON or source code.

import { INTERPRETERS, programName } from "../../analysis/programs.ts";

export interface Span {
  start: number;
  end: number;
}

/**
 * How a region is interpreted: as `shell` code, as `words` (arguments that no shell interprets), as `code` in another
 * language, or as plain `text`, such as a comment or a string that is not run.
 */
export type Holds = "shell" | "words" | "code" | "text";

/** The whole text, or the inside of a quoted string, a command substitution or a comment. */
export interface Region extends Span {
  holds: Holds;
  /** The quote that encloses the region, or "" if it is not a quoted string. */
  mark: string;
  inner: Region[];
}

export interface Layout {
  root: Region;
  /** The words of each simple command, at any depth. */
  commands: Span[][];
  /** For source code: the string literals of each line, which may be a program and its arguments. */
  strings: Span[][];
}

const MAX_DEPTH = 4;
const RUNS_ITS_ARGUMENTS = /^(?:eval|ssh|watch|trap|iex|concurrently)$/;
/** Matches the source code before a string that is passed to a shell, such as `execSync(`. */
const RUNS_A_STRING = /\b(?:exec(?:Sync)?|system|popen|getoutput|check_(?:call|output)|run|call|Popen)\( ?f?$|\$$/;
/** Matches the options that introduce inline code, such as `-c` and `--eval`. */
const INLINE = /^(?:-[a-z]{0,3}[cepr]|\/[ck]|-command|--eval|--print|eval)$/i;

/** Returns the normalised program name in a word: `/usr/bin/MySQL.exe` becomes `mysql`. */
export function nameOf(text: string, { start, end }: Span): string {
  const word = text.slice(Math.max(start, end - 64), end);
  return /[A-Z\d./\\@"']/.test(word) ? programName(word.replace(/["']/g, "")) : word;
}

/** Returns the syntax of an interpreter's inline code (`shell` for bash), or undefined for any other program. */
function inlineOf(name: string): Holds | undefined {
  const language = name === "su" ? "posix" : INTERPRETERS.get(name)?.language;
  return language && (language === "posix" || language === "windows" ? "shell" : "code");
}

/** Whether any word of the text names a shell, or a program that passes its arguments to one. */
export function namesShell(text: string): boolean {
  return text
    .split(/\s+/)
    .some((word) => inlineOf(programName(word)) === "shell" || /^(?:ssh|wsl)$/.test(programName(word)));
}

/** With `isFile`, a quoted string cannot go past the end of its line, so a stray quote cannot spoil a whole file. */
export function layoutOf(text: string, holds: Holds, byLine: boolean): Layout {
  const root: Region = { start: 0, end: text.length, holds, mark: "", inner: [] };
  const layout: Layout = { root, commands: [], strings: [] };
  fill({ text, byLine, ...layout }, root, 0);
  return layout;
}

/** Returns the innermost region that contains an offset. A closing quote counts as inside its region. */
export function regionAt(outer: Region, offset: number): Region {
  let [low, high] = [0, outer.inner.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((outer.inner[middle]?.end ?? 0) < offset) low = middle + 1;
    else high = middle;
  }
  const found = outer.inner[low];
  return found && found.start <= offset ? regionAt(found, offset) : outer;
}

interface Sheet extends Layout {
  text: string;
  byLine: boolean;
}

/**
 * Returns a function that finds the offset of the delimiter that closes a quote or a `$(`. Failed searches are not
 * repeated over the same text, which keeps the time linear.
 */
function closerIn({ text, byLine }: Sheet, { end }: Region): (opener: string, from: number) => number | undefined {
  const absentUntil = new Map<string, number>();
  const closerOf = (opener: string, from: number): number | undefined => {
    if (from <= (absentUntil.get(opener) ?? -1)) return undefined;
    let [at, open] = [from, 1];
    for (; at < end && !(byLine && text[at] === "\n"); at++) {
      const char = text[at];
      if (opener === "$(") open += char === "(" ? 1 : char === ")" ? -1 : 0;
      if (opener === "$(" ? open === 0 : char === opener[0] && text.startsWith(opener, at)) return at;
      if (char === "\\" && opener !== "'") at++;
      else if (opener === '"' && char === "$" && text[at + 1] === "(") at = closerOf("$(", at + 2) ?? at;
    }
    absentUntil.set(opener, at);
    return undefined;
  };
  return closerOf;
}

/** Returns the quote or the `$(` that starts at this offset, if any. */
function openerAt(text: string, at: number, { holds, mark }: Region): string | undefined {
  const char = text[at];
  if (char === "\\") return mark === '"' && text[at + 1] === '"' ? '\\"' : undefined;
  if (char === "$") return holds !== "code" && text[at + 1] === "(" ? "$(" : undefined;
  // In plain text, a `'` after a letter is an apostrophe.
  if (char === "'") return holds === "text" && /\w/.test(text.charAt(at - 1)) ? undefined : char;
  // In a comment, backticks only highlight a name.
  return char === '"' || (char === "`" && (holds !== "text" || mark !== "")) ? char : undefined;
}

function startsComment(text: string, at: number, { start, holds }: Region): boolean {
  const isMark = text[at] === "#" || (holds === "code" && text.startsWith("//", at));
  return isMark && (holds === "shell" || holds === "code") && (at === start || /\s/.test(text.charAt(at - 1)));
}

/** Parses a region recursively, adding its nested regions to it and its commands to `parser`. */
function fill(sheet: Sheet, region: Region, depth: number): void {
  const { text } = sheet;
  const { end, holds } = region;
  const hasWords = holds === "shell" || holds === "words";
  const closerOf = closerIn(sheet, region);
  let words: Span[] = [];
  let wordStart: number | undefined;
  /** The syntax of inline code for the command so far: `code` after `node`, for example. */
  let inline: Holds = "text";
  /** The syntax of the next quoted word: `shell` after `sh -c`, for example. */
  let quoted: Holds = "text";

  const endWord = (at: number): void => {
    if (wordStart === undefined) return;
    const word = { start: wordStart, end: at };
    const name = nameOf(text, word);
    words.push(word);
    wordStart = undefined;
    inline = inlineOf(name) ?? inline;
    const isInline = at - word.start < 10 && INLINE.test(text.slice(word.start, at));
    if (RUNS_ITS_ARGUMENTS.test(name) && inline !== "code") [inline, quoted] = ["shell", "shell"];
    else if (isInline) quoted = inline;
    else if (quoted === "code") quoted = "text";
  };
  const endCommand = (at: number): void => {
    endWord(at);
    if (words.length > 0) (hasWords ? sheet.commands : sheet.strings).push(words);
    [words, inline, quoted] = [[], "text", "text"];
  };
  const enter = (inner: Region): void => {
    region.inner.push(inner);
    if (depth < MAX_DEPTH && inner.end - inner.start > 1) fill(sheet, inner, depth + 1);
  };

  for (let at = region.start; at < end; at++) {
    const char = text.charAt(at);
    const opener = openerAt(text, at, region);
    const close = opener && closerOf(opener, at + opener.length);
    if (opener && close) {
      const substitutes = opener === "$(" || (opener === "`" && holds !== "code");
      const isRun = holds === "code" && RUNS_A_STRING.test(text.slice(Math.max(0, at - 16), at));
      const inside = substitutes || isRun ? "shell" : wordStart === undefined ? quoted : "text";
      if (hasWords) wordStart ??= at;
      else if (holds === "code") words.push({ start: at + opener.length, end: close });
      enter({ start: at + opener.length, end: close, holds: inside, mark: substitutes ? "" : opener, inner: [] });
      at = close + (opener === '\\"' ? 1 : 0);
    } else if (startsComment(text, at, region)) {
      const start = at + 1;
      while (at + 1 < end && text[at + 1] !== "\n") at++;
      enter({ start, end: at + 1, holds: "text", mark: "", inner: [] });
    } else if (!hasWords) {
      if (char === "\n") endCommand(at);
    } else if (char === "\\" && "\r\n".includes(text[at + 1] ?? " ")) {
      endWord(at);
      at += text[at + 1] === "\r" ? 2 : 1;
    } else if (char === " " || char === "\t" || char === "\r") endWord(at);
    else if (holds === "shell" && (char === "<" || char === ">")) {
      endWord(at);
      if (text[at + 1] === "&") wordStart = at++;
    } else if (holds === "shell" && "\n;|&()".includes(char)) endCommand(at);
    else {
      wordStart ??= at;
      if (char === "\\" && holds === "shell") at++;
    }
  }
  endCommand(end);
}
