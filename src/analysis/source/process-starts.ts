// Reads the command out of a call such as `spawn("npm", ["test"])`, and guesses at commands that are written elsewhere
// in the file, such as `const command = "npm test"`.

import { UNKNOWN_PART } from "../base/partial-text.ts";
import { isPackageManager, isRunner, normalizeProgramName } from "../tables/known-programs.ts";
import { wordSet } from "../tables/word-lists.ts";
import { type ExpressionValues, MAX_LIST_ITEMS } from "./expression-values.ts";
import type { ArgumentKind } from "./known-functions.ts";
import { findItemStarts, isName, isString, type Tokens } from "./tokens.ts";

/** A command that a JavaScript or Python file starts. */
export interface ProcessStart {
  /** The command is a line for a shell, which `words` holds as a single word. */
  isShellLine: boolean;
  /** The possible values of each word. */
  words: string[][];
  /** The possible working folders. */
  folders: string[];
  /** The possible texts of the standard input, if the call gives one. */
  input?: string[];
  /** The command is a parameter of a function, and every call in the file passes a fixed program for it. */
  isFixedByCallers?: boolean;
  /** The variables that decide which code the process loads, with their possible values. */
  variables?: [name: string, values: string[]][];
}

export interface GuessedStart extends ProcessStart {
  /** The command is passed to a function, which may be defined in another file and run it there. */
  isPassedToFunction: boolean;
}

/** These functions store, compare or rewrite a string, and never run it. */
const NON_RUNNING_FUNCTIONS = wordSet(
  "push unshift add set has append extend insert concat Set frozenset freeze test match search RegExp compile indexOf replace",
);

/** Returns the token index of a named option's value in a call's arguments: `cwd=value` or `{ cwd: value }`. */
export function findOptionValue(tokens: Tokens, opener: number, name: string): number | undefined {
  const { list } = tokens;
  const items = findItemStarts(tokens, opener).flatMap((index) =>
    list[index] === "{" ? findItemStarts(tokens, index) : index,
  );
  const found = items.find((index) => list[index] === name);
  return found !== undefined && /^[=:]$/.test(list[found + 1] ?? "") ? found + 2 : found;
}

/** Returns the possible values of a call's `cwd` option. */
function readWorkingFolders(tokens: Tokens, evaluator: ExpressionValues, opener: number): string[] {
  const cwd = findOptionValue(tokens, opener, "cwd");
  return cwd === undefined ? ["."] : evaluator.evaluate(cwd);
}

/** Reads the command of a call to the function `name`. `opener` is the token index of the call's opening bracket. */
export function readProcessStart(
  tokens: Tokens,
  evaluator: ExpressionValues,
  opener: number,
  name: string,
  kind: ArgumentKind,
): ProcessStart {
  const { list, language } = tokens;
  const items = findItemStarts(tokens, opener).filter((index) => list[index + 1] !== "=");
  const [first = findOptionValue(tokens, opener, "args") ?? findOptionValue(tokens, opener, "cmd"), second] = items;
  const folders = readWorkingFolders(tokens, evaluator, opener);
  const commandList = evaluator.evaluateList(first) ?? evaluator.evaluateList(findOptionValue(tokens, opener, "cmd"));
  if (commandList) return { isShellLine: false, words: commandList, folders };
  const program = evaluator.evaluate(first);
  const hasNoArguments = second === undefined || list[second] === "{" || /^(?:options|opts)$/.test(list[second] ?? "");
  const argumentList =
    evaluator.evaluateList(findOptionValue(tokens, opener, "args") ?? second) ?? evaluator.evaluateList(second);
  if (kind === "line" || (hasNoArguments && !argumentList)) return { isShellLine: true, words: [program], folders };
  const rest =
    argumentList ??
    (language === "python" ? items.slice(1).map((index) => evaluator.evaluate(index)) : [[UNKNOWN_PART]]);
  // With `shell: true`, the first argument may be a whole line.
  if (findOptionValue(tokens, opener, "shell") !== undefined && program.some((text) => text.includes(" ")))
    return {
      isShellLine: true,
      words: [program.map((text) => [text, ...rest.map(([value]) => value)].join(" "))],
      folders,
    };
  // Python's `execl`, `execv` and `posix_spawn` repeat the program's name as the first argument, so skip that.
  return { isShellLine: false, words: [program, ...rest.slice(Number(/^(?:exec[lv]|posix_)/.test(name)))], folders };
}

/**
 * Whether text looks like a known program with arguments (`npm test`), and not like a sentence or a list ("npm yarn").
 */
function looksLikeCommand(text: string): boolean {
  // Split the text into its first word and the rest.
  const words = /^\s*([\w./-]{1,99})[ \t]+(\S.*)/s.exec(text);
  if (!words) return false;
  const [, program = "", rest = ""] = words;
  const name = normalizeProgramName(program);
  if (isPackageManager(name) && isPackageManager(rest)) return false;
  // Messages often mention npm, so require an option, an unknown part, or a subcommand that runs scripts.
  if (name === "npm") return /^(?:-|\0|(?:run(?:-script)?|test|t|start|restart|install|i|ci|exec|x)\b)/.test(rest);
  return (name === "cd" || isRunner(name)) && !/[a-z][.!?:]$/i.test(rest.slice(-2));
}

/** Whether the first word of the text is `cd`, or a program that runs other code. */
export function startsWithRunner(text: string): boolean {
  const word = /^\s*([\w./-]{1,99})(?:[ \t]|$)/.exec(text)?.[1];
  return word !== undefined && (word === "cd" || isRunner(normalizeProgramName(word)));
}

/**
 * Returns the command that the expression at `index` looks like, if any. It may be a line (`"npm test"`), a list
 * (`["npm", "test"]`), or a program followed by more arguments of the same call (`run("npm", "test")`).
 */
export function guessProcessStart(
  tokens: Tokens,
  evaluator: ExpressionValues,
  index: number,
): GuessedStart | undefined {
  const { list, enclosingBracket } = tokens;
  const opener = enclosingBracket[index] ?? -1;
  const callee = list[opener - 1] ?? "";
  const isPassedToFunction =
    list[opener] === "(" &&
    isName(callee) &&
    !NON_RUNNING_FUNCTIONS.has(callee) &&
    findItemStarts(tokens, opener).length <= MAX_LIST_ITEMS;
  const texts = [
    ...new Set([
      ...evaluator.evaluate(index),
      ...(isString(list[index]) && list[index + 1] === "." ? [list[index]?.slice(1) ?? ""] : []),
    ]),
  ];
  const lines = texts.filter(looksLikeCommand);
  let words =
    lines.length > 0 ? [lines] : isPassedToFunction || list[index] === "[" ? evaluator.evaluateList(index) : undefined;
  if (!words && isPassedToFunction && texts.some((text) => isRunner(normalizeProgramName(text)))) {
    const rest = findItemStarts(tokens, opener).filter(
      (item) => item > index && list[item + 1] !== "=" && list[item] !== "{",
    );
    words = [texts, ...(evaluator.evaluateList(rest[0]) ?? rest.map((item) => evaluator.evaluate(item)))];
  }
  const [programs = [], [second = ""] = []] = words ?? [];
  if (!words || !programs.some((program) => looksLikeCommand(`${program} ${second}`))) return undefined;
  const folders = isPassedToFunction ? readWorkingFolders(tokens, evaluator, opener) : ["."];
  return { isShellLine: lines.length > 0, words, folders, isPassedToFunction };
}
