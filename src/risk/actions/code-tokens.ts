// Tokenizes source code, and finds the extent of its expressions and functions. Languages other than JavaScript and
// Python borrow the tokenizer whose comments and strings they share.
import {
  findItemStarts,
  isName,
  isOpeningBracket,
  isString,
  type Tokens,
  tokenize,
} from "../../analysis/source/tokens.ts";
import { wordSet } from "../../analysis/tables/word-lists.ts";
import { memo } from "../../memo.ts";
import type { CodeSyntax } from "./action.ts";

export interface Code extends Tokens {
  syntax: CodeSyntax;
  text: string;
  /** The position of each token in the text. */
  offsets: number[];
  /** See `Recorder.countStep`. */
  countStep(): void;
  /** The cache of `findFunction`. */
  functions: Map<number, CodeFunction | undefined>;
}

/** A function definition. Each number is the index of a token. */
export interface CodeFunction {
  /** The opening bracket of the parameters, or the only parameter of `x => …`. */
  start: number;
  bodyStart: number;
  /** The last token of the body. */
  end: number;
  /** The body is one expression, which is the result. */
  isExpression: boolean;
}

/** An expression is cut after this many tokens outside brackets. In Ruby, each word may start one, so they get fewer. */
const MAX_EXPRESSION_STEPS = 400;

export const FUNCTION_KEYWORDS = wordSet("function def func fn sub");

/** The words that are neither a value nor a function that can be called. */
const KEYWORDS = wordSet(
  "await new typeof void yield return throw in of instanceof as if elif else unless while for switch case catch with " +
    "or and not is lambda range async function do const let var my from satisfies assert",
);

/**
 * Rewrites what Ruby, Perl and PHP have and Python lacks. A command in backticks becomes a string that starts with a
 * backtick, which is one character longer, so its position in the result is added to `longer`. The other rewrites keep
 * the length.
 */
function prepareRubyLike(text: string, longer: number[]): string {
  return text
    .replace(/`([^`\n]{1,1000})`/g, (_, command: string, offset: number) => {
      longer.push(offset + longer.length);
      return `"\`${command.replaceAll('"', "'")}"`;
    })
    .replace(/::|->/g, " .")
    .replace(/^[ \t]*\/\//gm, (start) => `${start.slice(0, -2)}##`);
}

export function tokenizeCode(text: string, syntax: CodeSyntax, countStep: () => void): Code {
  const longer: number[] = [];
  const prepared =
    syntax === "ruby-like" ? prepareRubyLike(text, longer) : syntax === "c-like" ? text.replaceAll("::", " .") : text;
  const preparedOffsets: number[] = [];
  const language = syntax === "python" || syntax === "ruby-like" ? "python" : "javascript";
  const tokens = tokenize(prepared, language, preparedOffsets);
  const offsets = preparedOffsets.map((offset) => offset - findFirstAtLeast(longer, offset));
  return { ...tokens, syntax, text, offsets, countStep, functions: new Map() };
}

export function isValueName(token = ""): boolean {
  return isName(token) && !KEYWORDS.has(token);
}

/** Whether a value can end with the token at `index`. A keyword is an ordinary name after a dot. */
export function endsValue({ list }: Code, index: number): boolean {
  const token = list[index] ?? "";
  if (isName(token)) return !KEYWORDS.has(token) || list[index - 1] === ".";
  return token === ")" || token === "]" || token === "}" || isString(token) || /^\d/.test(token);
}

/** Whether the bracket at `opener` holds the arguments of a call or an index, as opposed to starting a new value. */
export function continuesValue(code: Code, opener: number): boolean {
  return code.list[opener - 1] !== "}" && endsValue(code, opener - 1) && code.list[opener] !== "{";
}

/** Returns the index just after the expression that starts at `start`. */
export function findExpressionEnd(code: Code, start: number): number {
  const { list, matchingBracket, language } = code;
  let stepsLeft = code.syntax === "ruby-like" ? MAX_EXPRESSION_STEPS / 10 : MAX_EXPRESSION_STEPS;
  for (let index = start; index < list.length; index++) {
    const token = list[index] ?? "";
    if (stepsLeft-- === 0) return index;
    if (stepsLeft % 20 === 0) code.countStep();
    if (token === "," || token === ";" || token === ")" || token === "]" || token === "}") return index;
    // Without semicolons, a statement ends where a name follows a value on a new line.
    const isNewStatement = language === "javascript" && index > start && isName(token) && endsValue(code, index - 1);
    if (isNewStatement && code.text.slice(code.offsets[index - 1], code.offsets[index]).includes("\n")) return index;
    if (isOpeningBracket(token)) index = matchingBracket[index] ?? index;
  }
  return list.length;
}

function findIndentation({ text, offsets }: Code, index: number): number {
  const offset = offsets[index] ?? 0;
  return text
    .slice(Math.max(0, offset - 200), offset)
    .replace(/^[\s\S]*\n/, "")
    .search(/\S|$/);
}

/** A `def` ends before the next statement that is not indented further. */
function readIndentedFunction(code: Code, start: number): CodeFunction {
  const { list, matchingBracket } = code;
  const [indentation, bodyStart] = [findIndentation(code, start - 2), (matchingBracket[start] ?? start) + 1];
  let end = bodyStart;
  while (
    end < list.length &&
    (list[end] !== ";" || list[end + 1] === ";" || findIndentation(code, end + 1) > indentation)
  )
    end++;
  return { start, bodyStart, end, isExpression: false };
}

function readArrowFunction(code: Code, start: number, arrow: number): CodeFunction {
  const isExpression = code.list[arrow + 1] !== "{";
  const end = isExpression ? findExpressionEnd(code, arrow + 1) - 1 : (code.matchingBracket[arrow + 1] ?? arrow);
  return { start, bodyStart: arrow + 1, end, isExpression };
}

function readFunction(code: Code, start: number): CodeFunction | undefined {
  const { list, matchingBracket, syntax } = code;
  const hasKeyword = FUNCTION_KEYWORDS.has(list[start - 1] ?? "") || FUNCTION_KEYWORDS.has(list[start - 2] ?? "");
  if (list[start] !== "(") return list[start + 1] === "=>" ? readArrowFunction(code, start, start + 1) : undefined;
  if (list[start - 2] === "def" && code.language === "python" && /^(?:;|async)$/.test(list[start - 3] ?? ";"))
    return readIndentedFunction(code, start);
  let next = (matchingBracket[start] ?? start) + 1;
  // A return type comes between the parameters and the body.
  if (hasKeyword || (list[next] === ":" && !continuesValue(code, start)))
    for (const limit = next + 20; next < limit && !/^(?:[{;]|=>)$/.test(list[next] ?? ";"); ) next++;
  if (list[next] === "=>") return readArrowFunction(code, start, next);
  const isMethod = syntax === "javascript" && isValueName(list[start - 1]) && list[start - 2] !== ".";
  if (list[next] !== "{" || !(hasKeyword || isMethod)) return undefined;
  return { start, bodyStart: next, end: matchingBracket[next] ?? next, isExpression: false };
}

/** Returns the function whose parameters start at `start`, if there is one. */
export function findFunction(code: Code, start: number): CodeFunction | undefined {
  const after = code.list[code.list[start] === "(" ? (code.matchingBracket[start] ?? start) + 1 : start + 1];
  if (after === "," || after === ")" || after === ".") return undefined;
  return memo(code.functions, start, () => readFunction(code, start));
}

/** Returns the function that the expression at `start` defines, if it is a function. */
export function findFunctionExpression(code: Code, start: number): CodeFunction | undefined {
  const { list } = code;
  let index = list[start] === "async" ? start + 1 : start;
  if (FUNCTION_KEYWORDS.has(list[index] ?? "") && list[index + 1] !== "=>") index += list[index + 1] === "(" ? 1 : 2;
  return list[index] === "(" || list[index + 1] === "=>" ? findFunction(code, index) : undefined;
}

/** Returns where each argument of a call starts. In Ruby and Perl, a call needs no brackets. */
export function findArgumentStarts(code: Code, afterName: number): readonly number[] {
  if (code.list[afterName] === "(") return findItemStarts(code, afterName);
  const starts = [afterName];
  for (
    let end = findExpressionEnd(code, afterName);
    code.list[end] === "," && starts.length < 10;
    end = findExpressionEnd(code, end + 1)
  )
    starts.push(end + 1);
  return starts;
}

/** Returns the position of the first number in a sorted list that is at least `wanted`. */
export function findFirstAtLeast(sorted: readonly number[], wanted: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] ?? 0) < wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}
