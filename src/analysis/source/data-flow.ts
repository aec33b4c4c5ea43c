// Traces an expression back to the expressions that its value may come from: through variables, loops, `with` blocks,
// and the parameters and results of the file's own functions. A name stands for the nearest binding before it, so the
// result has few false sources, and may lack some true ones.

import { memo } from "../../memo.ts";
import { wordSet } from "../tables/word-lists.ts";
import { LIST_GROWING_METHODS } from "./bindings.ts";
import { findExpressionStart, findItemStarts, isName, type Tokens } from "./tokens.ts";

/** A place where a name gets a value, and the starts of the expressions that give it. */
interface Definition {
  index: number;
  sources: readonly number[];
}

const INFIX_KEYWORDS = wordSet("await new typeof as in of instanceof");
const MAX_TARGET_TOKENS = 20;
const MAX_PARAMETERS = 20;
const STEPS_PER_TOKEN = 8;

/** Whether a JavaScript statement that has no semicolon ends before `index`, because a name follows a value. */
function startsStatement({ list, language }: Tokens, index: number): boolean {
  const [before = "", token = ""] = [list[index - 1], list[index]];
  if (language !== "javascript" || !isName(token) || INFIX_KEYWORDS.has(token)) return false;
  return /^[)\]}"\d]/.test(before) || (isName(before) && !INFIX_KEYWORDS.has(before));
}

/** A key or a member is not a variable, except for a member of the object that a method belongs to. */
function isVariable(list: string[], index: number): boolean {
  if (!isName(list[index]) || (list[index + 1] === ":" && /^[{,]$/.test(list[index - 1] ?? ""))) return false;
  if (list[index - 1] === "as") return false;
  return list[index - 1] !== "." || /^(?:this|self|\.)$/.test(list[index - 2] ?? "");
}

/** Returns where the value starts, if the name at `index` is a target in `a = x`, `{ a, b } = x` or `for a, b in x`. */
function findAssignedValue(tokens: Tokens, index: number): number | undefined {
  const { list, enclosingBracket } = tokens;
  const isArgument =
    list[enclosingBracket[index] ?? -1] === "(" && !/^(?:const|let|var|for)$/.test(list[index - 1] ?? "");
  for (let at = index + 1; at < index + MAX_TARGET_TOKENS; at++) {
    const token = list[at] ?? "";
    if (token === "=") return list[at + 1] === "=" ? undefined : at + 1;
    if (token === "of" || token === "in")
      return list.slice(Math.max(0, index - 6), index).includes("for") ? at + 1 : undefined;
    if (token === "," ? isArgument : !/^[:+\]}]$/.test(token) && (!isName(token) || startsStatement(tokens, at))) break;
  }
  return undefined;
}

export class DataFlow {
  private readonly tokens: Tokens;
  private readonly definitions = new Map<string, Definition[]>();
  private remainingSteps: number;

  constructor(tokens: Tokens) {
    this.tokens = tokens;
    this.remainingSteps = tokens.list.length * STEPS_PER_TOKEN;
  }

  /** Returns the tokens that the expressions at `starts` depend on. An expression that `isKnown` accepts is skipped. */
  trace(starts: readonly number[], isKnown: (start: number) => boolean): Set<number> {
    const { list, enclosingBracket } = this.tokens;
    const reached = new Set<number>();
    const queue = new Set(starts);
    for (const start of queue)
      for (let index = start, isOpen = !isKnown(start); isOpen && this.remainingSteps-- > 0; index++) {
        const token = list[index] ?? ";";
        const isOutermost = (enclosingBracket[index] ?? -1) < start;
        const isCloser = /^[)\]}]$/.test(token) && (this.tokens.matchingBracket[index] ?? 0) < start;
        const isEnd = token === "," || token === ";" || (index > start && startsStatement(this.tokens, index));
        isOpen = index < list.length && !isCloser && !(isOutermost && isEnd);
        if (!isOpen || reached.has(index)) continue;
        reached.add(index);
        if (isVariable(list, index)) for (const source of this.findSources(token, index, start)) queue.add(source);
      }
    return reached;
  }

  /**
   * If the argument at `index` is just a parameter of a named function, returns what each call passes for it. Returns
   * none if the function is also used in another way, since it may then be called with anything.
   */
  findPassedValues(index: number): readonly number[] {
    const { list, indexesByToken } = this.tokens;
    const name = list[index] ?? "";
    if (!isName(name) || !/^[,)]$/.test(list[index + 1] ?? "") || this.remainingSteps <= 0) return [];
    const definition = this.listDefinitions(name).findLast((candidate) => candidate.index < index);
    const { nameIndex = -1 } = (definition && this.findParameter(definition.index)) ?? {};
    const uses = isName(list[nameIndex]) ? (indexesByToken.get(list[nameIndex] ?? "") ?? []) : [];
    this.remainingSteps -= uses.length;
    const isOnlyCalled = uses.length > 0 && uses.every((use) => use === nameIndex || list[use + 1] === "(");
    // In `def run(c): subprocess.run(c)`, the argument itself looks like one of the function's calls.
    return definition && isOnlyCalled ? definition.sources.filter((source) => source !== index) : [];
  }

  private listDefinitions(name: string): Definition[] {
    const definitions = memo(this.definitions, name, () =>
      (this.tokens.indexesByToken.get(name) ?? []).flatMap((index) => {
        const sources = this.remainingSteps-- > 0 && this.readDefinition(index);
        return sources ? [{ index, sources }] : [];
      }),
    );
    this.remainingSteps -= definitions.length;
    return definitions;
  }

  /** `start` is that of the expression around the use. In `a = a.trim()`, the second `a` has an earlier definition. */
  private findSources(name: string, use: number, start: number): readonly number[] {
    const definitions = this.listDefinitions(name);
    const nearest = definitions.findLast(({ index, sources }) => index < use && sources[0] !== start);
    return nearest?.sources ?? definitions.flatMap(({ sources }) => sources);
  }

  /** Returns the expressions that give the name at `index` a value there, or undefined if it is only used. */
  private readDefinition(index: number): readonly number[] | undefined {
    const { list } = this.tokens;
    const before = list[index - 1];
    if (before === "function" || before === "def") return this.findResults(index + 1);
    if (before === "as") return [findExpressionStart(this.tokens, index - 1)];
    // The list itself is a source too, so that its earlier items are found.
    if (list[index + 1] === "." && LIST_GROWING_METHODS.has(list[index + 2] ?? "")) return [index];
    const value = findAssignedValue(this.tokens, index);
    return this.findArguments(index) ?? (value === undefined ? undefined : [value]);
  }

  /** Returns what a function returns. A Python function is taken to last until the next one. */
  private findResults(parameters: number): number[] {
    const { list, matchingBracket, language } = this.tokens;
    const results: number[] = [];
    let index = matchingBracket[parameters] ?? list.length;
    while (language === "javascript" && index < list.length && list[index] !== "{" && this.remainingSteps-- > 0)
      index++;
    const end = language === "javascript" ? (matchingBracket[index] ?? 0) : list.length;
    for (; index < end && list[index] !== "def" && this.remainingSteps-- > 0; index++)
      if (list[index] === "return" || list[index] === "yield") results.push(index + 1);
    return results;
  }

  /** If the name at `index` is a parameter, returns its position, and where its list and its function's name are. */
  private findParameter(index: number): { position: number; opener: number; nameIndex: number } | undefined {
    const { list, enclosingBracket, matchingBracket } = this.tokens;
    const isAlone = list[index + 1] === "=>";
    const opener = isAlone ? index : (enclosingBracket[index] ?? -1);
    const hasKeyword = [list[opener - 1], list[opener - 2]].some((word) => word === "function" || word === "def");
    const isParameterList = list[opener] === "(" && (hasKeyword || list[(matchingBracket[opener] ?? 0) + 1] === "=>");
    const parameters = isAlone ? [index] : isParameterList ? findItemStarts(this.tokens, opener) : [];
    const position = parameters.slice(0, MAX_PARAMETERS).indexOf(index);
    if (position === -1) return undefined;
    let nameIndex = opener - 1;
    while (/^(?:async|function|=)$/.test(list[nameIndex] ?? "")) nameIndex--;
    return { position, opener, nameIndex };
  }

  /** If the name at `index` is a parameter, returns its arguments. For a callback, that is the call which receives it. */
  private findArguments(index: number): number[] | undefined {
    const { list, enclosingBracket, indexesByToken } = this.tokens;
    const parameter = this.findParameter(index);
    if (!parameter) return undefined;
    const { position, opener, nameIndex } = parameter;
    const name = list[nameIndex] ?? "";
    if (!isName(name)) return [findExpressionStart(this.tokens, enclosingBracket[opener] ?? 0)];
    const calls = indexesByToken.get(name) ?? [];
    this.remainingSteps -= calls.length;
    const offset = Number(list[opener + 1] === "self");
    return calls.flatMap((call) =>
      call !== nameIndex && list[call + 1] === "("
        ? (findItemStarts(this.tokens, call + 1)[position - offset] ?? [])
        : [],
    );
  }
}
