// Walks shell commands, keeping track of variables and the current folder. Every branch is taken.

import { OPENERS, type ParsedShell } from "../../parsers/shell/parser.ts";
import { type Command, literalText } from "../../parsers/shell/syntax.ts";
import { DECLARATIONS } from "../assignments.ts";
import { SOME_TEXT, type Text } from "../base/partial-text.ts";
import type { EvaluationPass } from "../context/recursion.ts";
import { type Call, childOf, noteRead, type Shell } from "../context/shell-state.ts";
import { watchNamed } from "../fallbacks/mentioned-files.ts";
import { contentsOf, pathOf } from "../files/resolve-path.ts";
import { onPath } from "../files/search-paths.ts";
import { PLAIN, SILENT } from "../reading.ts";
import { cutShort, nested, spend } from "../state.ts";
import { assignFirst, assignPowerShell } from "./assignments.ts";
import { assignLoop, runBuiltin } from "./builtins.ts";
import { noteAssignments, noteParts, noteRun } from "./executed-variables.ts";
import { combine, distinct, expandArguments, expandWord, mostCombinations } from "./expand-words.ts";
import { callTheRest, define, endOfBody } from "./functions.ts";

const CLOSERS = new Set(["fi", "done", "esac", "}"]);
const LOOPS = new Set(["for", "while", "until", "select"]);

/** `isOwn` says that it is the text of the script itself, and not text that the script has made. */
export function evaluateParsed({ commands, complete }: ParsedShell, shell: Shell, isOwn = false): Text[] {
  if (!complete) cutShort(shell.walk);
  return nested(shell.walk, () => evaluate(commands, shell, isOwn ? "own text" : undefined));
}

/** At the end of a script or a command. A file that a variable named is watched, unless all that it went to only read it. */
export function finish(shell: Shell): void {
  callTheRest(shell);
  const { assigned, folders, read, holes } = shell.record;
  for (const values of assigned.values())
    for (const { text } of values.values()) {
      const isOnlyRead =
        holes.size === 0 && (read.has(text) || text.split(" ").every((word) => word === "" || read.has(word)));
      // A pattern by itself is for matching names, and names none.
      if (!isOnlyRead && /[./]/.test(text) && !/^[^/]*\*/.test(text) && shell.walk.budget.nextItem())
        for (const cwd of folders) watchNamed({ shell, cwd }, [{ text }]);
    }
  for (const { run } of shell.record.deferred.values()) run();
}

/** Gives what the commands may print. A loop is gone through twice, for what one round leaves to the next. */
export function evaluate(commands: Command[], shell: Shell, pass?: EvaluationPass): Text[] {
  const { walk } = shell;
  const printed: Text[] = [];
  const loops: { start: number; input: Text[] }[] = [];
  let piped: Text[] = [];
  let branches = 0;
  let joinedBy: Command["next"] = ";";
  for (let at = 0; at < commands.length && (pass === "own text" ? walk.budget.nextItem() : spend(walk, 1)); at++) {
    const command = commands[at] as Command;
    const end = command.defines && shell.dialect === "posix" ? endOfBody(commands, at + 1) : undefined;
    if (command.defines)
      define(shell, literalText(command.words.at(-1)) ?? "", commands.slice(at + 1, (end ?? at) + 1));
    at = end ?? at;
    if (command.defines) continue;
    let start = 0;
    let keyword = literalText(command.words[0]) ?? "";
    for (; ; keyword = literalText(command.words[++start]) ?? "") {
      // What is in braces may be a function's body, which may never run.
      if (keyword === "if" || keyword === "case" || (keyword === "{" && !(shell.locals && at === 0))) branches++;
      if (LOOPS.has(keyword)) loops.push({ start: at, input: piped });
      if (!OPENERS.has(keyword)) break;
    }
    if (keyword === "fi" || keyword === "esac" || keyword === "}") branches = Math.max(0, branches - 1);
    const isInLoop = loops.length > 0 && keyword !== "for";
    const mayBeSkipped = branches > 0 || isInLoop || joinedBy === "||" || (joinedBy === "&&" && command.next !== "&&");
    const input = inputOf(
      command,
      shell,
      joinedBy === "|" ? piped : ((loops.at(-1)?.input.length ? loops.at(-1)?.input : shell.stdin) ?? []),
    );
    const loop = keyword === "done" ? loops.pop() : undefined;
    if (loop && pass !== "second round" && !walk.budget.isCoarse) {
      const { stdin } = shell;
      shell.stdin = command.inputFile || command.inputText ? input : loop.input;
      printed.push(...nested(walk, () => evaluate(commands.slice(loop.start, at), shell, "second round")));
      shell.stdin = stdin;
    }
    const output = evaluateCommand(
      start > 0 ? { ...command, words: command.words.slice(start) } : command,
      shell,
      input,
      mayBeSkipped,
    );
    const isCompound = CLOSERS.has(keyword);
    const given = isCompound && (command.next === "|" || command.outputFile) ? distinct(printed) : output;
    if (command.outputFile) recordWritten(command, shell, given);
    piped = command.next === "|" ? given : [];
    if (command.next !== "|" && !command.outputFile) printed.push(...distinct(output));
    joinedBy = command.next;
  }
  return distinct(printed);
}

function recordWritten({ outputFile = [] }: Command, shell: Shell, output: Text[]): void {
  const { written } = shell.walk;
  for (const { text } of expandWord(outputFile, shell))
    for (const cwd of text === "/dev/null" || text === "" ? [] : shell.cwds) {
      const path = pathOf({ shell, cwd }, text);
      if (path !== undefined) written.set(path, distinct([...(written.get(path) ?? []), ...output]));
    }
}

function evaluateCommand(command: Command, shell: Shell, input: Text[], mayBeSkipped: boolean): Text[] {
  const { subshell, words } = command;
  const { walk } = shell;
  const written = literalText(words[0])?.toLowerCase() ?? "";
  if (words.length === 1 && CLOSERS.has(written)) return [];
  if (subshell) return nested(walk, () => evaluate(subshell, childOf(shell, { stdin: input })));
  if (written === "for" || (written === "select" && shell.dialect === "posix")) {
    assignLoop(words, shell);
    return [];
  }
  const first = assignFirst(command, written, shell, mayBeSkipped);
  if (first > 0) noteAssignments(shell, words.slice(0, first));
  if (assignPowerShell(words, shell, mayBeSkipped)) return [];
  if (first >= words.length) return DECLARATIONS.has(written) || first > 0 ? [] : input;

  if (onlyReads(command, first, shell)) {
    for (const word of words.slice(first + 1)) noteRead(shell, expandWord(word, shell));
    return SILENT.has(literalText(words[first]) ?? "") ? [] : [SOME_TEXT];
  }
  let argvs: Text[][] = [[]];
  for (const word of words.slice(first)) {
    const choices = expandArguments(word, shell);
    const [only] = choices;
    if (only && choices.length === 1) for (const argv of argvs) for (const value of only) argv.push(value);
    else
      argvs = combine(
        shell,
        argvs,
        choices,
        (argv, more) => argv.concat(more),
        mostCombinations(argvs[0]?.[0]?.text ?? ""),
      );
    if (!spend(walk, argvs.length * (choices.length > 1 ? (argvs[0]?.length ?? 0) : (only?.length ?? 0)))) return [];
  }
  const keyword = literalText(words[first])?.toLowerCase() ?? "";
  if (runBuiltin(keyword, argvs, input, shell, mayBeSkipped)) return [];
  // Each folder may hold another file of the same name, so none is passed over.
  return shell.cwds.flatMap((cwd) =>
    argvs.flatMap((argv) => (spend(walk, 1) ? invokeNoting({ shell, cwd, argv, input }) : [])),
  );
}

/** `eval` and `trap` run their first argument, and a download that is run is decided by its address. */
function invokeNoting(call: Call): Text[] {
  const { argv } = call;
  const [program, code] = argv;
  if (code && (program?.text === "eval" || program?.text === "trap")) noteRun(code);
  const output = call.shell.walk.recurse.followCommand(call);
  const isAddress = ({ text }: Text): boolean => /^(?:https?|ftp):\/\//i.test(text);
  for (const value of output) if (value.origin === "download") noteParts(value, argv.filter(isAddress));
  return output;
}

/** Whether a command runs nothing, and prints nothing that is used. Its words' values then need not be combined. */
function onlyReads({ words, next, outputFile }: Command, first: number, shell: Shell): boolean {
  const name = literalText(words[first]) ?? "";
  if (!PLAIN.has(name) || shell.dialect !== "posix" || shell.functions.has(name)) return false;
  if (shell.cwds.some((cwd) => onPath({ shell, cwd, argv: [], input: [] }, name).length > 0)) return false;
  const isUsed = shell.isCaptured || next === "|" || outputFile || literalText(words[first + 1]) === "-v";
  return SILENT.has(name) || (shell.walk.budget.isCoarse && !isUsed);
}

function inputOf({ inputFile, inputText }: Command, shell: Shell, piped: Text[]): Text[] {
  if (inputText) return expandWord(inputText, shell);
  if (!inputFile) return piped;
  const values = expandWord(inputFile, shell);
  // `< <(command)` gives what that prints.
  if (inputFile[0]?.kind === "output" && inputFile[0].isStream) return values;
  return combine(shell, shell.cwds, values, (cwd, value) => contentsOf({ shell, cwd }, value));
}
