// Summarises a JavaScript or Python file: the processes that it starts, the code that it loads other than through
// static imports, and the strings in it that may name files.

import { UNKNOWN_PART } from "../base/partial-text.ts";
import { wordSet } from "../tables/word-lists.ts";
import { ExpressionValues } from "./expression-values.ts";
import { type ArgumentKind, findCallees } from "./known-functions.ts";
import { type GuessedStart, type ProcessStart, readProcessStart } from "./process-starts.ts";
import { collectStringLiterals } from "./string-literals.ts";
import { findItemStarts, isName, isString, type ModuleLanguage, type Tokens, tokenize } from "./tokens.ts";

export interface SourceSummary {
  /** The file can start a process or load code. */
  canRunCode: boolean;
  /** The file starts or loads something in a way that was not understood, as in `names.map(require)`. */
  hasUnrecognizedUse: boolean;
  /** The file is too large to find everything that it may start, so the over-budget fallback is needed. */
  isSkimmed?: boolean;
  /** Each call that loads code, with the possible values of its argument. */
  loads: { kind: ArgumentKind; values: string[] }[];
  starts: ProcessStart[];
  /** Strings and lists elsewhere in the file that look like commands. A call with a computed command may run them. */
  guessedStarts: GuessedStart[];
  /** The folders that the file may make its working folder. */
  folders: string[];
  /** The strings that may be paths, except those that are only tested or printed, or are already in `starts`. */
  literals: string[];
}

/** These functions take the path as their second argument, after a module name or a list index. */
const PATH_IS_SECOND_ARGUMENT = wordSet("spec_from_file_location SourceFileLoader load_source insert");
const FILE_READING_FUNCTIONS = wordSet("readFileSync readFile readTextFileSync open");
/**
 * In minified code, a variable that is assigned more than this many times has an unknown value, because a minifier
 * reuses one name for many unrelated variables.
 */
const MAX_ASSIGNMENTS_IN_BUNDLE = 3;

/** Reads what a call such as `require(name)` loads. `eval(readFileSync(path))` counts as loading the file at `path`. */
function readLoad(
  tokens: Tokens,
  evaluator: ExpressionValues,
  opener: number,
  name: string,
  kind: ArgumentKind,
): SourceSummary["loads"][number] {
  const items = findItemStarts(tokens, opener);
  const start = name === "Function" ? items.at(-1) : items[Number(PATH_IS_SECOND_ARGUMENT.has(name))];
  const argumentTokens =
    kind === "code" ? tokens.list.slice(opener, Math.min(tokens.matchingBracket[opener] ?? 0, opener + 100)) : [];
  const readCallOffset = argumentTokens.findIndex(
    (token, index) => FILE_READING_FUNCTIONS.has(token) && argumentTokens[index + 1] === "(",
  );
  if (readCallOffset !== -1) return { kind: "file", values: evaluator.evaluate(opener + readCallOffset + 2) };
  return { kind, values: evaluator.evaluateList(start)?.flat() ?? evaluator.evaluate(start) };
}

/**
 * Whether Python's import path is changed here: `sys.path = x`, `sys.path += x`, `sys.path[:0] = x` or `__path__ = x`.
 */
function setsSearchPath(list: string[], index: number): boolean {
  if (list[index] === "__path__") return list[index + 1] === "=" || list[index + 1] === ".";
  return (
    list[index] === "path" &&
    list[index - 2] === "sys" &&
    /^(?:=[^=]|\+=|\[0?:)/.test(list.slice(index + 1, index + 4).join(""))
  );
}

/** For a bundle, only the strings that clearly name a file are collected, and no commands are guessed. */
export function summarizeSource(text: string, language: ModuleLanguage, isBundle: boolean): SourceSummary {
  const summary: SourceSummary = {
    canRunCode: false,
    hasUnrecognizedUse: false,
    loads: [],
    starts: [],
    guessedStarts: [],
    folders: [],
    literals: [],
  };
  const tokens = tokenize(text, language);
  const { list, matchingBracket, enclosingBracket } = tokens;
  const evaluator = new ExpressionValues(tokens, isBundle ? MAX_ASSIGNMENTS_IN_BUNDLE : Number.POSITIVE_INFINITY);
  const callees = findCallees(tokens);
  const commandsByCall = new Map<number, string>();
  for (const index of ["path", "__path__"].flatMap((name) => tokens.indexesByToken.get(name) ?? []))
    if (setsSearchPath(list, index)) summary.loads.push({ kind: "path", values: [UNKNOWN_PART] });
  for (const index of callees.candidateIndexes) {
    const token = list[index] ?? "";
    const callee = callees.identify(index);
    if (!callee) continue;
    const { name, argumentKind } = callee;
    // The function's name may be in brackets of its own, as in `new (threads.Worker)(file)`.
    const opener =
      list[index + 1] === ")" &&
      list[index + 2] === "(" &&
      !isName(list[(matchingBracket[index + 1] ?? 0) - 1]?.replace(/^new$/, ""))
        ? index + 2
        : index + 1;
    const isDefinition = language === "javascript" && list[(matchingBracket[opener] ?? 0) + 1] === "{";
    if (list[opener] !== "(") {
      // A function that is passed as a value, as in `names.map(require)`, may be called with anything.
      const isPassedAsValue =
        list[enclosingBracket[index] ?? -1] === "(" &&
        /^[),]$/.test(list[index + 1] ?? "") &&
        list[(enclosingBracket[index] ?? 0) - 1] !== "promisify";
      summary.hasUnrecognizedUse ||= isPassedAsValue && /^(?:require|import_module|__import__|\w+Sync)$/.test(name);
      summary.canRunCode ||= name === "Worker";
    } else if (argumentKind === "any") summary.hasUnrecognizedUse = true;
    else if (isDefinition) continue;
    else if (argumentKind === "folder") summary.folders.push(...evaluator.evaluate(opener + 1));
    else if (argumentKind === "line" || argumentKind === "words") {
      const start = readProcessStart(tokens, evaluator, opener, name, argumentKind);
      summary.starts.push(start);
      commandsByCall.set(opener, start.words.flat().join(" "));
    } else if (!/^(?:require|import)$/.test(token) || !isString(list[index + 2]) || list[index + 3] !== ")")
      summary.loads.push(readLoad(tokens, evaluator, opener, name, argumentKind));
  }
  // A file that imports `child_process` presumably uses it, even if no call was recognised.
  summary.hasUnrecognizedUse ||=
    callees.importsProcessModule && summary.starts.length === 0 && !summary.loads.some(({ kind }) => kind === "file");
  summary.canRunCode ||= summary.hasUnrecognizedUse || summary.starts.length > 0 || summary.loads.length > 0;
  summary.isSkimmed = isBundle && (summary.hasUnrecognizedUse || hasComputedStart(summary));
  return { ...summary, ...collectStringLiterals(tokens, evaluator, commandsByCall, isBundle) };
}

/**
 * Whether the file starts a program whose name is computed. An unknown argument, as in `"git " + x`, does not count.
 */
export function hasComputedStart({ starts }: SourceSummary): boolean {
  return starts.some(({ words: [first = []] }) =>
    first.some((text) => text.includes(UNKNOWN_PART) && !/^[^\0]+\s/.test(text)),
  );
}
