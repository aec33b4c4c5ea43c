// Collects the strings of a JavaScript or Python file that may name a file or be a command, including the paths that
// the file builds from several parts.

import { isNamedLikeCode } from "../languages.ts";
import { wordSet } from "../tables/word-lists.ts";
import { buildsPaths, type ExpressionValues, makesText } from "./expression-values.ts";
import { type GuessedStart, guessProcessStart, startsWithRunner } from "./process-starts.ts";
import { findTokenIndexes, isName, isString, type Tokens } from "./tokens.ts";

/** These functions only test or print their arguments. `write` counts only on stdout and stderr. */
const ONLY_LOOKS = wordSet(
  "existsSync accessSync statSync exists isfile isdir endsWith startsWith endswith startswith includes print log error " +
    "warn warning info debug Error write",
);
const BEFORE_EXPRESSION = wordSet("( [ { , = : ; ? => return else in of");
/** Both lengths are counted in tokens. */
const [LONGEST_LOOK, LONGEST_EXPRESSION] = [200, 400];

/**
 * Returns a flag for each token: 1 if it is an argument that is only tested or printed, as in `existsSync("a.sh")`.
 * Arguments that contain a call which might run them, as in `log(run("a.sh"))`, are not flagged.
 */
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

/** Returns the start of the innermost expression around each of the tokens at `indexes`. */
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

/** Whether text ends in the name of a code file, or is a path that starts with `./`, `../` or `${NAME}/`. */
function isPlainName(text: string): boolean {
  return (
    text.length < 300 &&
    !text.includes("\n") &&
    (isNamedLikeCode(text) || /^(?:\.\.?|\$\{\w+\})\/[\w./@+-]+$/.test(text))
  );
}

/**
 * Returns the starts of the expressions that may evaluate to a command: those that contain a program's name (`"npm"`,
 * `process.execPath`), the calls and lists around those, and the uses of the variables that they are assigned to.
 */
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
    // A branch of `a ? b : c` is used wherever the whole conditional is.
    if (before === "?" || before === ":" || before === "else") add([start - 1]);
    if (before !== "=" && before !== "of" && before !== "in") continue;
    // The variable is two tokens back in `name = value`, and four back in `name: string = value`.
    const name = all[all[start - 3] === ":" ? start - 4 : start - 2] ?? "";
    for (const one of [name, all[start - 2] ?? ""])
      if (isName(one) && names.size < names.add(one).size) add(places.get(one) ?? []);
  }
  return starts;
}

/**
 * `commandsByCall` maps the opening bracket of each call that starts a process to the text of its command. Strings that
 * are part of such a command are left out, because they are followed with the call.
 */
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
    // Drop each word that contains `*` or `?`: it is a pattern, not a file name.
    if (isNew(text, at)) literals.add(/[*?]/.test(text) ? text.replace(/(?<!\S)\S*[*?]\S*/g, "") : text);
  };
  for (const at of findTokenIndexes(tokens, (token) => isString(token) && mayName(token.slice(1))))
    if (counts(at) && all[at - 1] !== "from" && all[at - 1] !== "import") take(all[at]?.slice(1) ?? "", at);
  // Python concatenates adjacent string literals: `"tools/" "a.py"`.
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
