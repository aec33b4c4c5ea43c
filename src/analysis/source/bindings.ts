// Finds the values that a JavaScript or Python file assigns to each variable. Lexical scopes are ignored, so a name has
// every value that is assigned to it anywhere in the file.

import { memo } from "../../memo.ts";
import { isName, type Tokens } from "./tokens.ts";

export interface Binding {
  /** The token index at which each assigned expression starts: `"a.sh"` in `name = "a.sh"`. */
  assignments: number[];
  /** The token index of each list that the variable loops over: `files` in `for name in files`. */
  loopSources: number[];
  /** The variable also gets values that are not tracked: as a parameter, by destructuring, or by `+=` or `push`. */
  isUncertain: boolean;
}

/** Limits on the search for what binds a name: the enclosing brackets to check, and the Python tokens to go back. */
const [MAX_ENCLOSING_BRACKETS, MAX_HEADER_TOKENS] = [6, 100];
export const LIST_GROWING_METHODS = new Set(["push", "unshift", "splice", "append", "extend", "insert"]);
const CONDITION_KEYWORDS = new Set(["if", "elif", "while", "switch"]);

/** Whether the bracket at `opener` starts a parameter list or a destructuring pattern: `(a, b) =>`, `[a, b] =`. */
function isBindingBracket({ language, list, matchingBracket }: Tokens, opener: number): boolean {
  const end = matchingBracket[opener] ?? 0;
  const before = list[opener - 1] ?? "";
  const after = list[end + 1] ?? "";
  const isAssignmentTarget = (after === "=" && list[end + 2] !== "=") || (after === "of" && language === "javascript");
  if (list[opener] !== "(") return isAssignmentTarget && (!isName(before) || /^(?:const|let|var)$/.test(before));
  if (language === "python") return list[opener - 2] === "def" || isAssignmentTarget || before === "for";
  return after === "=>" || ((after === "{" || after === ":") && !CONDITION_KEYWORDS.has(before));
}

function isInBindingBrackets(tokens: Tokens, index: number): boolean {
  let opener = tokens.enclosingBracket[index] ?? -1;
  for (
    let remaining = MAX_ENCLOSING_BRACKETS;
    opener !== -1 && remaining > 0;
    remaining--, opener = tokens.enclosingBracket[opener] ?? -1
  )
    if (isBindingBracket(tokens, opener)) return true;
  return false;
}

/** Whether the name at `nameIndex` is bound by Python's `for`, `lambda` or `import`, like `b` in `for a, b in x`. */
function isBoundByPythonKeyword({ list }: Tokens, nameIndex: number): boolean {
  for (let index = nameIndex; index >= 0 && index > nameIndex - MAX_HEADER_TOKENS; index--) {
    const token = list[index];
    if (token === "for" || token === "lambda" || token === "import") return true;
    if (token === "in" || token === ":" || token === ";") return false;
  }
  return false;
}

/** Updates `variable` if the occurrence of the variable at `index` gives it a value. */
function recordOccurrence(tokens: Tokens, index: number, variable: Binding): void {
  const { language, list, enclosingBracket } = tokens;
  const isPython = language === "python";
  const before = list[index - 1] ?? ";";
  const next = list[index + 1] ?? "";
  const afterNext = list[index + 2] ?? "";
  if (before === ".") return;
  // A declaration with a one-word type: `name: string = ...`.
  const isTyped = next === ":" && list[index + 3] === "=";
  const isAssigned = isTyped || (next === "=" && afterNext !== "=");
  if (isPython ? before === "for" && next === "in" : next === "of" && list[index - 3] === "for")
    variable.loopSources.push(index + 2);
  else if (isAssigned || !variable.isUncertain) {
    // Inside Python's round brackets, `name=value` is a keyword argument and assigns nothing.
    const isArgument = isPython && list[enclosingBracket[index] ?? -1] === "(";
    const isUnpacked = isPython && !isArgument && (isAssigned ? before === "," : before === ";" && next === ",");
    // Each symbol is its own token, so `+=` is two tokens and `||=` is three.
    const isCompound =
      next.length === 1 && "+/|?&:".includes(next) && (afterNext === next ? list[index + 3] : afterNext) === "=";
    const isChanged = isCompound || (next === "." && LIST_GROWING_METHODS.has(afterNext));
    const isBound =
      before === "as" ||
      next === "=>" ||
      isInBindingBrackets(tokens, index) ||
      (isPython && isBoundByPythonKeyword(tokens, index));
    if (isBound || isUnpacked || isChanged) variable.isUncertain = true;
    else if (isAssigned && !isArgument) variable.assignments.push(index + (isTyped ? 4 : 2));
  }
}

/** Returns a function that finds a variable's binding on first use, and caches it. */
export function createBindingLookup(tokens: Tokens): (name: string) => Binding {
  const cache = new Map<string, Binding>();
  const findBinding = (name: string): Binding => {
    const variable: Binding = { assignments: [], loopSources: [], isUncertain: false };
    for (const index of (isName(name) && tokens.indexesByToken.get(name)) || [])
      recordOccurrence(tokens, index, variable);
    return variable;
  };
  return (name) => memo(cache, name, findBinding);
}
