// What each name in a file is set to. Scopes are not told apart, so a name has every value that it is given anywhere.
import { memo } from "../../memo.ts";
import { isName, isOpener, type Tokens } from "./tokens.ts";

export interface Bindings {
  /** Where each value's expression starts. */
  assigned: Map<string, number[]>;
  /** Where each list starts that a loop takes its values from. */
  looped: Map<string, number[]>;
  /** Those that also get values in some other way: as a parameter, by unpacking or by being added to. */
  uncertain: Set<string>;
}

const GROWS = new Set(["push", "unshift", "splice", "append", "extend", "insert"]);
const CONDITIONS = new Set(["if", "elif", "while", "switch"]);

/** Whether the names between this bracket and its partner are parameters, or are unpacked into. */
function bindsAll({ language, all, partner }: Tokens, opener: number): boolean {
  const end = partner[opener] ?? 0;
  const [before = "", after = ""] = [all[opener - 1], all[end + 1]];
  const isTarget = (after === "=" && all[end + 2] !== "=") || (after === "of" && language === "javascript");
  if (all[opener] !== "(") return isTarget && (!isName(before) || /^(?:const|let|var)$/.test(before));
  if (language === "python") return all[opener - 2] === "def" || isTarget || before === "for";
  return after === "=>" || ((after === "{" || after === ":") && !CONDITIONS.has(before));
}

export function bindingsOf(tokens: Tokens): Bindings {
  const { language, all, partner, inside } = tokens;
  const bindings: Bindings = { assigned: new Map(), looped: new Map(), uncertain: new Set() };
  let boundUntil = -1;
  let isInHeader = false;
  for (const [at, token] of all.entries()) {
    if (isOpener(token) && at > boundUntil && bindsAll(tokens, at)) boundUntil = partner[at] ?? at;
    if (language === "python" && /^(?:for|lambda|import|in|:|;)$/.test(token)) isInHeader = /^[fl]|^im/.test(token);
    const [before, next, second] = [all[at - 1] ?? ";", all[at + 1] ?? "", all[at + 2] ?? ""];
    if (!isName(token) || before === ".") continue;
    const isTyped = next === ":" && all[at + 3] === "=";
    const isAssigned = isTyped || (next === "=" && second !== "=");
    const isArgument = language === "python" && all[inside[at] ?? -1] === "(";
    const isUnpacked =
      language === "python" && !isArgument && (isAssigned ? before === "," : before === ";" && next === ",");
    const isCompound = /^[+/|?&:]$/.test(next) && (second === next ? all[at + 3] : second) === "=";
    const isChanged = isCompound || (next === "." && GROWS.has(second));
    if (language === "python" ? before === "for" && next === "in" : next === "of" && all[at - 3] === "for")
      memo(bindings.looped, token, () => []).push(at + 2);
    else if (at < boundUntil || isInHeader || isUnpacked || isChanged || before === "as" || next === "=>")
      bindings.uncertain.add(token);
    else if (isAssigned && !isArgument) memo(bindings.assigned, token, () => []).push(at + (isTyped ? 4 : 2));
  }
  return bindings;
}
