// Converts JavaScript and Python to one token format, so that the rest of this folder can handle both alike.
// A template literal or an f-string becomes a concatenation: `a${b}c` turns into ("a" + (b) + "c").

import { memo } from "../../memo.ts";
import { Lexer, unescaped } from "../../parsers/javascript/lexer.ts";
import { pythonTokenizer } from "../../parsers/python.ts";

export type ModuleLanguage = "javascript" | "python";

/** The tokens of a file, with lookup tables. Every number in these tables is an index into `list`. */
export interface Tokens {
  language: ModuleLanguage;
  /** Names and symbols appear as written. A string is `"` followed by its value. A Python statement ends with `;`. */
  all: string[];
  /** For each bracket, the index of its matching bracket. */
  partner: Int32Array;
  /** For each token, the index of the innermost opening bracket around it, or -1. */
  inside: Int32Array;
  /** The cache of `findItemStarts`. */
  items: Map<number, number[]>;
  /** The indexes at which each distinct token occurs. Most passes need only a few names, and can skip the rest. */
  places: Map<string, number[]>;
  /** The indexes of the brackets that stand for the start of a template literal. */
  templates: Set<number>;
}

export function isOpener(token = ""): boolean {
  return token === "(" || token === "[" || token === "{";
}

export function isString(token = ""): boolean {
  return token.charCodeAt(0) === 0x22;
}

/** Whether a token is an identifier or a keyword: it starts with a letter, `_`, `$` or a non-ASCII character. */
export function isName(token = ""): boolean {
  const code = token.charCodeAt(0);
  return ((code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a) || code === 0x5f || code === 0x24 || code >= 0x80;
}

function ofJavascript(text: string, templates: Set<number>): string[] {
  const all: string[] = [];
  const lexer = new Lexer(text);
  for (let token = lexer.next(); token.kind !== "end"; token = lexer.next()) {
    const { kind, piece, offset } = token;
    if (piece) {
      if (text[offset] === "`") templates.add(all.length);
      all.push(
        ...(text[offset] === "`" ? ["("] : [")", "+"]),
        `"${piece.text}`,
        ...(piece.goesOn ? ["+", "("] : [")"]),
      );
    } else if (kind === "string") all.push(`"${token.text}`);
    else all.push(kind === "computed" || isString(token.text) ? "0" : token.text === "?." ? "." : token.text);
  }
  return all;
}

function ofPython(text: string, all: string[] = []): string[] {
  const next = pythonTokenizer(text);
  for (let token = next(); token !== ""; token = next()) {
    // A string prefix, such as `f` or `rb`, arrives as a separate token just before the string.
    const prefix = isString(token) && /^(?:[rbuf]|[bf]r|r[bf])$/i.test(all.at(-1) ?? "") ? (all.pop() ?? "") : "";
    const literal = (raw: string): string => `"${/r/i.test(prefix) ? raw : unescaped(raw)}`;
    if (!isString(token)) all.push(token === "\n" ? ";" : token);
    else if (!/f/i.test(prefix)) all.push(literal(token.slice(1)));
    else {
      all.push("(");
      // Splitting an f-string at each `{expression}` leaves text at the even indexes and expressions at the odd ones.
      for (const [index, piece] of token
        .slice(1)
        .split(/(?<!\{)\{([^{}]+)\}/)
        .entries()) {
        if (index % 2 === 0) all.push(literal(piece.replace(/([{}])\1/g, "$1")));
        else all.push("+", "(", ...ofPython(piece.slice(0, 1000)), ")", "+");
      }
      all.push(")");
    }
  }
  return all;
}

export function tokenize(text: string, language: ModuleLanguage): Tokens {
  const templates = new Set<number>();
  const all = language === "python" ? ofPython(text) : ofJavascript(text, templates);
  const [partner, inside] = [new Int32Array(all.length).fill(all.length), new Int32Array(all.length)];
  const places = new Map<string, number[]>();
  const open: number[] = [];
  let opener = -1;
  for (let at = 0; at < all.length; at++) {
    const token = all[at] ?? "";
    if (opener !== -1 && (token === ")" || token === "]" || token === "}")) {
      partner[opener] = at;
      partner[at] = opener;
      opener = open.pop() ?? -1;
    }
    inside[at] = opener;
    if (isOpener(token)) {
      open.push(opener);
      opener = at;
    } else if (places.get(token)?.push(at) === undefined) places.set(token, [at]);
  }
  return { language, all, partner, inside, items: new Map(), places, templates };
}

/** Returns the indexes of the tokens that `isWanted` accepts, in order. Opening brackets are never included. */
export function findTokenIndexes({ places }: Tokens, isWanted: (token: string) => boolean): number[] {
  const found: number[][] = [];
  places.forEach((own, token) => {
    if (isWanted(token)) found.push(own);
  });
  return found.flat().sort((a, b) => a - b);
}

/** Returns the index at which each comma-separated item starts, inside the bracket at `opener`. */
export function findItemStarts({ all, partner, items }: Tokens, opener: number): readonly number[] {
  return memo(items, opener, () => {
    const starts: number[] = [];
    for (let at = opener + 1; at < (partner[opener] ?? 0); at++) {
      if (at === opener + 1 || all[at - 1] === ",") starts.push(at);
      if (isOpener(all[at])) at = partner[at] ?? at;
    }
    return starts;
  });
}

/** Finds the next `wanted` token in the same list item or statement, within 40 tokens. Nested brackets are skipped. */
export function nextInStatement({ all, partner }: Tokens, from: number, wanted: string): number | undefined {
  for (
    let at = from, steps = 0;
    steps < 40 && !/^(?:[,;)\]}]|const|let|var|return)$/.test(all[at] ?? ";");
    at++, steps++
  ) {
    if (all[at] === wanted) return at;
    if (isOpener(all[at])) at = partner[at] ?? at;
  }
  return undefined;
}
