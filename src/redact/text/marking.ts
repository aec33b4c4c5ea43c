// The object that redaction rules work on, and helpers that mark one value while respecting quotes and expansions.
import { isScriptName, type UrlSpan } from "./command-targets.ts";
import { findRegion, type Region, type Span, type TextLayout, type TextSyntax } from "./layout.ts";
import { isPlainWords, looksRandom } from "./randomness.ts";

/** How sure a rule is of a secret. The stronger a mark is, the fewer reasons there are to remove it again. */
export const Strength = {
  none: 0,
  /** Known only by its look. It is shown where it is the address of code, or encoded code. */
  guessed: 1,
  /** Known by its name or position. */
  likely: 2,
  /** Named as a password. It stays hidden even if it is spelled like a script. */
  password: 3,
  /** A vendor's token or a private key. It stays hidden even where a program's name is expected. */
  certain: 4,
} as const;
export type Strength = (typeof Strength)[keyof typeof Strength];

/** A text that is being redacted. A rule searches `text`, and calls `mark` or a helper below for each secret. */
export interface Marking {
  text: string;
  /** True if the text is a whole file. A quoted string then ends at the end of its line at the latest. */
  isFile: boolean;
  urls: readonly UrlSpan[];
  /** Returns the text's quotes and commands, which are parsed on first use. */
  getLayout(): TextLayout;
  /** Marks a span as secret. The default strength is `likely`. */
  mark(start: number, end: number, strength?: Strength): void;
}

const MAX_QUOTED_LENGTH = 8192;
const EXPANSION = /\$[({]|`/;
/** For files: also matches a format string's placeholder, such as `{name}`. */
const EXPANSION_OR_FIELD = /\$[({]|`|\{[A-Za-z_][A-Za-z_.]{0,60}[}([:]/;
const VALUE_WORDS = /[^\s"'`;|&<>()]+/g;

export function getRegion(marking: Marking, offset: number): Region {
  return findRegion(marking.getLayout().root, offset);
}

/** Returns the length of a sticky pattern's match at `offset`, or 0 if it does not match. */
export function measureMatch(pattern: RegExp, text: string, offset: number): number {
  pattern.lastIndex = offset;
  return pattern.exec(text)?.[0].length ?? 0;
}

/** Whether a word is a path or a URL. Such a value stays visible: it only locates the secret, or is what runs. */
function isPathOrUrl(word: string): boolean {
  const isPath = /^(?:\.\.?|~|\/[a-z]+)\//.test(word) || isScriptName(word);
  return /^[a-z+]{2,20}:\/\//i.test(word) || (isPath && isPlainWords(word));
}

/** Whether a word could be part of a command: a plain word, an option, or a host with a port or a path. */
function isCommandWord(word: string): boolean {
  return isPlainWords(word) || /^(?:-|[\w-]{1,63}(?:\.[\w-]{1,63}){1,9}[:/])/.test(word);
}

/**
 * Whether the value at `start` is a reference to a variable. `$name` counts only where a shell would expand it. `$NAME`
 * counts anywhere, since many tools expand it themselves. A random-looking name is taken for a password.
 */
function startsWithVariable(marking: Marking, start: number): boolean {
  const [match, name] =
    /^(?:%\w+%|\$(?:env:|[@*\d](?!\w)|([A-Za-z_]\w*)))/i.exec(marking.text.slice(start, start + 80)) ?? [];
  if (!name) return match !== undefined;
  if (looksRandom(name, 12)) return false;
  const { syntax, quote } = getRegion(marking, start);
  return name === name.toUpperCase() || !(syntax === "words" || (syntax === "text" && quote === "'"));
}

/**
 * Marks the literal part of a value, and returns the offset at which that part ends. Marking stops at the first
 * expansion (`$(`, `${` or a backtick), since that is code, although the default in `${NAME:-default}` is marked too.
 * Shell operators stay visible. So do the plain words after one, if the value has spaces or `mayBeCommand` is set: in
 * `"abc; curl x"`, only `abc` is marked.
 */
export function markLiteral(marking: Marking, { start, end }: Span, mayBeCommand = false, strength?: Strength): number {
  const { text } = marking;
  if (startsWithVariable(marking, start)) return start;
  const expansionOffset = text.slice(start, end + 2).search(marking.isFile ? EXPANSION_OR_FIELD : EXPANSION);
  const literal = text.slice(start, expansionOffset === -1 ? end : Math.min(end, start + expansionOffset));
  const operatorOffset = mayBeCommand || /\s/.test(literal) ? literal.search(/[;|&<>()\n]/) : -1;
  for (const { 0: word, index } of literal.matchAll(VALUE_WORDS)) {
    const isShown = isPathOrUrl(word) || (operatorOffset !== -1 && index > operatorOffset && isCommandWord(word));
    // A trailing backslash escapes the quote or the `$` after it, and is not part of the value.
    const escapesQuote = /["'`$]/.test(text.charAt(start + index + word.length)) && word.endsWith("\\");
    if (!isShown) marking.mark(start + index, start + index + word.length - Number(escapesQuote), strength);
  }
  if (expansionOffset !== -1) markVariableDefault(marking, start + expansionOffset);
  return start + literal.length;
}

/** Marks `default` if `${NAME:-default}` starts at this offset. */
export function markVariableDefault(marking: Marking, offset: number): void {
  const [match, fallback] =
    /^\$\{\w+:?[-=]["']?([^}$`"'\n]+)(?=["']?\})/.exec(marking.text.slice(offset, offset + 1024)) ?? [];
  if (match && fallback)
    markLiteral(marking, { start: offset + match.length - fallback.length, end: offset + match.length });
}

/**
 * Returns the length of the unquoted word at `start`, up to any expansion. In arguments and plain text, the word also
 * ends before the next field, such as `&name=` or `;name=`.
 */
function measureUnquotedWord(text: string, start: number, syntax: TextSyntax): number {
  if (syntax === "code") return measureMatch(/[^\s"'`;,)\]}]*/y, text, start);
  if (syntax === "shell") return measureMatch(/.*?(?=(?<!\\)[ ;|&<>()]|[\t\r\n"'`]|\$[({]|$)/sy, text, start);
  return measureMatch(/.*?(?=[\s"'`]|\$[({]|[&;,][\w-]{1,40}=[^=\s]|$)/sy, text, start);
}

/** Marks the word or quoted string at `start`. Returns the offset from which the caller should continue searching. */
export function markValue(marking: Marking, start: number): number {
  const { text } = marking;
  for (let at = start; ; ) {
    const region = getRegion(marking, at);
    const quote = text.slice(
      at,
      at + measureMatch(region.syntax === "code" ? /\\{0,3}["'`]/y : /\\{0,3}["']/y, text, at),
    );
    const valueStart = at + quote.length;
    const opensString = quote !== "" && region.end !== at;
    const lookahead = opensString ? text.slice(valueStart, Math.min(valueStart + MAX_QUOTED_LENGTH, region.end)) : "";
    const quotedLength = opensString ? lookahead.indexOf(quote) : -1;
    // In a shell, an escaped quote (`\"`) does not open a string, so a space or an operator still ends the value.
    const terminator =
      region.syntax === "shell" && quote.length > 1 && region.quote !== '"'
        ? /[\s;|&<>()]/
        : marking.isFile
          ? /\n/
          : undefined;
    const isQuoted = quotedLength !== -1 && !terminator?.test(lookahead.slice(0, quotedLength));
    const { syntax } = getRegion(marking, valueStart);
    const end = valueStart + (isQuoted ? quotedLength : measureUnquotedWord(text, valueStart, syntax));
    if (markLiteral(marking, { start: valueStart, end }, !isQuoted && syntax === "text") < end || end === at)
      return valueStart;
    at = isQuoted ? end + quote.length : end;
    // In a shell, adjacent quoted and unquoted parts form one word, as in `abc"def"`.
    if (region.syntax !== "shell" || at >= region.end || !/[\w"'\\]/.test(text.charAt(at))) return at;
  }
}

/** Marks a password that is spelled like a script, such as `winter.pl`. With a folder before it, it is a script. */
export function markScriptLikePassword({ text, mark }: Marking, start: number): void {
  const [, quote = "", word = ""] =
    /^(\\?["'])?([^\s"'`;|&<>()$/\\]+)(?=\\?["']|[\s;|&)]|$)/.exec(text.slice(start, start + 200)) ?? [];
  if (isScriptName(word)) mark(start + quote.length, start + quote.length + word.length, Strength.password);
}
