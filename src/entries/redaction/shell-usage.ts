// How shell text uses files and variables, as far as that decides which values may be hidden.
import { INTERPRETERS, programName } from "../../analysis/programs.ts";
import { parseShell } from "../../formats/shell/parser.ts";
import type { Command, Word } from "../../formats/shell/syntax.ts";
import { memo } from "../../memo.ts";
import { programsIn } from "./landmarks.ts";

export interface VariableUsage {
  /** Variables that name a program or a script, or that hold code. */
  run: Set<string>;
  /** Variables in a command whose output is run, where a URL says what is downloaded. */
  downloaded: Set<string>;
  /** For each variable, the variables that its values are built from. */
  builtFrom: Map<string, string[]>;
}

export interface ShellUsage extends VariableUsage {
  /** File names without their folders, in lower case. */
  sourcedFiles: Set<string>;
  runFiles: Set<string>;
  /** The text also sources a file whose name is computed. */
  sourcesUnknown: boolean;
}

const DEEPEST_INLINE_CODE = 4;
/** Stands for the output of a substitution. */
const OUTPUT = "$?";
/** Other ways to read a file's assignments into a shell. */
const LOADS_ASSIGNMENTS = /\bBASH_ENV\b|\b(?:eval|export) "?\$\((?:<|(?:cat|grep|sed|xargs)\b)/;

/** A word without its quotes. */
function textOf(word: Word): string {
  return word
    .map((part) => (part.kind === "text" ? part.text : part.kind === "variable" ? `\${${part.name}}` : OUTPUT))
    .join("");
}

function variablesIn(text: string): string[] {
  return [...text.matchAll(/\$\{(\w+)\}/g)].map(([, name = ""]) => name);
}

function substitutionsIn(word: Word): Command[][] {
  return word.flatMap((part) =>
    part.kind === "output" ? [part.commands] : part.kind === "variable" ? substitutionsIn(part.operand) : [],
  );
}

function fileNameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1).toLowerCase();
}

function isShell(program: string): boolean {
  return INTERPRETERS.get(programName(program))?.language === "posix";
}

/** The indexes of the words that name a program or a script, or that are inline code. */
function programIndexes(words: readonly string[]): number[] {
  let end = -1;
  const spans = words.map((word, index) => {
    const start = end + 1;
    end = start + word.length;
    return { start, end, index };
  });
  const programs = new Set(programsIn(words.join(" "), spans));
  return spans.filter((span) => programs.has(span)).map(({ index }) => index);
}

function noteDownloads(usage: ShellUsage, commands: readonly Command[]): void {
  for (const word of commands.flatMap(({ words }) => words))
    for (const name of variablesIn(textOf(word))) usage.downloaded.add(name);
}

function noteCommands(usage: ShellUsage, commands: readonly Command[], depth: number): void {
  let piped: Command[] = [];
  for (const command of commands) {
    const { words, subshell = [], next } = command;
    for (const inner of [subshell, ...words.flatMap(substitutionsIn)]) noteCommands(usage, inner, depth);
    const texts = words.map(textOf);
    for (const text of texts) {
      const name = /^(\w+)\+?=/.exec(text)?.[1];
      if (name) for (const part of variablesIn(text)) memo(usage.builtFrom, name, () => []).push(part);
    }
    const programs = programIndexes(texts);
    const isEval = texts[programs[0] ?? -1] === "eval";
    const runsShell = isEval || programs.some((index) => isShell(texts[index] ?? ""));
    if (runsShell) noteDownloads(usage, piped.splice(0));
    for (const index of new Set(isEval ? [...programs, (programs[0] ?? 0) + 1] : programs)) {
      const [before = "", text = ""] = [texts[index - 1], texts[index]];
      for (const inner of substitutionsIn(words[index] ?? [])) noteDownloads(usage, inner);
      if (!(before === "eval" || /^-\w*[ce]$/.test(before)) || !/[\s(]/.test(text)) noteProgram(usage, text, before);
      else if (runsShell && depth < DEEPEST_INLINE_CODE)
        noteCommands(usage, parseShell(text, "posix").commands, depth + 1);
    }
    if (next === "|") piped.push(command);
    else piped = [];
  }
}

function noteProgram(usage: ShellUsage, program: string, wordBefore: string): void {
  const name = fileNameOf(program);
  for (const variable of variablesIn(program)) usage.run.add(variable);
  if (wordBefore !== "." && wordBefore !== "source") usage.runFiles.add(name);
  else if (/[$*?[]/.test(name)) usage.sourcesUnknown = true;
  else usage.sourcedFiles.add(name);
}

export function shellUsageOf(text: string): ShellUsage {
  const usage: ShellUsage = {
    run: new Set(),
    downloaded: new Set(),
    builtFrom: new Map(),
    sourcedFiles: new Set(),
    runFiles: new Set(),
    sourcesUnknown: LOADS_ASSIGNMENTS.test(text),
  };
  noteCommands(usage, parseShell(text, "posix").commands, 0);
  return usage;
}

/** The usage of several texts that share their variables. */
export function mergeUsage(all: readonly VariableUsage[]): VariableUsage {
  const builtFrom = new Map<string, string[]>();
  for (const [name, parts] of all.flatMap((usage) => [...usage.builtFrom]))
    for (const part of parts) memo(builtFrom, name, () => []).push(part);
  const union = (kind: "run" | "downloaded"): Set<string> => {
    const names = new Set(all.flatMap((usage) => [...usage[kind]]));
    for (const name of names) for (const part of builtFrom.get(name) ?? []) names.add(part);
    return names;
  };
  return { run: union("run"), downloaded: union("downloaded"), builtFrom };
}
