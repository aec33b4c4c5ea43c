// The strings of a JavaScript or Python file that may name a file or be a command, and the paths that it builds.

import { isNamedLikeCode } from "../languages.ts";
import { wordSet } from "../tables/word-lists.ts";
import { buildsPaths, type ExpressionValues, makesText } from "./expression-values.ts";
import { type GuessedStart, guessProcessStart, startsWithRunner } from "./process-starts.ts";
import { findTokenIndexes, isName, isString, type Tokens } from "./tokens.ts";

const ONLY_LOOKS = wordSet(
  "existsSync accessSync statSync exists isfile isdir endsWith startsWith endswith startswith includes print log error " +
    "warn warning info debug Error write",
);
const BEFORE_EXPRESSION = wordSet("( [ { , = : ; ? => return else in of");
/** In tokens. */
const [LONGEST_LOOK, LONGEST_EXPRESSION] = [200, 400];

/** Marks the arguments of calls that only test or print them, unless those call something else in their turn. */
function onlyLookedAt(tokens: Tokens): Uint8Array {
  const { all, partner } = tokens;
  const marks = new Uint8Array(all.length);
  for (const name of findTokenIndexes(tokens, (token) => ONLY_LOOKS.has(token))) {
    const end = partner[name + 1] ?? 0;
    if (all[name + 1] !== "(" || end - name > LONGEST_LOOK) continue;
    if (all[name] === "write" && !/^std(?:out|err)$/.test(all[name - 2] ?? "")) continue;
    let at = name + 2;
    while (at < end && !(all[at + 1] === "(" && isName(all[at]) && !buildsPaths(all[at] ?? ""))) at++;
    if (at >= end) marks.fill(1, name + 1, end);
  }
  return marks;
}

/** Where the innermost expression starts that each of these tokens is in. */
function startsAround({ all, partner }: Tokens, places: readonly number[]): Set<number> {
  const starts = new Set<number>();
  for (const place of places) {
    let at = place;
    for (let left = LONGEST_EXPRESSION; at > 0 && left > 0 && !BEFORE_EXPRESSION.has(all[at - 1] ?? ""); left--)
      at = Math.min(at - 1, partner[at - 1] ?? at);
    starts.add(at);
  }
  return starts;
}

/** Whether a text ends in the name of a code file, or is a relative path that says so. */
function isPlainName(text: string): boolean {
  return (
    text.length < 300 &&
    !text.includes("\n") &&
    (isNamedLikeCode(text) || /^(?:\.\.?|\$\{\w+\})\/[\w./@+-]+$/.test(text))
  );
}

/** The expressions that may give a command: those with a runner's name, the calls that enclose them, and uses of the variables that hold them. */
function commandStarts(tokens: Tokens): Set<number> {
  const { all, inside, places } = tokens;
  const seeds = findTokenIndexes(tokens, (token) =>
    isString(token) ? startsWithRunner(token.slice(1)) : token === "execPath" || token === "executable",
  );
  const starts = startsAround(tokens, seeds);
  const names = new Set<string>();
  const add = (more: readonly number[]): void => {
    for (const start of startsAround(tokens, more)) starts.add(start);
  };
  for (const start of starts) {
    const opener = inside[start] ?? -1;
    const before = all[start - 1];
    if (all[opener] === "(" || all[opener] === "[") add([opener]);
    // One side of `a ? b : c` is given to whatever the whole is.
    if (before === "?" || before === ":" || before === "else") add([start - 1]);
    if (before !== "=" && before !== "of" && before !== "in") continue;
    const name = all[all[start - 3] === ":" ? start - 4 : start - 2] ?? "";
    for (const one of [name, all[start - 2] ?? ""])
      if (isName(one) && names.size < names.add(one).size) add(places.get(one) ?? []);
  }
  return starts;
}

/** `followed` has the words of each call that starts a process, by its bracket. Those are followed as that call. */
export function collectStringLiterals(
  tokens: Tokens,
  values: ExpressionValues,
  followed: Map<number, string>,
  isBundle: boolean,
): { literals: string[]; guesses: GuessedStart[] } {
  const { all, partner, inside, language } = tokens;
  const isSkipped = onlyLookedAt(tokens);
  const calls = new Int32Array(all.length).fill(-1);
  for (const opener of followed.keys()) if (calls[opener] === -1) calls.fill(opener, opener, partner[opener]);
  const isNew = (text: string, at: number): boolean => !followed.get(calls[at] ?? -1)?.includes(text);
  const isProse = (at: number): boolean =>
    language === "python" && inside[at] === -1 && all[at + 1] === ";" && /^[;:]$/.test(all[at - 1] ?? ";");
  const counts = (at: number): boolean => isSkipped[at] === 0 && !isProse(at);

  const literals = new Set<string>();
  const mayName = (text: string): boolean => /[./\\]/.test(text) && (!isBundle || isPlainName(text));
  const take = (text: string, at: number): void => {
    // A pattern is not a file's name.
    if (isNew(text, at)) literals.add(/[*?]/.test(text) ? text.replace(/(?<!\S)\S*[*?]\S*/g, "") : text);
  };
  for (const at of findTokenIndexes(tokens, (token) => isString(token) && mayName(token.slice(1))))
    if (counts(at) && all[at - 1] !== "from" && all[at - 1] !== "import") take(all[at]?.slice(1) ?? "", at);
  // Python also joins strings that stand side by side.
  const joined = language === "python" ? findTokenIndexes(tokens, isString).filter((at) => isString(all[at + 1])) : [];
  for (const at of startsAround(tokens, [...findTokenIndexes(tokens, makesText), ...joined].filter(counts)))
    for (const text of values.at(at)) if (mayName(text)) take(text, at);

  const guesses = [...(isBundle ? [] : commandStarts(tokens))]
    .sort((a, b) => a - b)
    .flatMap((at) => {
      const guess = counts(at) ? guessProcessStart(tokens, values, at) : undefined;
      return guess?.words.flat().some((text) => isNew(text, at)) ? [guess] : [];
    });
  return { literals: [...literals], guesses };
}
