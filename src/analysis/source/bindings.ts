// What each name in a file is set to. Scopes are not told apart, so a name has every value that it is given anywhere.

import { memo } from "../../memo.ts";
import { isName, type Tokens } from "./tokens.ts";

export interface Binding {
  /** Where each value's expression starts. */
  assigned: number[];
  /** Where each list starts that a loop takes its values from. */
  looped: number[];
  /** It also gets values in some other way: as a parameter, by unpacking or by being added to. */
  isUncertain: boolean;
}

/** How far out from a name the brackets that may bind it are looked at, and how far back the start of a Python header. */
const [MOST_BRACKETS, LONGEST_HEADER] = [6, 100];
const GROWS = new Set(["push", "unshift", "splice", "append", "extend", "insert"]);
const CONDITIONS = new Set(["if", "elif", "while", "switch"]);

/** Whether the names between this bracket and its partner are parameters, or are unpacked into. */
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

/** Whether a name is among those that Python's `for`, `lambda` or `import` binds. */
function isInHeader({ all }: Tokens, place: number): boolean {
  for (let at = place; at >= 0 && at > place - LONGEST_HEADER; at--) {
    const token = all[at];
    if (token === "for" || token === "lambda" || token === "import") return true;
    if (token === "in" || token === ":" || token === ";") return false;
  }
  return false;
}

function noteUse(tokens: Tokens, at: number, uses: Binding): void {
  const { language, all, inside } = tokens;
  const isPython = language === "python";
  const before = all[at - 1] ?? ";";
  const next = all[at + 1] ?? "";
  const second = all[at + 2] ?? "";
  if (before === ".") return;
  const isTyped = next === ":" && all[at + 3] === "=";
  const isAssigned = isTyped || (next === "=" && second !== "=");
  if (isPython ? before === "for" && next === "in" : next === "of" && all[at - 3] === "for") uses.looped.push(at + 2);
  else if (isAssigned || !uses.isUncertain) {
    const isArgument = isPython && all[inside[at] ?? -1] === "(";
    const isUnpacked = isPython && !isArgument && (isAssigned ? before === "," : before === ";" && next === ",");
    const isCompound = next.length === 1 && "+/|?&:".includes(next) && (second === next ? all[at + 3] : second) === "=";
    const isChanged = isCompound || (next === "." && GROWS.has(second));
    const isBound =
      before === "as" || next === "=>" || isInBindingBrackets(tokens, at) || (isPython && isInHeader(tokens, at));
    if (isBound || isUnpacked || isChanged) uses.isUncertain = true;
    else if (isAssigned && !isArgument) uses.assigned.push(at + (isTyped ? 4 : 2));
  }
}

/** Gives a function that works out a name's binding when it is first asked for. */
export function createBindingLookup(tokens: Tokens): (name: string) => Binding {
  const known = new Map<string, Binding>();
  const find = (name: string): Binding => {
    const uses: Binding = { assigned: [], looped: [], isUncertain: false };
    for (const at of (isName(name) && tokens.places.get(name)) || []) noteUse(tokens, at, uses);
    return uses;
  };
  return (name) => memo(known, name, find);
}
