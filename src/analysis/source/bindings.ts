// Finds the values that a JavaScript or Python file assigns to each variable. Lexical scopes are ignored, so a name has
// every value that is assigned to it anywhere in the file.

import { memo } from "../../memo.ts";
import { isName, type Tokens } from "./tokens.ts";

export interface Binding {
  /** The token index at which each assigned expression starts: `"a.sh"` in `name = "a.sh"`. */
  assigned: number[];
  /** The token index of each list that the variable loops over: `files` in `for name in files`. */
  looped: number[];
  /** The variable also gets values that are not tracked: as a parameter, by destructuring, or by `+=` or `push`. */
  isUncertain: boolean;
}

/** Limits on the search for what binds a name: the enclosing brackets to check, and the Python tokens to go back. */
const [MOST_BRACKETS, LONGEST_HEADER] = [6, 100];
const GROWS = new Set(["push", "unshift", "splice", "append", "extend", "insert"]);
const CONDITIONS = new Set(["if", "elif", "while", "switch"]);

/** Whether the bracket at `opener` starts a parameter list or a destructuring pattern: `(a, b) =>`, `[a, b] =`. */
function bindsAll({ language, all, partner }: Tokens, opener: number): boolean {
  const end = partner[opener] ?? 0;
  const before = all[opener - 1] ?? "";
  const after = all[end + 1] ?? "";
  const isTarget = (after === "=" && all[end + 2] !== "=") || (after === "of" && language === "javascript");
  if (all[opener] !== "(") return isTarget && (!isName(before) || /^(?:const|let|var)$/.test(before));
  if (language === "python") return all[opener - 2] === "def" || isTarget || before === "for";
  return after === "=>" || ((after === "{" || after === ":") && !CONDITIONS.has(before));
}

function isInBindingBrackets(tokens: Tokens, at: number): boolean {
  let opener = tokens.inside[at] ?? -1;
  for (let left = MOST_BRACKETS; opener !== -1 && left > 0; left--, opener = tokens.inside[opener] ?? -1)
    if (bindsAll(tokens, opener)) return true;
  return false;
}

/** Whether the name at `index` is bound by a Python `for`, `lambda` or `import`, like `b` in `for a, b in pairs`. */
function isInHeader({ all }: Tokens, place: number): boolean {
  for (let at = place; at >= 0 && at > place - LONGEST_HEADER; at--) {
    const token = all[at];
    if (token === "for" || token === "lambda" || token === "import") return true;
    if (token === "in" || token === ":" || token === ";") return false;
  }
  return false;
}

/** Updates `binding` if the occurrence of the variable at `index` gives it a value. */
function noteUse(tokens: Tokens, at: number, uses: Binding): void {
  const { language, all, inside } = tokens;
  const isPython = language === "python";
  const before = all[at - 1] ?? ";";
  const next = all[at + 1] ?? "";
  const second = all[at + 2] ?? "";
  if (before === ".") return;
  // A declaration with a one-word type: `name: string = ...`.
  const isTyped = next === ":" && all[at + 3] === "=";
  const isAssigned = isTyped || (next === "=" && second !== "=");
  if (isPython ? before === "for" && next === "in" : next === "of" && all[at - 3] === "for") uses.looped.push(at + 2);
  else if (isAssigned || !uses.isUncertain) {
    // Inside Python's round brackets, `name=value` is a keyword argument and assigns nothing.
    const isArgument = isPython && all[inside[at] ?? -1] === "(";
    const isUnpacked = isPython && !isArgument && (isAssigned ? before === "," : before === ";" && next === ",");
    // Each symbol is its own token, so `+=` is two tokens and `||=` is three.
    const isCompound = next.length === 1 && "+/|?&:".includes(next) && (second === next ? all[at + 3] : second) === "=";
    const isChanged = isCompound || (next === "." && GROWS.has(second));
    const isBound =
      before === "as" || next === "=>" || isInBindingBrackets(tokens, at) || (isPython && isInHeader(tokens, at));
    if (isBound || isUnpacked || isChanged) uses.isUncertain = true;
    else if (isAssigned && !isArgument) uses.assigned.push(at + (isTyped ? 4 : 2));
  }
}

/** Returns a function that finds a variable's binding on first use, and caches it. */
export function createBindingLookup(tokens: Tokens): (name: string) => Binding {
  const known = new Map<string, Binding>();
  const find = (name: string): Binding => {
    const uses: Binding = { assigned: [], looped: [], isUncertain: false };
    for (const at of (isName(name) && tokens.places.get(name)) || []) noteUse(tokens, at, uses);
    return uses;
  };
  return (name) => memo(known, name, find);
}
