// Collects the strings of a JavaScript or Python file that may name a file or be a command, including the paths that
// the file builds from several parts.

import { isNamedLikeCode } from "../tables/languages.ts";
import { wordSet } from "../tables/word-lists.ts";
import { type ExpressionValues, isPathFunction, mayBuildString } from "./expression-values.ts";
import { type GuessedStart, guessProcessStart, startsWithRunner } from "./process-starts.ts";
import { findExpressionStart, findTokenIndexes, isName, isString, type Tokens } from "./tokens.ts";

/** These functions only test or print their arguments. `write` counts only on stdout and stderr. */
const TEST_AND_PRINT_FUNCTIONS = wordSet(
  "existsSync accessSync statSync exists isfile isdir endsWith startsWith endswith startswith includes print log error " +
    "warn warning info debug Error write",
);
const MAX_ARGUMENT_TOKENS = 200;

/**
 * Returns a flag for each token: 1 if it is an argument that is only tested or printed, as in `existsSync("a.sh")`.
 * Arguments that contain a call which might run them, as in `log(run("a.sh"))`, are not flagged.
 */
function flagTestedOrPrinted(tokens: Tokens): Uint8Array {
  const { list, matchingBracket } = tokens;
  const flags = new Uint8Array(list.length);
  for (const nameIndex of findTokenIndexes(tokens, (token) => TEST_AND_PRINT_FUNCTIONS.has(token))) {
    const end = matchingBracket[nameIndex + 1] ?? 0;
    if (list[nameIndex + 1] !== "(" || end - nameIndex > MAX_ARGUMENT_TOKENS) continue;
    if (list[nameIndex] === "write" && !/^std(?:out|err)$/.test(list[nameIndex - 2] ?? "")) continue;
    let index = nameIndex + 2;
    while (index < end && !(list[index + 1] === "(" && isName(list[index]) && !isPathFunction(list[index] ?? "")))
      index++;
    if (index >= end) flags.fill(1, nameIndex + 1, end);
  }
  return flags;
}

/** Returns the start of the innermost expression around each of the tokens at `indexes`. */
function findExpressionStarts(tokens: Tokens, indexes: readonly number[]): Set<number> {
  return new Set(indexes.map((index) => findExpressionStart(tokens, index)));
}

/** Whether text ends in the name of a code file, or is a path that starts with `./`, `../` or `${NAME}/`. */
function isClearlyFileName(text: string): boolean {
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
function findCommandExpressions(tokens: Tokens): Set<number> {
  const { list, enclosingBracket, indexesByToken } = tokens;
  const programIndexes = findTokenIndexes(tokens, (token) =>
    isString(token) ? startsWithRunner(token.slice(1)) : token === "execPath" || token === "executable",
  );
  const starts = findExpressionStarts(tokens, programIndexes);
  const names = new Set<string>();
  const addExpressions = (indexes: readonly number[]): void => {
    for (const start of findExpressionStarts(tokens, indexes)) starts.add(start);
  };
  for (const start of starts) {
    const opener = enclosingBracket[start] ?? -1;
    const before = list[start - 1];
    if (list[opener] === "(" || list[opener] === "[") addExpressions([opener]);
    // A branch of `a ? b : c` is used wherever the whole conditional is.
    if (before === "?" || before === ":" || before === "else") addExpressions([start - 1]);
    if (before !== "=" && before !== "of" && before !== "in") continue;
    // The variable is two tokens back in `name = value`, and four back in `name: string = value`.
    const name = list[list[start - 3] === ":" ? start - 4 : start - 2] ?? "";
    for (const candidate of [name, list[start - 2] ?? ""])
      if (isName(candidate) && names.size < names.add(candidate).size)
        addExpressions(indexesByToken.get(candidate) ?? []);
  }
  return starts;
}

/**
 * `commandsByCall` maps the opening bracket of each call that starts a process to the text of its command. Strings that
 * are part of such a command are left out, because they are followed with the call.
 */
export function collectStringLiterals(
  tokens: Tokens,
  evaluator: ExpressionValues,
  commandsByCall: Map<number, string>,
  isBundle: boolean,
): { literals: string[]; guessedStarts: GuessedStart[] } {
  const { list, matchingBracket, enclosingBracket, language } = tokens;
  const isSkipped = flagTestedOrPrinted(tokens);
  const enclosingCall = new Int32Array(list.length).fill(-1);
  for (const opener of commandsByCall.keys())
    if (enclosingCall[opener] === -1) enclosingCall.fill(opener, opener, matchingBracket[opener]);
  const isOutsideCommand = (text: string, index: number): boolean =>
    !commandsByCall.get(enclosingCall[index] ?? -1)?.includes(text);
  const isDocstring = (index: number): boolean =>
    language === "python" &&
    enclosingBracket[index] === -1 &&
    list[index + 1] === ";" &&
    /^[;:]$/.test(list[index - 1] ?? ";");
  const isRelevant = (index: number): boolean => isSkipped[index] === 0 && !isDocstring(index);

  const literals = new Set<string>();
  const mayNameFile = (text: string): boolean => /[./\\]/.test(text) && (!isBundle || isClearlyFileName(text));
  const addLiteral = (text: string, index: number): void => {
    // Drop each word that contains `*` or `?`: it is a pattern, not a file name.
    if (isOutsideCommand(text, index)) literals.add(/[*?]/.test(text) ? text.replace(/(?<!\S)\S*[*?]\S*/g, "") : text);
  };
  for (const index of findTokenIndexes(tokens, (token) => isString(token) && mayNameFile(token.slice(1))))
    if (isRelevant(index) && list[index - 1] !== "from" && list[index - 1] !== "import")
      addLiteral(list[index]?.slice(1) ?? "", index);
  // Python concatenates adjacent string literals: `"tools/" "a.py"`.
  const adjacentStrings =
    language === "python" ? findTokenIndexes(tokens, isString).filter((index) => isString(list[index + 1])) : [];
  for (const index of findExpressionStarts(
    tokens,
    [...findTokenIndexes(tokens, mayBuildString), ...adjacentStrings].filter(isRelevant),
  ))
    for (const text of evaluator.evaluate(index)) if (mayNameFile(text)) addLiteral(text, index);

  const guessedStarts = [...(isBundle ? [] : findCommandExpressions(tokens))]
    .sort((a, b) => a - b)
    .flatMap((index) => {
      const guess = isRelevant(index) ? guessProcessStart(tokens, evaluator, index) : undefined;
      return guess?.words.flat().some((text) => isOutsideCommand(text, index)) ? [guess] : [];
    });
  return { literals: [...literals], guessedStarts };
}
