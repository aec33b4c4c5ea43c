// Finds the files that a JavaScript or Python file reads and writes, and those whose contents it may run.

import { basename } from "../../machine/paths.ts";
import { UNKNOWN_PART } from "../base/partial-text.ts";
import { DataFlow } from "./data-flow.ts";
import type { ExpressionValues } from "./expression-values.ts";
import { findExpressionStart, findItemStarts, findTokenIndexes, isName, type Tokens } from "./tokens.ts";

/** The possible paths of the files that a script uses, by what it does with them. */
export interface FileUses {
  named: string[];
  written: string[];
  /** The files whose contents are seen to become a command or code. */
  run: string[];
  /** Only the values that a query picks from the files in `run` are run. */
  isQueried?: boolean;
}

// Functions are matched by a word in their name, so that a script's own helpers, such as `saveState`, count too.
const READING_FUNCTION = /(?:^|_)(?:read|load|open)|Read|Load|^(?:file|i?glob|require)$/;
const WRITING_FUNCTION = /(?:^|_)(?:write|append[A-Z_]|save|touch|unlink|rm(?:Sync)?$)|Write|Append|Save|FileHandler$/;
/** Matches the functions that write to their second argument. */
const COPYING_FUNCTION = /^(?:rename|replace$|copy|cp(?:Sync)?$|move$)/;
/** Matches the methods of a path, as in `path.read_text()`. `open` is one only if it has no other path. */
const PATH_METHOD = /^(?:(?:read|write)_(?:text|bytes)|touch|unlink|open)$/;
const WRITING_MODE = /^"(?:[wax][bt+x]{0,2}|r[bt]?\+)$/;

/** Whether text begins with the name of a program, so that its unknown parts are only arguments. */
export function startsWithKnownProgram(text: string): boolean {
  return !text.includes(UNKNOWN_PART) || /^[^\0]+\s/.test(text);
}

/** Returns the paths that the call of the function at `index` reads or writes. */
function readPaths(tokens: Tokens, evaluator: ExpressionValues, index: number): string[] {
  const name = tokens.list[index] ?? "";
  const argument = findItemStarts(tokens, index + 1)[Number(COPYING_FUNCTION.test(name))];
  if (name === "require") return evaluator.evaluate(argument).filter((path) => path.endsWith(".json"));
  const isMethod = PATH_METHOD.test(name) && tokens.list[index - 1] === ".";
  const receiver = isMethod ? evaluator.evaluateReceiver(findExpressionStart(tokens, index), index) : [];
  return receiver.some((path) => path !== UNKNOWN_PART) ? receiver : evaluator.evaluate(argument);
}

function isWritingCall(tokens: Tokens, index: number): boolean {
  const { list } = tokens;
  const name = list[index] ?? "";
  if (!name.startsWith("open")) return WRITING_FUNCTION.test(name) || COPYING_FUNCTION.test(name);
  return findItemStarts(tokens, index + 1).some((item) =>
    WRITING_MODE.test(list[list[item] === "mode" ? item + 2 : item] ?? ""),
  );
}

/**
 * `literals` are the file's strings that may be paths. `computed` has the token indexes of the expressions that it
 * runs as code, and of those that it runs as commands.
 */
export function findFileUses(
  tokens: Tokens,
  evaluator: ExpressionValues,
  literals: readonly string[],
  computed: { code: number[]; commands: number[] },
): FileUses {
  const calls = findTokenIndexes(
    tokens,
    (token) => isName(token) && [READING_FUNCTION, WRITING_FUNCTION, COPYING_FUNCTION].some((name) => name.test(token)),
  ).filter((index) => tokens.list[index + 1] === "(");
  const listPaths = (indexes: number[]): string[] =>
    [...new Set(indexes.flatMap((index) => readPaths(tokens, evaluator, index)))].filter((path) => /\w/.test(path));
  const reads = calls.filter(
    (index) => READING_FUNCTION.test(tokens.list[index] ?? "") && !isWritingCall(tokens, index),
  );
  const hasKnownProgram = (start: number): boolean =>
    (evaluator.evaluateList(start)?.[0] ?? evaluator.evaluate(start)).every(startsWithKnownProgram);
  const flow = new DataFlow(tokens);
  const sources =
    reads.length > 0 ? [flow.trace(computed.code, () => false), flow.trace(computed.commands, hasKnownProgram)] : [];
  // The last string in `join(folder, "a.json")` is only a part of a path, and does not name a file by itself.
  const endings = new Set(
    literals.flatMap((path) => [1, 2, 3].map((count) => path.split("/").slice(1).slice(-count).join("/"))),
  );
  const [read, written] = [listPaths(reads), listPaths(calls.filter((index) => isWritingCall(tokens, index)))];
  // A written file counts only if it is seen to be read too. Names are compared, since a path has many spellings.
  const writtenNames = new Set(written.map((path) => basename(path)));
  const mayBeRead = literals.filter((path) => !endings.has(path) && !writtenNames.has(basename(path)));
  return {
    named: [...new Set([...mayBeRead, ...read])],
    written,
    run: listPaths(reads.filter((index) => sources.some((reached) => reached.has(index)))),
  };
}
