// Converts JavaScript and Python to one token format, so that the rest of this folder can handle both alike.
// A template literal or an f-string becomes a concatenation: `a${b}c` turns into ("a" + (b) + "c").

import { memo } from "../../memo.ts";
import { Lexer, unescapeJsString } from "../../parsers/javascript/lexer.ts";
import { createPythonTokenizer } from "../../parsers/python.ts";
import { wordSet } from "../tables/word-lists.ts";

export type ModuleLanguage = "javascript" | "python";

const BEFORE_EXPRESSION = wordSet("( [ { , = : ; ? => return else in of with");
const MAX_EXPRESSION_TOKENS = 400;

/** The tokens of a file, with lookup tables. Every number in these tables is an index into `list`. */
export interface Tokens {
  language: ModuleLanguage;
  /** Names and symbols appear as written. A string is `"` followed by its value. A Python statement ends with `;`. */
  list: string[];
  /** For each bracket, the index of its matching bracket. */
  matchingBracket: Int32Array;
  /** For each token, the index of the innermost opening bracket around it, or -1. */
  enclosingBracket: Int32Array;
  /** The cache of `findItemStarts`. */
  itemStartsCache: Map<number, number[]>;
  /** The indexes at which each distinct token occurs. Most passes need only a few names, and can skip the rest. */
  indexesByToken: Map<string, number[]>;
  /** The indexes of the brackets that stand for the start of a template literal. */
  templateStarts: Set<number>;
}

export function isOpeningBracket(token = ""): boolean {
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

/** Records `offset` for each token that has none yet. */
function fillOffsets(offsets: number[] | undefined, list: string[], offset: number): void {
  while (offsets && offsets.length < list.length) offsets.push(offset);
}

function tokenizeJavascript(text: string, templateStarts: Set<number>, offsets?: number[]): string[] {
  const list: string[] = [];
  const lexer = new Lexer(text);
  for (let token = lexer.next(); token.kind !== "end"; token = lexer.next()) {
    const { kind, piece, offset } = token;
    if (piece) {
      if (text[offset] === "`") templateStarts.add(list.length);
      list.push(
        ...(text[offset] === "`" ? ["("] : [")", "+"]),
        `"${piece.text}`,
        ...(piece.goesOn ? ["+", "("] : [")"]),
      );
    } else if (kind === "string") list.push(`"${token.text}`);
    else list.push(kind === "computed" || isString(token.text) ? "0" : token.text === "?." ? "." : token.text);
    fillOffsets(offsets, list, offset);
  }
  return list;
}

function tokenizePython(text: string, offsets?: number[]): string[] {
  const list: string[] = [];
  const position = { offset: 0 };
  const next = createPythonTokenizer(text, position);
  for (let token = next(); token !== ""; token = next()) {
    // A string prefix, such as `f` or `rb`, arrives as a separate token just before the string.
    const prefix = isString(token) && /^(?:[rbuf]|[bf]r|r[bf])$/i.test(list.at(-1) ?? "") ? (list.pop() ?? "") : "";
    const toStringToken = (raw: string): string => `"${/r/i.test(prefix) ? raw : unescapeJsString(raw)}`;
    if (!isString(token)) list.push(token === "\n" ? ";" : token);
    else if (!/f/i.test(prefix)) list.push(toStringToken(token.slice(1)));
    else {
      list.push("(");
      // Splitting an f-string at each `{expression}` leaves text at the even indexes and expressions at the odd ones.
      for (const [index, piece] of token
        .slice(1)
        .split(/(?<!\{)\{([^{}]+)\}/)
        .entries()) {
        if (index % 2 === 0) list.push(toStringToken(piece.replace(/([{}])\1/g, "$1")));
        else list.push("+", "(", ...tokenizePython(piece.slice(0, 1000)), ")", "+");
      }
      list.push(")");
    }
    fillOffsets(offsets, list, position.offset);
  }
  return list;
}

/** If `offsets` is given, it is filled with each token's position in the text. */
export function tokenize(text: string, language: ModuleLanguage, offsets?: number[]): Tokens {
  const templateStarts = new Set<number>();
  const list =
    language === "python" ? tokenizePython(text, offsets) : tokenizeJavascript(text, templateStarts, offsets);
  const [matchingBracket, enclosingBracket] = [
    new Int32Array(list.length).fill(list.length),
    new Int32Array(list.length),
  ];
  const indexesByToken = new Map<string, number[]>();
  const outerOpeners: number[] = [];
  let opener = -1;
  for (let index = 0; index < list.length; index++) {
    const token = list[index] ?? "";
    if (opener !== -1 && (token === ")" || token === "]" || token === "}")) {
      matchingBracket[opener] = index;
      matchingBracket[index] = opener;
      opener = outerOpeners.pop() ?? -1;
    }
    enclosingBracket[index] = opener;
    if (isOpeningBracket(token)) {
      outerOpeners.push(opener);
      opener = index;
    } else if (indexesByToken.get(token)?.push(index) === undefined) indexesByToken.set(token, [index]);
  }
  return {
    language,
    list,
    matchingBracket,
    enclosingBracket,
    itemStartsCache: new Map(),
    indexesByToken,
    templateStarts,
  };
}

/** Returns the indexes of the tokens that `isWanted` accepts, in order. Opening brackets are never included. */
export function findTokenIndexes({ indexesByToken }: Tokens, isWanted: (token: string) => boolean): number[] {
  const found: number[][] = [];
  indexesByToken.forEach((indexes, token) => {
    if (isWanted(token)) found.push(indexes);
  });
  return found.flat().sort((a, b) => a - b);
}

/** Returns the index at which each comma-separated item starts, inside the bracket at `opener`. */
export function findItemStarts({ list, matchingBracket, itemStartsCache }: Tokens, opener: number): readonly number[] {
  return memo(itemStartsCache, opener, () => {
    const starts: number[] = [];
    for (let index = opener + 1; index < (matchingBracket[opener] ?? 0); index++) {
      if (index === opener + 1 || list[index - 1] === ",") starts.push(index);
      if (isOpeningBracket(list[index])) index = matchingBracket[index] ?? index;
    }
    return starts;
  });
}

/** Returns the start of the innermost expression around the token at `from`. */
export function findExpressionStart({ list, matchingBracket }: Tokens, from: number): number {
  let index = from;
  for (
    let steps = 0;
    index > 0 && steps < MAX_EXPRESSION_TOKENS && !BEFORE_EXPRESSION.has(list[index - 1] ?? "");
    steps++
  )
    index = Math.min(index - 1, matchingBracket[index - 1] ?? index);
  return index;
}

/** Finds the next `wanted` token in the same list item or statement, within 40 tokens. Nested brackets are skipped. */
export function findInStatement({ list, matchingBracket }: Tokens, from: number, wanted: string): number | undefined {
  for (
    let index = from, steps = 0;
    steps < 40 && !/^(?:[,;)\]}]|const|let|var|return)$/.test(list[index] ?? ";");
    index++, steps++
  ) {
    if (list[index] === wanted) return index;
    if (isOpeningBracket(list[index])) index = matchingBracket[index] ?? index;
  }
  return undefined;
}
