// Reads the command out of a call such as `spawn("npm", ["test"])`, and guesses at commands that are written elsewhere
// in the file, such as `const command = "npm test"`.

import { UNKNOWN_PART } from "../base/partial-text.ts";
import { isPackageManager, isRunner, programName } from "../programs.ts";
import { wordSet as setOf } from "../tables/word-lists.ts";
import { type ExpressionValues, MAX_LIST_ITEMS } from "./expression-values.ts";
import type { ArgumentKind } from "./known-functions.ts";
import { findItemStarts, isName, isString, type Tokens } from "./tokens.ts";

/** A command that a JavaScript or Python file starts. */
export interface ProcessStart {
  /** The command is a line for a shell, which `words` holds as a single word. */
  isLine: boolean;
  /** The possible values of each word. */
  words: string[][];
  /** The possible working folders. */
  folders: string[];
}

export interface GuessedStart extends ProcessStart {
  /** The command is passed to a function, which may be defined in another file and run it there. */
  isPassed: boolean;
}

/** These functions store, compare or rewrite a string, and never run it. */
const ONLY_HOLDS = setOf(
  "push unshift add set has append extend insert concat Set frozenset freeze test match search RegExp compile indexOf replace",
);

/** Returns the token index of a named option's value in a call's arguments: `cwd=value` or `{ cwd: value }`. */
function optionIn(tokens: Tokens, opener: number, name: string): number | undefined {
  const { all } = tokens;
  const items = findItemStarts(tokens, opener).flatMap((at) => (all[at] === "{" ? findItemStarts(tokens, at) : at));
  const found = items.find((at) => all[at] === name);
  return found !== undefined && /^[=:]$/.test(all[found + 1] ?? "") ? found + 2 : found;
}

/** Returns the possible values of a call's `cwd` option. */
function foldersAt(tokens: Tokens, values: ExpressionValues, opener: number): string[] {
  const cwd = optionIn(tokens, opener, "cwd");
  return cwd === undefined ? ["."] : values.at(cwd);
}

/** Reads the command of a call to the function `name`. `opener` is the token index of the call's opening bracket. */
export function readProcessStart(
  tokens: Tokens,
  values: ExpressionValues,
  opener: number,
  name: string,
  kind: ArgumentKind,
): ProcessStart {
  const { all, language } = tokens;
  const items = findItemStarts(tokens, opener).filter((at) => all[at + 1] !== "=");
  const [first = optionIn(tokens, opener, "args") ?? optionIn(tokens, opener, "cmd"), second] = items;
  const folders = foldersAt(tokens, values, opener);
  const whole = values.listAt(first) ?? values.listAt(optionIn(tokens, opener, "cmd"));
  if (whole) return { isLine: false, words: whole, folders };
  const program = values.at(first);
  const hasNoMore = second === undefined || all[second] === "{" || /^(?:options|opts)$/.test(all[second] ?? "");
  const listed = values.listAt(optionIn(tokens, opener, "args") ?? second) ?? values.listAt(second);
  if (kind === "line" || (hasNoMore && !listed)) return { isLine: true, words: [program], folders };
  const rest = listed ?? (language === "python" ? items.slice(1).map((at) => values.at(at)) : [[UNKNOWN_PART]]);
  // Python's `execl`, `execv` and `posix_spawn` repeat the program's name as the first argument, so skip that.
  return { isLine: false, words: [program, ...rest.slice(Number(/^(?:exec[lv]|posix_)/.test(name)))], folders };
}

/**
 * Whether text looks like a known program with arguments (`npm test`), and not like a sentence or a list ("npm yarn").
 */
function readsLikeCommand(text: string): boolean {
  // Split the text into its first word and the rest.
  const words = /^\s*([\w./-]{1,99})[ \t]+(\S.*)/s.exec(text);
  if (!words) return false;
  const [, program = "", rest = ""] = words;
  const name = programName(program);
  if (isPackageManager(name) && isPackageManager(rest)) return false;
  // Messages often mention npm, so require an option, an unknown part, or a subcommand that runs scripts.
  if (name === "npm") return /^(?:-|\0|(?:run(?:-script)?|test|t|start|restart|install|i|ci|exec|x)\b)/.test(rest);
  return (name === "cd" || isRunner(name)) && !/[a-z][.!?:]$/i.test(rest.slice(-2));
}

/** Whether the first word of the text is `cd`, or a program that runs other code. */
export function startsWithRunner(text: string): boolean {
  const word = /^\s*([\w./-]{1,99})(?:[ \t]|$)/.exec(text)?.[1];
  return word !== undefined && (word === "cd" || isRunner(programName(word)));
}

/**
 * Returns the command that the expression at `index` looks like, if any. It may be a line (`"npm test"`), a list
 * (`["npm", "test"]`), or a program followed by more arguments of the same call (`run("npm", "test")`).
 */
export function guessProcessStart(tokens: Tokens, values: ExpressionValues, at: number): GuessedStart | undefined {
  const { all, inside } = tokens;
  const opener = inside[at] ?? -1;
  const callee = all[opener - 1] ?? "";
  const isPassed =
    all[opener] === "(" &&
    isName(callee) &&
    !ONLY_HOLDS.has(callee) &&
    findItemStarts(tokens, opener).length <= MAX_LIST_ITEMS;
  const texts = [
    ...new Set([...values.at(at), ...(isString(all[at]) && all[at + 1] === "." ? [all[at]?.slice(1) ?? ""] : [])]),
  ];
  const lines = texts.filter(readsLikeCommand);
  let words = lines.length > 0 ? [lines] : isPassed || all[at] === "[" ? values.listAt(at) : undefined;
  if (!words && isPassed && texts.some((text) => isRunner(programName(text)))) {
    const rest = findItemStarts(tokens, opener).filter(
      (item) => item > at && all[item + 1] !== "=" && all[item] !== "{",
    );
    words = [texts, ...(values.listAt(rest[0]) ?? rest.map((item) => values.at(item)))];
  }
  const [programs = [], [second = ""] = []] = words ?? [];
  if (!words || !programs.some((program) => readsLikeCommand(`${program} ${second}`))) return undefined;
  const folders = isPassed ? foldersAt(tokens, values, opener) : ["."];
  return { isLine: lines.length > 0, words, folders, isPassed };
}
