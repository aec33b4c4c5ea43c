// Resolves a name in source code to its variable, and finds everything that gives the variable a value. Scopes are
// respected, because minified code uses the same few names for everything.
import { findItemStarts, isName, isString } from "../../analysis/source/tokens.ts";
import { wordSet } from "../../analysis/tables/word-lists.ts";
import { memo } from "../../memo.ts";
import { type Code, type CodeFunction, FUNCTION_KEYWORDS, findFirstAtLeast, findFunction } from "./code-tokens.ts";

/** One way in which a variable gets a value. `key` is the member that a destructuring pattern takes from it. */
export type Source = { key?: string } & (
  | { kind: "expression" | "item" | "addition"; start: number }
  /** The value that ends at this token, as in `with open(path) as file`. */
  | { kind: "preceding"; end: number }
  | { kind: "import"; module: string }
  | { kind: "function"; definition: CodeFunction }
  | { kind: "parameter"; definition: CodeFunction; position: number; name: string; defaultStart?: number }
);

export interface Variable {
  /** The first and last token of the scope. */
  start: number;
  end: number;
  sources: Source[];
  /** The opening bracket of each call to the variable. */
  calls: number[];
}

/** What one occurrence of a name does. `scope` is set if it declares the variable. */
interface Occurrence {
  source?: Source;
  scope?: [start: number, end: number];
}

const DECLARATION_KEYWORDS = wordSet("const let var mut");
const GROWING_METHODS = wordSet("push unshift append extend update add set");
const MAX_SOURCES = 30;

/** Returns the block in which a declaration at `index` is visible. */
function findBlock({ list, enclosingBracket, matchingBracket }: Code, index: number): [number, number] {
  let opener = enclosingBracket[index] ?? -1;
  // A variable that is declared in `for (…)` is visible in the loop's body.
  const body = opener !== -1 && list[opener] === "(" ? (matchingBracket[opener] ?? 0) + 1 : -1;
  if (list[body] === "{") return [opener, matchingBracket[body] ?? body];
  if (body !== -1) opener = enclosingBracket[opener] ?? -1;
  return opener === -1 ? [-1, list.length] : [opener, matchingBracket[opener] ?? list.length];
}

function readParameter(code: Code, start: number, end: number, key: string | undefined): Occurrence | undefined {
  const { list, enclosingBracket } = code;
  const isOnly = list[end + 1] === "=>";
  const opener = isOnly ? start : (enclosingBracket[start] ?? -1);
  if (!isOnly && (list[opener] !== "(" || !/^(?:[(,*$]|\.\.\.)$/.test(list[start - 1] ?? ""))) return undefined;
  const definition = findFunction(code, opener);
  if (!definition) return undefined;
  const position = isOnly ? 0 : findFirstAtLeast(findItemStarts(code, opener), start + 1) - 1;
  const defaultStart = list[end + 1] === "=" ? end + 2 : undefined;
  const source: Source = { kind: "parameter", definition, position, name: list[start] ?? "", defaultStart, key };
  return { source, scope: [definition.start, definition.end] };
}

/** Reads `import a from "m"`, `import * as a from "m"` and `import { b as a } from "m"`. */
function readJavascriptImport({ list }: Code, end: number, key: string | undefined): Occurrence | undefined {
  const module = list[end + 2] ?? "";
  if (list[end + 1] !== "from" || !isString(module)) return undefined;
  return { source: { kind: "import", module: module.slice(1), key }, scope: [-1, list.length] };
}

/** Reads `import m as a` and `from m import b as a`. A plain `import m` needs no source: the name stands for itself. */
function readPythonImport({ list }: Code, index: number): Occurrence | undefined {
  const isAlias = list[index - 1] === "as";
  if (!isAlias && !/^(?:import|[,(])$/.test(list[index - 1] ?? "")) return undefined;
  let start = index;
  while (start > 0 && start > index - 40 && list[start - 1] !== ";") start--;
  const words = list.slice(start, index);
  if (words[0] === "import" && isAlias) return { source: { kind: "import", module: list[index - 2] ?? "" } };
  if (words[0] !== "from" || !words.includes("import")) return undefined;
  const module = words.slice(1, words.indexOf("import")).join("");
  return { source: { kind: "import", module, key: list[isAlias ? index - 2 : index] } };
}

/** Whether the name or pattern at `start` is declared, as `b` is in `let a, b` and in `let a = 1, b = 2`. */
function isDeclared({ list, enclosingBracket }: Code, start: number, end: number): boolean {
  let before = start - 1;
  while (list[before] === "," && isName(list[before - 1]) && before > start - 60) before -= 2;
  if (DECLARATION_KEYWORDS.has(list[before] ?? "")) return true;
  const isInBlock = (list[enclosingBracket[start] ?? -1] ?? "{") === "{";
  return list[start - 1] === "," && isInBlock && (list[end + 1] === ";" || list[end + 1] === "=");
}

/** Returns the index of the `=`, `of` or `in` that gives a value to the name or pattern which ends at `end`. */
function findAssignment({ list, syntax }: Code, end: number, mayHaveType: boolean): number {
  let index = end + 1;
  // Several names may be assigned together, as in `data, err := …` and `for key, value in …`.
  if (syntax !== "javascript") while (list[index] === "," && isName(list[index + 1]) && index < end + 8) index += 2;
  if (list[index] === ":" && (mayHaveType || list[index + 1] === "="))
    while (index < end + 14 && !/^[=;)]$/.test(list[index] ?? ";")) index++;
  return index;
}

function readAssignment(code: Code, start: number, end: number, key: string | undefined): Occurrence {
  const { list, language, enclosingBracket, matchingBracket } = code;
  const isDeclaration = language === "javascript" && isDeclared(code, start, end);
  const operator = findAssignment(code, end, isDeclaration || list[start - 1] === ";");
  const [symbol = "", next = ""] = [list[operator], list[operator + 1]];
  const scope = isDeclaration || (symbol === "=" && list[operator - 1] === ":") ? findBlock(code, start) : undefined;
  const isKeywordArgument = language === "python" && list[enclosingBracket[start] ?? -1] === "(";
  if (symbol === "=" && next !== "=" && next !== ">" && next !== "~" && !isKeywordArgument)
    return { scope, source: { kind: next === "range" ? "item" : "expression", start: operator + 1, key } };
  if ((symbol === "of" || symbol === "in") && list.slice(Math.max(0, start - 4), start).includes("for"))
    return { scope, source: { kind: "item", start: operator + 1, key } };
  // The rest add to a value: `text += more`, `list.push(item)`, `table[key] = item` and `object.key = item`.
  const member = symbol === "[" ? (matchingBracket[operator] ?? 0) : symbol === "." ? operator + 1 : operator;
  const isAssigned = list[member + 1] === "=" && list[member + 2] !== "=";
  const isGrown = GROWING_METHODS.has(next) && list[member + 1] === "(";
  const isAdded = (symbol === "+" || member > operator) && (isAssigned || isGrown);
  return {
    scope,
    source: isAdded ? { kind: "addition", start: member + (list[member + 1] === "(" ? 1 : 2) } : undefined,
  };
}

function readOccurrence(code: Code, index: number): Occurrence {
  const { list, language, enclosingBracket, matchingBracket } = code;
  const [before = "", after = ""] = [list[index - 1], list[index + 1]];
  const definition = FUNCTION_KEYWORDS.has(before) && after === "(" ? findFunction(code, index + 1) : undefined;
  if (definition) return { source: { kind: "function", definition }, scope: findBlock(code, index) };
  if (after === "(") return {};
  if (language === "python") {
    const imported = readPythonImport(code, index);
    if (imported) return imported;
    // Ruby's `do |file|` is like Python's `as file`.
    if (before === "as" || (before === "|" && after === "|"))
      return { source: { kind: "preceding", end: index - (before === "as" ? 2 : 3) } };
  }
  // In a pattern such as `{ a, b: c }` or `[a, b]`, the whole pattern is what is assigned.
  const opener = enclosingBracket[index] ?? -1;
  const isInPattern =
    code.syntax === "javascript" &&
    /^[{[]$/.test(list[opener] ?? "") &&
    /^(?:[{[,:]|as)$/.test(before) &&
    /^[,}\]]$/.test(after);
  const [start, end] = isInPattern ? [opener, matchingBracket[opener] ?? index] : [index, index];
  const key =
    isInPattern && list[opener] === "{" ? list[before === ":" || before === "as" ? index - 2 : index] : undefined;
  if (isInPattern && list[opener] === "[" && !/^(?:[(,]|const|let|var)$/.test(list[opener - 1] ?? "")) return {};
  return (
    readJavascriptImport(code, end, key) ??
    readParameter(code, start, end, key) ??
    readAssignment(code, start, end, key)
  );
}

/** In Python and Ruby, a variable belongs to the function that assigns it. */
function createFunctionScopeFinder(code: Code): (index: number) => [number, number] | undefined {
  const starts = code.language === "python" ? (code.indexesByToken.get("def") ?? []) : [];
  return (index) => {
    const last = findFirstAtLeast(starts, index - 1) - 1;
    for (let position = last; position >= 0 && position > last - 10; position--) {
      const definition = findFunction(code, (starts[position] ?? 0) + 2);
      if (definition && definition.end >= index) return [definition.start, definition.end];
    }
    return undefined;
  };
}

/** Returns a function that finds the variable of the name at an index. Each name is resolved on first use. */
export function createVariableFinder(code: Code): (index: number, name?: string) => Variable | undefined {
  const { list, indexesByToken } = code;
  const findFunctionScope = createFunctionScopeFinder(code);
  const byName = new Map<string, Map<number, Variable>>();

  function resolveName(name: string): Map<number, Variable> {
    const indexes = (indexesByToken.get(name) ?? []).filter(
      (index) => list[index - 1] !== "." || (code.syntax === "ruby-like" && list[index - 2] === ")"),
    );
    const occurrences = indexes.map((index) => readOccurrence(code, index));
    const declared = new Map<number, Variable>([[-1, { start: -1, end: list.length, sources: [], calls: [] }]]);
    for (const [position, { scope, source }] of occurrences.entries()) {
      const isLocal = source && source.kind !== "addition" && !indexesByToken.has("global");
      const [start, end] = scope ?? (isLocal ? findFunctionScope(indexes[position] ?? 0) : undefined) ?? [-1, 0];
      memo(declared, start, () => ({ start, end, sources: [], calls: [] }));
    }
    // One pass over the scopes and the occurrences, both in order, keeps the innermost scope on top of a stack.
    const waiting = [...declared.values()].sort((a, b) => b.start - a.start);
    const open: Variable[] = [];
    const variables = new Map<number, Variable>();
    for (const [position, index] of indexes.entries()) {
      for (let next = waiting.at(-1); next && next.start <= index; next = waiting.at(-1))
        open.push(waiting.pop() ?? next);
      while ((open.at(-1)?.end ?? index) < index) open.pop();
      const [variable, { source } = {}] = [open.at(-1), occurrences[position]];
      if (!variable) continue;
      variables.set(index, variable);
      if (source && variable.sources.length < MAX_SOURCES) variable.sources.push(source);
      else if (!source && list[index + 1] === "(") variable.calls.push(index + 1);
    }
    return variables;
  }

  // A name inside a string, as in Ruby's "#{name}", has no token. It takes the variable of the occurrence before it.
  return (index, name) => {
    const indexes = name === undefined ? undefined : (indexesByToken.get(name) ?? []);
    const at = indexes ? (indexes[findFirstAtLeast(indexes, index) - 1] ?? -1) : index;
    return at === -1 ? undefined : memo(byName, list[at] ?? "", resolveName).get(at);
  };
}
