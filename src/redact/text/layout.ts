// Finds the quoted regions, comments and commands in a text. Unlike the shell parser, this keeps offsets and accepts
// any text: a command line, a list of arguments, JSON or source code.

import { INTERPRETERS, normalizeProgramName } from "../../analysis/tables/known-programs.ts";

export interface Span {
  start: number;
  end: number;
}

/** Sorts spans, and joins those that overlap. */
export function mergeSpans(spans: readonly Span[]): Span[] {
  const merged: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  return merged;
}

/** Returns the span that contains an offset or ends at it. The spans must be sorted, and must not overlap. */
export function findSpanAt<T extends Span>(spans: readonly T[], offset: number): T | undefined {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((spans[middle]?.end ?? 0) < offset) low = middle + 1;
    else high = middle;
  }
  const found = spans[low];
  return found && found.start <= offset ? found : undefined;
}

/**
 * How a region is interpreted: as `shell` code, as `words` (arguments that no shell interprets), as `code` in another
 * language, or as plain `text`, such as a comment or a string that is not run.
 */
export type TextSyntax = "shell" | "words" | "code" | "text";

/** The whole text, or the inside of a quoted string, a command substitution or a comment. */
export interface Region extends Span {
  syntax: TextSyntax;
  /** The quote that encloses the region, or "" if it is not a quoted string. */
  quote: string;
  children: Region[];
}

export interface TextLayout {
  root: Region;
  /** The words of each simple command, at any depth. */
  commands: Span[][];
  /** Maps a command to the one whose output is piped into it. */
  pipedFrom: Map<Span[], Span[]>;
  /** For source code: the string literals of each line, which may be a program and its arguments. */
  strings: Span[][];
}

const MAX_DEPTH = 4;
const RUNS_ITS_ARGUMENTS = /^(?:eval|ssh|watch|trap|iex|concurrently)$/;
/** Matches the source code before a string that is passed to a shell, such as `execSync(`. */
const RUNS_A_STRING = /\b(?:exec(?:Sync)?|system|popen|getoutput|check_(?:call|output)|run|call|Popen)\( ?f?$|\$$/;
/** Matches the options that introduce inline code, such as `-c` and `--eval`. */
const INLINE_CODE_OPTION = /^(?:-[a-z]{0,3}[cepr]|\/[ck]|-command|--eval|--print|eval)$/i;

/** Returns the normalised program name in a word: `/usr/bin/MySQL.exe` becomes `mysql`. */
export function getProgramName(text: string, { start, end }: Span): string {
  const word = text.slice(Math.max(start, end - 64), end);
  return /[A-Z\d./\\@"']/.test(word) ? normalizeProgramName(word.replace(/["']/g, "")) : word;
}

/** Returns the syntax of an interpreter's inline code (`shell` for bash), or undefined for any other program. */
function getInlineSyntax(name: string): TextSyntax | undefined {
  const language = name === "su" ? "posix" : INTERPRETERS.get(name)?.language;
  return language && (language === "posix" || language === "windows" ? "shell" : "code");
}

/** Whether any word of the text names a shell, or a program that passes its arguments to one. */
export function mentionsShell(text: string): boolean {
  return text
    .split(/\s+/)
    .some(
      (word) =>
        getInlineSyntax(normalizeProgramName(word)) === "shell" || /^(?:ssh|wsl)$/.test(normalizeProgramName(word)),
    );
}

/** With `isFile`, a quoted string cannot go past the end of its line, so a stray quote cannot spoil a whole file. */
export function parseLayout(text: string, syntax: TextSyntax, isFile: boolean): TextLayout {
  const root: Region = { start: 0, end: text.length, syntax, quote: "", children: [] };
  const layout: TextLayout = { root, commands: [], pipedFrom: new Map(), strings: [] };
  parseRegion({ text, isFile, ...layout }, root, 0);
  return layout;
}

/** Returns the innermost region that contains an offset. A closing quote counts as inside its region. */
export function findRegion(outer: Region, offset: number): Region {
  const found = findSpanAt(outer.children, offset);
  return found ? findRegion(found, offset) : outer;
}

interface LayoutParser extends TextLayout {
  text: string;
  isFile: boolean;
}

/**
 * Returns a function that finds the offset of the delimiter that closes a quote or a `$(`. Failed searches are not
 * repeated over the same text, which keeps the time linear.
 */
function createCloserFinder(
  { text, isFile }: LayoutParser,
  { end }: Region,
): (opener: string, from: number) => number | undefined {
  const absentUntil = new Map<string, number>();
  const findCloser = (opener: string, from: number): number | undefined => {
    if (from <= (absentUntil.get(opener) ?? -1)) return undefined;
    let [at, openCount] = [from, 1];
    for (; at < end && !(isFile && text[at] === "\n"); at++) {
      const char = text[at];
      if (opener === "$(") openCount += char === "(" ? 1 : char === ")" ? -1 : 0;
      if (opener === "$(" ? openCount === 0 : char === opener[0] && text.startsWith(opener, at)) return at;
      if (char === "\\" && opener !== "'") at++;
      else if (opener === '"' && char === "$" && text[at + 1] === "(") at = findCloser("$(", at + 2) ?? at;
    }
    absentUntil.set(opener, at);
    return undefined;
  };
  return findCloser;
}

/** Returns the quote or the `$(` that starts at this offset, if any. */
function matchOpener(text: string, at: number, { syntax, quote }: Region): string | undefined {
  const char = text[at];
  if (char === "\\") return quote === '"' && text[at + 1] === '"' ? '\\"' : undefined;
  if (char === "$") return syntax !== "code" && text[at + 1] === "(" ? "$(" : undefined;
  // In plain text, a `'` after a letter is an apostrophe.
  if (char === "'") return syntax === "text" && /\w/.test(text.charAt(at - 1)) ? undefined : char;
  // In a comment, backticks only highlight a name.
  return char === '"' || (char === "`" && (syntax !== "text" || quote !== "")) ? char : undefined;
}

function startsComment(text: string, at: number, { start, syntax }: Region): boolean {
  const isCommentSign = text[at] === "#" || (syntax === "code" && text.startsWith("//", at));
  return isCommentSign && (syntax === "shell" || syntax === "code") && (at === start || /\s/.test(text.charAt(at - 1)));
}

/** Parses a region recursively, adding its nested regions to it and its commands to `parser`. */
function parseRegion(parser: LayoutParser, region: Region, depth: number): void {
  const { text } = parser;
  const { end, syntax } = region;
  const hasWords = syntax === "shell" || syntax === "words";
  const findCloser = createCloserFinder(parser, region);
  let words: Span[] = [];
  let wordStart: number | undefined;
  /** The latest command, and whether a pipe has followed it. */
  let previous: Span[] = [];
  let isPiped = false;
  /** The syntax of inline code for the command so far: `code` after `node`, for example. */
  let inlineSyntax: TextSyntax = "text";
  /** The syntax of the next quoted word: `shell` after `sh -c`, for example. */
  let quotedSyntax: TextSyntax = "text";

  const endWord = (at: number): void => {
    if (wordStart === undefined) return;
    const word = { start: wordStart, end: at };
    const name = getProgramName(text, word);
    words.push(word);
    wordStart = undefined;
    inlineSyntax = getInlineSyntax(name) ?? inlineSyntax;
    const isInlineOption = at - word.start < 10 && INLINE_CODE_OPTION.test(text.slice(word.start, at));
    if (RUNS_ITS_ARGUMENTS.test(name) && inlineSyntax !== "code") [inlineSyntax, quotedSyntax] = ["shell", "shell"];
    else if (isInlineOption) quotedSyntax = inlineSyntax;
    else if (quotedSyntax === "code") quotedSyntax = "text";
  };
  const endCommand = (at: number): void => {
    endWord(at);
    if (words.length > 0) {
      (hasWords ? parser.commands : parser.strings).push(words);
      if (isPiped) parser.pipedFrom.set(words, previous);
      [previous, isPiped] = [words, false];
    }
    if (text[at] === "|") isPiped = text[at - 1] !== "|";
    [words, inlineSyntax, quotedSyntax] = [[], "text", "text"];
  };
  const addChild = (child: Region): void => {
    region.children.push(child);
    if (depth < MAX_DEPTH && child.end - child.start > 1) parseRegion(parser, child, depth + 1);
  };

  for (let at = region.start; at < end; at++) {
    const char = text.charAt(at);
    const opener = matchOpener(text, at, region);
    const close = opener && findCloser(opener, at + opener.length);
    if (opener && close) {
      const isSubstitution = opener === "$(" || (opener === "`" && syntax !== "code");
      const isShellString = syntax === "code" && RUNS_A_STRING.test(text.slice(Math.max(0, at - 16), at));
      const childSyntax = isSubstitution || isShellString ? "shell" : wordStart === undefined ? quotedSyntax : "text";
      if (hasWords) wordStart ??= at;
      else if (syntax === "code") words.push({ start: at + opener.length, end: close });
      addChild({
        start: at + opener.length,
        end: close,
        syntax: childSyntax,
        quote: isSubstitution ? "" : opener,
        children: [],
      });
      at = close + (opener === '\\"' ? 1 : 0);
    } else if (startsComment(text, at, region)) {
      const start = at + 1;
      while (at + 1 < end && text[at + 1] !== "\n") at++;
      addChild({ start, end: at + 1, syntax: "text", quote: "", children: [] });
    } else if (!hasWords) {
      if (char === "\n") endCommand(at);
    } else if (char === "\\" && "\r\n".includes(text[at + 1] ?? " ")) {
      endWord(at);
      at += text[at + 1] === "\r" ? 2 : 1;
    } else if (char === " " || char === "\t" || char === "\r") endWord(at);
    else if (syntax === "shell" && (char === "<" || char === ">")) {
      endWord(at);
      if (text[at + 1] === "&") wordStart = at++;
    } else if (syntax === "shell" && "\n;|&()".includes(char)) endCommand(at);
    else {
      wordStart ??= at;
      if (char === "\\" && syntax === "shell") at++;
    }
  }
  endCommand(end);
}
