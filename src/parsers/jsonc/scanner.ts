// Tokenizes JSONC as VS Code's settings scanner does, with the same whitespace, the same line breaks, and the same
// handling of broken strings and numbers. Comments and stray symbols never reach the parser.
import { isDigit, isHexDigit, isLineBreak, skipWhile } from "../common/characters.ts";
import { addProblemOnce, type Problem } from "../common/value.ts";

export type Token = "{" | "}" | "[" | "]" | ":" | "," | "string" | "literal" | "end";

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const ESCAPES = new Map(
  Object.entries({ '"': '"', "\\": "\\", "/": "/", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" }),
);
const KEYWORDS = new Map(Object.entries({ true: true, false: false, null: null }));

// Regular expressions skip common runs of text far faster than a loop that the JIT has not compiled yet.
const INDENTATION = /[ \n]*/y;
const PLAIN_STRING = /[ !#-[\]-\uffff]*/y;
/** The repetition is bounded, because a long run of strings would overflow the regular expression engine's stack. */
const NO_BRACKETS = /[^"{}[\]/]*(?:"[^"\\]*"[^"{}[\]/]*){0,100}/y;

/** Returns the offset after a sticky pattern's match at `from`. The match may be empty. */
function skipPattern(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex : from;
}

function isSpace(code: number): boolean {
  if (code < 0xa0) return code === 0x20 || (code >= 0x09 && code <= 0x0d);
  if (code >= 0x2000 && code <= 0x200b) return true;
  return [0xa0, 0x1680, 0x2028, 0x2029, 0x202f, 0x205f, 0x3000, 0xfeff].includes(code);
}

export class Scanner {
  token: Token = "end";
  /** The offset at which the current token starts. */
  start = 0;
  /** The value of a `literal` token. */
  literal: number | boolean | null = null;
  /** A `//` comment ended at something other than LF or CRLF. Other tools would continue the comment there. */
  sawOddBreak = false;
  readonly problems: Problem[] = [];
  private at = 0;
  private end = 0;
  private escaped = false;
  private maySkip = true;
  private readonly text: string;
  private readonly onlyLf: boolean;

  constructor(text: string, onlyLf: boolean) {
    this.text = text;
    this.onlyLf = onlyLf;
  }

  report(cause: string, offset: number = this.start): void {
    addProblemOnce(this.problems, { cause, offset });
  }

  /** Reports a fatal problem and stops reading. Every later token is `end`. */
  giveUp(cause: string): void {
    addProblemOnce(this.problems, { cause, offset: this.start, fatal: true });
    this.at = this.text.length;
    this.token = "end";
  }

  next(): Token {
    this.token = this.scan();
    return this.token;
  }

  /** Returns the value of a `string` token. It is decoded only on request, so that skipping a subtree stays cheap. */
  string(): string {
    const raw = this.text.slice(this.start + 1, this.end);
    if (!this.escaped) return raw;
    if (this.problems.length === 0) return String(JSON.parse(`"${raw}"`));
    const pieces: string[] = [];
    let from = 0;
    for (let at = raw.indexOf("\\"); at !== -1; at = raw.indexOf("\\", from)) {
      pieces.push(raw.slice(from, at));
      from = findEscapeEnd(raw, at);
      const isUnicode = from - at === 6;
      pieces.push(isUnicode ? decodeUnicodeEscape(raw.slice(at + 2, from)) : (ESCAPES.get(raw.charAt(at + 1)) ?? ""));
    }
    return pieces.join("") + raw.slice(from);
  }

  /**
   * Skips the container that the current token opens, matching only its quotes and brackets. That is exact for valid
   * JSON and several times faster than tokenizing. Returns false and consumes nothing if it meets a comment, too much
   * nesting or the end of the text.
   */
  skipContainer(maxDepth: number): boolean {
    const { text } = this;
    let depth = 1;
    let at = this.at;
    while (this.maySkip && depth > 0 && depth <= maxDepth && at < text.length) {
      at = skipPattern(NO_BRACKETS, text, at);
      const code = text.charCodeAt(at++);
      if (code === QUOTE) at = findStringEnd(text, at);
      else if (code === 0x7b || code === 0x5b) depth++;
      else if (code === 0x7d || code === 0x5d) depth--;
      else if (code === 0x2f) break;
    }
    // After one failure, never try again: retrying at each nested level would make the parse quadratic.
    this.maySkip = depth === 0;
    if (this.maySkip) this.at = at;
    return this.maySkip;
  }

  private scan(): Token {
    const { text } = this;
    for (;;) {
      let { at } = this;
      const first = at < text.length ? text.charCodeAt(at) : 0;
      if (first === 0x20) at++;
      else if (first === 0x0a) at = skipPattern(INDENTATION, text, at);
      this.start = at;
      if (at >= text.length) return "end";
      const code = text.charCodeAt(at);
      this.at = at + 1;
      switch (code) {
        case QUOTE:
          return this.scanString();
        case 0x3a:
          return ":";
        case 0x2c:
          return ",";
        case 0x7b:
          return "{";
        case 0x7d:
          return "}";
        case 0x5b:
          return "[";
        case 0x5d:
          return "]";
        case 0x2f:
          this.skipComment();
          break;
        default:
          if (!isSpace(code) && this.scanLiteral()) return "literal";
      }
    }
  }

  private scanString(): Token {
    const { text } = this;
    let at = skipPattern(PLAIN_STRING, text, this.at);
    this.escaped = false;
    while (at < text.length) {
      const code = text.charCodeAt(at);
      if (code === QUOTE) {
        this.end = at;
        this.at = at + 1;
        return "string";
      }
      if (code === BACKSLASH) {
        const end = findEscapeEnd(text, at);
        if (end - at !== 6 && !ESCAPES.has(text.charAt(at + 1))) this.report("invalid escape in a string", at);
        this.escaped = true;
        at = end;
        continue;
      }
      if (code < 0x20) {
        if (isLineBreak(code)) break;
        this.report("control character in a string", at);
      }
      at++;
    }
    this.report("unclosed string");
    this.end = this.at = Math.min(at, text.length);
    return "string";
  }

  private skipComment(): void {
    const { text } = this;
    if (text[this.at] === "*") {
      const close = text.indexOf("*/", this.at + 1);
      if (close === -1) this.report("unclosed comment");
      this.at = close === -1 ? text.length : close + 2;
    } else if (text[this.at] === "/") {
      let at = this.at;
      while (at < text.length && !(this.onlyLf ? text[at] === "\n" : isLineBreak(text.charCodeAt(at)))) at++;
      if (at < text.length && text[at] !== "\n" && !text.startsWith("\r\n", at)) this.sawOddBreak = true;
      this.at = at;
    } else this.report("stray symbol");
  }

  /** Reads a number or a keyword. Anything else is reported and skipped. */
  private scanLiteral(): boolean {
    const { text, start } = this;
    const digits = text[start] === "-" ? start + 1 : start;
    if (isDigit(text.charAt(digits))) {
      this.scanNumber(digits);
      return true;
    }
    if (digits === start) {
      this.at = skipWhile(text, start, (char) => !isSpace(char.charCodeAt(0)) && !'{}[]":,/'.includes(char));
    }
    const keyword = this.at - start <= 5 ? KEYWORDS.get(text.slice(start, this.at)) : undefined;
    if (keyword === undefined) this.report("stray symbol");
    else this.literal = keyword;
    return keyword !== undefined;
  }

  private scanNumber(digits: number): void {
    const { text, start } = this;
    this.at = text[digits] === "0" ? digits + 1 : skipWhile(text, digits, isDigit);
    if (text[this.at] === "." && !this.scanDigits(this.at + 1)) {
      this.literal = 0;
      return;
    }
    let end = this.at;
    if (text[end] === "e" || text[end] === "E") {
      const signed = text[end + 1] === "+" || text[end + 1] === "-";
      if (this.scanDigits(end + (signed ? 2 : 1))) end = this.at;
    }
    this.literal = Number(text.slice(start, end));
  }

  private scanDigits(from: number): boolean {
    this.at = skipWhile(this.text, from, isDigit);
    if (this.at === from) this.report("unfinished number");
    return this.at > from;
  }
}

/** Returns the offset after the first unescaped quote at or after `from`. */
function findStringEnd(text: string, from: number): number {
  for (let quote = text.indexOf('"', from); quote !== -1; quote = text.indexOf('"', quote + 1)) {
    let escapes = 0;
    while (text.charCodeAt(quote - escapes - 1) === BACKSLASH) escapes++;
    if (escapes % 2 === 0) return quote + 1;
  }
  return text.length;
}

/** Returns the offset after the escape at `at`. `\u` consumes up to four hex digits, but needs all four to be valid. */
function findEscapeEnd(text: string, at: number): number {
  if (text[at + 1] !== "u") return at + 2;
  return at + 2 + skipWhile(text.slice(at + 2, at + 6), 0, isHexDigit);
}

function decodeUnicodeEscape(digits: string): string {
  return String.fromCharCode(Number.parseInt(digits, 16));
}
