// Summarises a JavaScript or Python file: the processes that it starts, the code that it loads other than through
// static imports, and the strings in it that may name files.

import { UNKNOWN_PART } from "../base/partial-text.ts";
import { INTERPRETERS, normalizeProgramName } from "../tables/known-programs.ts";
import { findChildVariables } from "./child-variables.ts";
import { DataFlow } from "./data-flow.ts";
import { ExpressionValues } from "./expression-values.ts";
import { type FileUses, findFileUses, startsWithKnownProgram } from "./file-uses.ts";
import { findCallees } from "./known-functions.ts";
import { findSearchPathChanges, type Load, readLoad } from "./loads.ts";
import { findOptionValue, type GuessedStart, type ProcessStart, readProcessStart } from "./process-starts.ts";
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
  loads: Load[];
  starts: ProcessStart[];
  /** Strings and lists elsewhere in the file that look like commands. A call with a computed command may run them. */
  guessedStarts: GuessedStart[];
  /** The folders that the file may make its working folder. */
  folders: string[];
  /** The strings that may be paths, except those that are only tested or printed, or are already in `starts`. */
  literals: string[];
  /** The files that it uses, whatever their extension. A bundle has none. */
  files: FileUses;
  /** The file starts a script that it has written itself. */
  runsWrittenFile?: boolean;
}

/**
 * In minified code, a variable that is assigned more than this many times has an unknown value, because a minifier
 * reuses one name for many unrelated variables.
 */
const MAX_ASSIGNMENTS_IN_BUNDLE = 3;

/** Returns where the arguments of the function at `index` would start. */
function findArgumentsOpener({ list, matchingBracket }: Tokens, index: number, name: string): number {
  const other = matchingBracket[index + 1] ?? 0;
  // In `createRequire(url)(name)`, it is the second call that loads.
  if (name === "createRequire") return list[index + 1] === "(" ? other + 1 : index;
  // The function's name may be in brackets of its own, as in `new (threads.Worker)(file)`.
  const isInBrackets =
    list[index + 1] === ")" && list[index + 2] === "(" && !isName(list[other - 1]?.replace(/^new$/, ""));
  const isOptionalCall = list[index + 1] === "." && list[index + 2] === "(";
  return index + (isInBrackets || isOptionalCall ? 2 : 1);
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
    files: { named: [], written: [], run: [] },
  };
  const tokens = tokenize(text, language);
  const { list, matchingBracket, enclosingBracket } = tokens;
  const evaluator = new ExpressionValues(tokens, isBundle ? MAX_ASSIGNMENTS_IN_BUNDLE : Number.POSITIVE_INFINITY);
  const callees = findCallees(tokens);
  const flow = new DataFlow(tokens);
  const commandsByCall = new Map<number, string>();
  const computed = { code: [] as number[], commands: [] as number[] };
  const variables = findChildVariables(tokens, evaluator);
  summary.loads = findSearchPathChanges(tokens, evaluator);
  for (const index of callees.candidateIndexes) {
    const token = list[index] ?? "";
    const callee = callees.identify(index);
    if (!callee) continue;
    const { name, argumentKind } = callee;
    const opener = findArgumentsOpener(tokens, index, name);
    const isDefinition = language === "javascript" && list[(matchingBracket[opener] ?? 0) + 1] === "{";
    if (list[opener] !== "(") {
      // A function that is passed as a value, as in `names.map(require)`, may be called with anything.
      const isPassedAsValue =
        list[enclosingBracket[index] ?? -1] === "(" &&
        /^[),]$/.test(list[index + 1] ?? "") &&
        list[(enclosingBracket[index] ?? 0) - 1] !== "promisify";
      summary.hasUnrecognizedUse ||= isPassedAsValue && /^(?:require|import_module|__import__|\w+Sync)$/.test(name);
      summary.hasUnrecognizedUse ||=
        name === "require" && list[index + 1] === "." && /^(?:call|apply)$/.test(list[index + 2] ?? "");
      if (isPassedAsValue && name === "eval") summary.loads.push({ kind: "code", values: [UNKNOWN_PART] });
      summary.canRunCode ||= name === "Worker";
    } else if (argumentKind === "any") summary.hasUnrecognizedUse = true;
    else if (isDefinition) continue;
    else if (argumentKind === "folder") summary.folders.push(...evaluator.evaluate(opener + 1));
    else if (argumentKind === "line" || argumentKind === "words") {
      const start = readProcessStart(tokens, evaluator, opener, name, argumentKind);
      const input = findOptionValue(tokens, opener, "input");
      const hasInput = input !== undefined || runsItsInput(start);
      const passed = isComputed(start) && !isBundle ? flow.findPassedValues(opener + 1) : [];
      const isFixedByCallers = passed.length > 0 && passed.every((item) => isFixedCommand(evaluator, item));
      summary.starts.push({
        ...start,
        variables,
        isFixedByCallers,
        input: hasInput ? evaluator.evaluate(input) : undefined,
      });
      if (isComputed(start)) computed.commands.push(opener + 1);
      else if (start.words[0]?.some(isInterpreter))
        computed.code.push(...findInterpretedText(tokens, opener), ...(input === undefined ? [] : [input]));
      commandsByCall.set(opener, start.words.flat().join(" "));
    } else if (!/^(?:require|import)$/.test(token) || !isString(list[index + 2]) || list[index + 3] !== ")") {
      summary.loads.push(readLoad(tokens, evaluator, opener, name, argumentKind));
      computed.code.push(opener);
    }
  }
  // A file that imports `child_process` presumably uses it, even if no call was recognised.
  summary.hasUnrecognizedUse ||=
    callees.importsProcessModule && summary.starts.length === 0 && !summary.loads.some(({ kind }) => kind === "file");
  summary.canRunCode ||= summary.hasUnrecognizedUse || summary.starts.length > 0 || summary.loads.length > 0;
  summary.isSkimmed = isBundle && (summary.hasUnrecognizedUse || hasComputedStart(summary));
  const strings = collectStringLiterals(tokens, evaluator, commandsByCall, isBundle);
  if (!isBundle) summary.files = findFileUses(tokens, evaluator, strings.literals, computed);
  const written = new Set(summary.files.written);
  summary.runsWrittenFile = summary.starts.flatMap(listPossibleScripts).some((word) => written.has(word));
  return { ...summary, ...strings };
}

/** Matches unknown text in the place of a program or of code: at a command's start, or after `-c`, `eval` or a shell. */
const COMPUTED_COMMAND = /(?:^[^\s\0]*|[;&|(\n] ?|\s-\w{0,3}[ce] |\b(?:eval|sh|bash|zsh|env|sudo) )["']?\0/;

/** Whether the line or list at `start` has unknown text only in a program's arguments. */
function isFixedCommand(evaluator: ExpressionValues, start: number): boolean {
  const words = evaluator.evaluateList(start);
  const pickVaguest = (values: string[]): string =>
    values.find((text) => text.includes(UNKNOWN_PART)) ?? values[0] ?? "";
  const lines = words ? [words.map(pickVaguest).join(" ")] : evaluator.evaluate(start);
  return !lines.some((line) => COMPUTED_COMMAND.test(line));
}

/** Returns where the text starts that follows `-c` or `-e` in a call's list, as in `spawn("sh", ["-c", text])`. */
function findInterpretedText(tokens: Tokens, opener: number): number[] {
  const { list } = tokens;
  return findItemStarts(tokens, opener)
    .flatMap((item) => (list[item] === "[" ? findItemStarts(tokens, item) : []))
    .filter((item) => /^"-\w*[ce]$/.test(list[item - 2] ?? ""));
}

/** Returns the first words of a command, with the first value of each. */
function listLeadingWords({ isShellLine, words }: ProcessStart): string[] {
  return isShellLine ? (words[0]?.[0]?.split(" ", 3) ?? []) : words.slice(0, 3).map(([text = ""]) => text);
}

function isInterpreter(program = ""): boolean {
  return INTERPRETERS.has(normalizeProgramName(program));
}

/** Whether the command is an interpreter with no script, as in `spawn("sh")` or `["python", "-"]`. */
function runsItsInput(start: ProcessStart): boolean {
  const [program, option = "-"] = listLeadingWords(start);
  return isInterpreter(program) && /^-s?$/.test(option);
}

function listPossibleScripts(start: ProcessStart): string[] {
  const words = listLeadingWords(start);
  return words.slice(0, isInterpreter(words[0]) ? 2 : 1);
}

function isComputed({ words: [programs = []] }: ProcessStart): boolean {
  return !programs.every(startsWithKnownProgram);
}

/**
 * Whether the file starts a program whose name is computed. An unknown argument, as in `"git " + x`, does not count.
 */
export function hasComputedStart({ starts }: SourceSummary): boolean {
  return starts.some(isComputed);
}
