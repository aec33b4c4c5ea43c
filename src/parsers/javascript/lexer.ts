// Tokenizes JavaScript and TypeScript just enough to tell code from comments, strings and regular expressions.
// JSX text is read as code, so a quote or slash that does not close on its line is treated as punctuation.
import { isHexDigit, isLineBreak, parseHexCodePoint, skipWhile } from "../common/characters.ts";

export interface JsToken {
  /** `computed` is a regular expression, or a piece of a template literal that has substitutions. */
  kind: "name" | "string" | "symbol" | "computed" | "end";
  text: string;
  offset: number;
  /** For a piece of a template literal: its text, and whether a `${…}` substitution follows it. */
  piece?: { text: string; goesOn: boolean };
}

const BEFORE_EXPRESSION = new Set("return typeof case in of do else void delete throw new await yield".split(" "));
const BEFORE_CONDITION = new Set(["if", "while", "for"]);

function isNameCode(code: number): boolean {
  if (code > 0x7f) return String.fromCharCode(code).trim() !== "";
  const letter = code | 0x20;
  return (letter >= 0x61 && letter <= 0x7a) || (code >= 0x30 && code <= 0x39) || code === 0x24 || code === 0x5f;
}

export class Lexer {
  private at = 0;
  private previous = "";
  private expectsValue = true;
  /** For each open brace, whether it is a template's `${`. */
  private readonly braces: boolean[] = [];
  /** For each open parenthesis, whether it encloses the condition of an `if`, `while` or `for`. */
  private readonly parentheses: boolean[] = [];
  /** For each delimiter, the end of a line on which it is known not to close. This keeps tokenizing linear. */
  private readonly unclosedUntil = new Map<string, number>();
  private readonly text: string;

  constructor(text: string) {
    this.text = text;
    if (text.startsWith("#!")) this.skipLine();
  }

  next(): JsToken {
    this.skipTrivia();
    const token = this.read(this.at);
    this.previous = token.kind === "name" ? token.text : "";
    return token;
  }

  private skipLine(): void {
    while (this.at < this.text.length && !isLineBreak(this.text.charCodeAt(this.at))) this.at++;
  }

  private skipTrivia(): void {
    const { text } = this;
    while (this.at < text.length) {
      const code = text.charCodeAt(this.at);
      if (code <= 0x20 || (code > 0x7f && !isNameCode(code))) this.at++;
      else if (code !== 0x2f) return;
      else if (text[this.at + 1] === "/") this.skipLine();
      else if (text[this.at + 1] === "*") {
        const close = text.indexOf("*/", this.at + 2);
        this.at = close === -1 ? text.length : close + 2;
      } else return;
    }
  }

  private read(offset: number): JsToken {
    const { text } = this;
    if (offset >= text.length) return { kind: "end", text: "", offset };
    while (this.at < text.length && isNameCode(text.charCodeAt(this.at))) this.at++;
    if (this.at > offset) {
      const name = text.slice(offset, this.at);
      this.expectsValue = BEFORE_EXPRESSION.has(name) && text[offset - 1] !== ".";
      return { kind: "name", text: name, offset };
    }
    const char = text.charAt(this.at++);
    if (char === "`" || (char === "}" && this.braces.pop())) return this.readTemplate(offset);
    const mayOpen = char === '"' || char === "'" || (char === "/" && this.expectsValue && text[offset - 1] !== "<");
    if (mayOpen && this.closeOnLine(char)) {
      this.expectsValue = false;
      if (char === "/") return { kind: "computed", text: text.slice(offset, this.at), offset };
      return { kind: "string", text: unescapeJsString(text.slice(offset + 1, this.at - 1)), offset };
    }
    return this.readSymbol(char, offset);
  }

  private readSymbol(char: string, offset: number): JsToken {
    const { text } = this;
    if (char === "{") this.braces.push(false);
    if (char === "(") this.parentheses.push(BEFORE_CONDITION.has(this.previous));
    const isIncrement = (char === "+" || char === "-") && text[offset - 1] === char;
    this.expectsValue = char === ")" ? this.parentheses.pop() === true : char !== "]" && char !== "}" && !isIncrement;
    const longSymbol = char === "=" ? "=>" : char === "?" ? "?." : char === "." ? "..." : char;
    const symbol = text.startsWith(longSymbol, offset) ? longSymbol : char;
    this.at = offset + symbol.length;
    return { kind: "symbol", text: symbol, offset };
  }

  /** Moves past the closing delimiter and returns true, if there is one on this line. */
  private closeOnLine(delimiter: string): boolean {
    const { text } = this;
    if (this.at <= (this.unclosedUntil.get(delimiter) ?? -1)) return false;
    let inClass = false;
    let at = this.at;
    for (; at < text.length && text[at] !== "\n"; at++) {
      const char = text[at];
      if (char === "\\") at += text[at + 1] === "\r" ? 2 : 1;
      else if (char === delimiter && !inClass) {
        this.at = at + 1;
        return true;
      } else if (delimiter === "/" && (char === "[" || char === "]")) inClass = char === "[";
    }
    this.unclosedUntil.set(delimiter, at);
    return false;
  }

  private readTemplate(offset: number): JsToken {
    const { text } = this;
    while (this.at < text.length && text[this.at] !== "`" && !text.startsWith("${", this.at)) {
      this.at += text[this.at] === "\\" ? 2 : 1;
    }
    const content = text.slice(offset + 1, this.at);
    this.expectsValue = text[this.at] === "$";
    if (this.expectsValue) this.braces.push(true);
    this.at += this.expectsValue ? 2 : 1;
    const isWholeString = text[offset] === "`" && !this.expectsValue;
    const piece = { text: unescapeJsString(content), goesOn: this.expectsValue };
    return { kind: isWholeString ? "string" : "computed", text: isWholeString ? piece.text : "", offset, piece };
  }
}

/** Decodes the `\x`, `\u` and `\n` escapes of a string literal. Any other escape becomes the escaped character. */
export function unescapeJsString(raw: string): string {
  let result = "";
  let from = 0;
  for (let at = raw.indexOf("\\"); at !== -1; at = raw.indexOf("\\", from)) {
    const letter = raw.charAt(at + 1);
    const braced = letter === "u" && raw[at + 2] === "{";
    const digits = at + (braced ? 3 : 2);
    const count = braced ? skipWhile(raw, digits, isHexDigit) - digits : letter === "u" ? 4 : letter === "x" ? 2 : 0;
    const point = parseHexCodePoint(raw, digits, count);
    result +=
      raw.slice(from, at) + (point !== undefined ? String.fromCodePoint(point) : letter === "n" ? "\n" : letter);
    from = point === undefined ? at + 2 : digits + count + (braced ? 1 : 0);
  }
  return result + raw.slice(from);
}

export function isSymbol(token: JsToken | undefined, ...symbols: string[]): boolean {
  return token?.kind === "symbol" && symbols.includes(token.text);
}

export function isName(token: JsToken | undefined, ...names: string[]): boolean {
  return token?.kind === "name" && names.includes(token.text);
}
