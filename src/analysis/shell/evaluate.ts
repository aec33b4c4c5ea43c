// The shell/ folder evaluates parsed shell scripts without running them. It takes every branch, and tracks all the
// values that each variable and the working folder may have.
//
// This file steps through a list of commands, and passes each simple command to programs/follow-command.ts.
// expand-words.ts computes the values of a word. assignments.ts, builtins.ts and functions.ts handle those constructs.
// file-uses.ts records the files that commands read and write.
// shell-scripts.ts enters a script file, and repeated-calls.ts limits the work on a script that is called many times.

import { COMMAND_PREFIX_KEYWORDS, type ParsedShell } from "../../parsers/shell/parser.ts";
import { type Command, getLiteralText } from "../../parsers/shell/syntax.ts";
import { type PartialText, UNKNOWN_TEXT } from "../base/partial-text.ts";
import type { EvaluationPass } from "../context/recursion.ts";
import { type CommandCall, createChildShell, recordReadOnlyUse, type ShellState } from "../context/shell-state.ts";
import { markIncomplete, spendSteps, withDepthLimit } from "../context/trace-context.ts";
import { watchMentionedFiles } from "../fallbacks/mentioned-files.ts";
import { toFileContentsValue } from "../files/resolve-path.ts";
import { findOnPath } from "../files/search-paths.ts";
import { DECLARATION_KEYWORDS } from "../tables/declaration-keywords.ts";
import { READ_ONLY_PROGRAMS, SILENT_PROGRAMS } from "../tables/read-only-programs.ts";
import { evaluateAssignments, evaluatePowerShellAssignment } from "./assignments.ts";
import { assignLoopVariable, evaluateBuiltin } from "./builtins.ts";
import { markValueExecuted, trackAssignments, trackDerivedValue } from "./executed-variables.ts";
import { combineChoices, dedupeValues, expandArguments, expandWord, getCombinationLimit } from "./expand-words.ts";
import { addDataSources, recordFileUses, recordWrites, WRITING_PROGRAMS, watchReadFiles } from "./file-uses.ts";
import { defineFunction, findFunctionEnd, followRemainingFunctions } from "./functions.ts";

const CLOSING_KEYWORDS = new Set(["fi", "done", "esac", "}"]);
const LOOP_KEYWORDS = new Set(["for", "while", "until", "select"]);

/** Evaluates parsed shell code. `isOwnText` is true for a script's source, and false for text that it builds. */
export function evaluateParsedShell(
  { commands, complete }: ParsedShell,
  shell: ShellState,
  isOwnText = false,
): PartialText[] {
  if (!complete) markIncomplete(shell.context);
  return withDepthLimit(shell.context, () => evaluateCommands(commands, shell, isOwnText ? "own text" : undefined));
}

/**
 * Completes the analysis at the end of a script or command. Follows the remaining functions and the deferred calls, and
 * watches each code file that a variable named, unless the value was passed to a read-only program such as `cat`.
 */
export function finishShell(shell: ShellState): void {
  followRemainingFunctions(shell);
  const { assignedValues, folders, readOnlyWords, dynamicLoads } = shell.record;
  for (const values of assignedValues.values())
    for (const { text } of values.values()) {
      const isOnlyRead =
        dynamicLoads.size === 0 &&
        (readOnlyWords.has(text) || text.split(" ").every((word) => word === "" || readOnlyWords.has(word)));
      // A pattern with no folder, such as `*.js`, is usually matched against names, so it is not taken to name files.
      if (!isOnlyRead && /[./]/.test(text) && !/^[^/]*\*/.test(text) && shell.context.budget.startNextItem())
        for (const cwd of folders) watchMentionedFiles({ shell, cwd }, [{ text }]);
    }
  watchReadFiles(shell);
  for (const { run } of shell.record.deferredCalls.values()) run();
}

/**
 * Evaluates commands in order, and returns their possible output. A loop is evaluated twice, so that values assigned
 * late in its body are seen at the start of the next iteration.
 */
export function evaluateCommands(commands: Command[], shell: ShellState, pass?: EvaluationPass): PartialText[] {
  const { context } = shell;
  const printed: PartialText[] = [];
  const loops: { start: number; input: PartialText[] }[] = [];
  let piped: PartialText[] = [];
  let branchDepth = 0;
  let joinedBy: Command["next"] = ";";
  for (
    let index = 0;
    index < commands.length && (pass === "own text" ? context.budget.startNextItem() : spendSteps(context, 1));
    index++
  ) {
    const command = commands[index] as Command;
    const end = command.definesFunction && shell.dialect === "posix" ? findFunctionEnd(commands, index + 1) : undefined;
    if (command.definesFunction)
      defineFunction(shell, getLiteralText(command.words.at(-1)) ?? "", commands.slice(index + 1, (end ?? index) + 1));
    index = end ?? index;
    if (command.definesFunction) continue;
    let start = 0;
    let keyword = getLiteralText(command.words[0]) ?? "";
    for (; ; keyword = getLiteralText(command.words[++start]) ?? "") {
      // Braces count as a branch, because they may be the body of a function that never runs.
      if (keyword === "if" || keyword === "case" || (keyword === "{" && !(shell.locals && index === 0))) branchDepth++;
      if (LOOP_KEYWORDS.has(keyword)) loops.push({ start: index, input: piped });
      if (!COMMAND_PREFIX_KEYWORDS.has(keyword)) break;
    }
    if (keyword === "fi" || keyword === "esac" || keyword === "}") branchDepth = Math.max(0, branchDepth - 1);
    const isInLoop = loops.length > 0 && keyword !== "for";
    const mayBeSkipped =
      branchDepth > 0 || isInLoop || joinedBy === "||" || (joinedBy === "&&" && command.next !== "&&");
    const input = evaluateInput(
      command,
      shell,
      joinedBy === "|" ? piped : ((loops.at(-1)?.input.length ? loops.at(-1)?.input : shell.stdin) ?? []),
    );
    const loop = keyword === "done" ? loops.pop() : undefined;
    if (loop && pass !== "second round" && !context.budget.isCoarse) {
      const { stdin } = shell;
      shell.stdin = command.inputFile || command.inputText ? input : loop.input;
      printed.push(
        ...withDepthLimit(context, () => evaluateCommands(commands.slice(loop.start, index), shell, "second round")),
      );
      shell.stdin = stdin;
    }
    const output = evaluateCommand(
      start > 0 ? { ...command, words: command.words.slice(start) } : command,
      shell,
      input,
      mayBeSkipped,
    );
    const isCompound = CLOSING_KEYWORDS.has(keyword);
    const forwarded = isCompound && (command.next === "|" || command.outputFile) ? dedupeValues(printed) : output;
    if (command.outputFile) recordWrites(shell, expandWord(command.outputFile, shell), forwarded);
    piped = command.next === "|" ? forwarded : [];
    if (command.next !== "|" && !command.outputFile) printed.push(...dedupeValues(output));
    joinedBy = command.next;
  }
  return dedupeValues(printed);
}

function evaluateCommand(
  command: Command,
  shell: ShellState,
  input: PartialText[],
  mayBeSkipped: boolean,
): PartialText[] {
  const { subshell, words } = command;
  const { context } = shell;
  // A redirection's target may contain a command, as in `2> "$(./log-name)"`.
  for (const target of command.otherTargets ?? [])
    if (target.some(({ kind }) => kind === "output")) expandWord(target, shell);
  const firstWord = getLiteralText(words[0])?.toLowerCase() ?? "";
  if (words.length === 1 && CLOSING_KEYWORDS.has(firstWord)) return [];
  if (subshell)
    return withDepthLimit(context, () => evaluateCommands(subshell, createChildShell(shell, { stdin: input })));
  if (firstWord === "for" || (firstWord === "select" && shell.dialect === "posix")) {
    assignLoopVariable(words, shell);
    return [];
  }
  const programIndex = evaluateAssignments(command, firstWord, shell, mayBeSkipped);
  if (programIndex > 0) trackAssignments(shell, words.slice(0, programIndex));
  if (evaluatePowerShellAssignment(words, shell, mayBeSkipped)) return [];
  if (programIndex >= words.length) return DECLARATION_KEYWORDS.has(firstWord) || programIndex > 0 ? [] : input;

  if (isReadOnlyCommand(command, programIndex, shell)) {
    const name = getLiteralText(words[programIndex]) ?? "";
    for (const word of words.slice(programIndex + 1)) {
      const values = expandWord(word, shell);
      recordReadOnlyUse(shell, values);
      if (WRITING_PROGRAMS.has(name)) recordWrites(shell, values);
    }
    return SILENT_PROGRAMS.has(name) ? [] : [UNKNOWN_TEXT];
  }
  let argvs: PartialText[][] = [[]];
  for (const word of words.slice(programIndex)) {
    const choices = expandArguments(word, shell);
    const [firstChoice] = choices;
    if (firstChoice && choices.length === 1)
      for (const argv of argvs) for (const value of firstChoice) argv.push(value);
    else
      argvs = combineChoices(
        shell,
        argvs,
        choices,
        (argv, choice) => argv.concat(choice),
        getCombinationLimit(argvs[0]?.[0]?.text ?? ""),
      );
    if (
      !spendSteps(context, argvs.length * (choices.length > 1 ? (argvs[0]?.length ?? 0) : (firstChoice?.length ?? 0)))
    )
      return [];
  }
  const keyword = getLiteralText(words[programIndex])?.toLowerCase() ?? "";
  if (evaluateBuiltin(keyword, argvs, input, shell, mayBeSkipped)) return [];
  const isOutputUsed = shell.isCaptured === true || command.next === "|" || Boolean(command.outputFile?.length);
  // Try every possible working folder, since the same relative path may name a different file in each.
  return shell.cwds.flatMap((cwd) =>
    argvs.flatMap((argv) =>
      spendSteps(context, 1) ? followAndTrackCommand({ shell, cwd, argv, input }, isOutputUsed) : [],
    ),
  );
}

/**
 * Follows a command, and tells executed-variables.ts which of its arguments decide what runs: the code given to `eval`
 * or `trap`, and the URL of a download.
 */
function followAndTrackCommand(call: CommandCall, isOutputUsed: boolean): PartialText[] {
  recordFileUses(call, isOutputUsed);
  const { argv } = call;
  const [program, code] = argv;
  if (code && (program?.text === "eval" || program?.text === "trap")) markValueExecuted(code);
  const output = call.shell.context.recurse.followCommand(call);
  const isUrl = ({ text }: PartialText): boolean => /^(?:https?|ftp):\/\//i.test(text);
  for (const value of output) if (value.origin === "download") trackDerivedValue(value, argv.filter(isUrl));
  return isOutputUsed ? addDataSources(call, output) : output;
}

/** Whether a command runs no code and its output can be ignored, so that its words need not be combined into calls. */
function isReadOnlyCommand({ words, next, outputFile }: Command, programIndex: number, shell: ShellState): boolean {
  const name = getLiteralText(words[programIndex]) ?? "";
  if (!READ_ONLY_PROGRAMS.has(name) || shell.dialect !== "posix" || shell.functions.has(name)) return false;
  if (shell.cwds.some((cwd) => findOnPath({ shell, cwd, argv: [], input: [] }, name).length > 0)) return false;
  const isOutputUsed =
    shell.isCaptured || next === "|" || outputFile || getLiteralText(words[programIndex + 1]) === "-v";
  return SILENT_PROGRAMS.has(name) || (shell.context.budget.isCoarse && !isOutputUsed);
}

function evaluateInput({ inputFile, inputText }: Command, shell: ShellState, piped: PartialText[]): PartialText[] {
  if (inputText) return expandWord(inputText, shell);
  if (!inputFile) return piped;
  const values = expandWord(inputFile, shell);
  // With `< <(command)`, the values are that command's output and not file names.
  if (inputFile[0]?.kind === "output" && inputFile[0].isStream) return values;
  return combineChoices(shell, shell.cwds, values, (cwd, value) => toFileContentsValue({ shell, cwd }, value));
}
