// Evaluates shell text: its variables, pipes, redirections and functions. programs.ts says what each command does.
// Control flow is ignored, so every command counts, and a variable keeps its earlier values as alternatives.
import { mapByName, wordSet } from "../../analysis/tables/word-lists.ts";
import { memo } from "../../memo.ts";
import { COMMAND_PREFIX_KEYWORDS, parseShell } from "../../parsers/shell/parser.ts";
import { type Command, type Dialect, getLiteralText, type Word, type WordPart } from "../../parsers/shell/syntax.ts";
import type { Place, Recorder } from "./action.ts";
import { readFile, writeToFile } from "./file-programs.ts";
import { openSocket } from "./network-programs.ts";
import { PROFILE_PATH, preparePowerShell, runStatement } from "./powershell.ts";
import { runProgram } from "./programs.ts";
import { type Alternatives, concatenate, describeVariable, listVariants, normalizePath, unite } from "./texts.ts";

export interface Shell {
  recorder: Recorder;
  dialect: Dialect;
  /** The place of the command that is being evaluated. */
  place: Place;
  variables: Map<string, Alternatives>;
  functions: Map<string, ShellFunction>;
  /** All the functions, including those that a later one of the same name has replaced. */
  definitions: ShellFunction[];
  callDepth: number;
  /** The arguments of the function that is being evaluated. */
  args?: Alternatives[];
  cwd?: string;
  /** The output of the command that is being evaluated goes to `/dev/null`. */
  isSilenced?: boolean;
  /** The connection that `exec 3<>/dev/tcp/…` has opened. */
  socket?: string;
}

interface ShellFunction {
  body: Command[];
  /** The output of each distinct call so far. */
  outputs: Map<string, Alternatives>;
  isRunning?: boolean;
}

const DECLARATIONS = wordSet("export local readonly declare typeset");
/** The change in nesting that each reserved word makes. */
const NESTING = mapByName({ "{ do if": 1, "} done fi": -1 });
/** A long output is reduced to its origins, so that a loop of assignments cannot double it again and again. */
const MAX_OUTPUT_LENGTH = 4000;
const MAX_CALL_DEPTH = 10;

/** Records the actions of a shell script, and returns what it prints. */
export function readShell(
  recorder: Recorder,
  place: Place,
  dialect: Dialect,
  variables = new Map<string, Alternatives>(),
): string {
  const shell: Shell = { recorder, dialect, place, variables, functions: new Map(), definitions: [], callDepth: 0 };
  const { commands, complete } = parseShell(
    dialect === "windows" ? preparePowerShell(place.text) : place.text,
    dialect,
  );
  if (!complete) recorder.add({ kind: "cut-short", place });
  const output = runCommands(shell, commands, undefined, true);
  // A function that is never called here may be called by a script that sources this one.
  for (const called of shell.definitions) if (called.outputs.size === 0) callFunction(shell, called);
  return output.join("\n");
}

function toKey({ dialect }: Shell, name: string): string {
  return dialect === "windows" ? name.toLowerCase() : name;
}

export function assign(shell: Shell, name: string, value: Alternatives): void {
  const key = toKey(shell, name);
  shell.variables.set(key, unite([value, shell.variables.get(key) ?? []]));
}

function expandPart(shell: Shell, part: WordPart): Alternatives {
  if (part.kind === "text") return [part.text];
  if (part.kind === "output") return runCommands({ ...shell }, part.commands);
  const { name, operator, operand } = part;
  const key = toKey(shell, name);
  const known =
    shell.args && /^[@*]$/.test(name)
      ? concatenate(shell.args, " ")
      : (shell.args?.[Number(name) - 1] ?? shell.variables.get(key));
  const isAffordable = known && shell.recorder.spend(known.reduce((sum, { length }) => sum + length, 0));
  const value = isAffordable ? known : [key === "profile" ? PROFILE_PATH : describeVariable(key)];
  const fallback = operand.length > 0 ? expandWord(shell, operand) : [];
  if (/^:?[-=]$/.test(operator)) return unite([fallback, value]);
  return /^:?\??$/.test(operator) ? value : [shell.recorder.deriveUnknown(value)];
}

export function expandWord(shell: Shell, word: Word): Alternatives {
  return concatenate(word.map((part) => expandPart(shell, part)));
}

/** Whether the shell splits a word's value at spaces, as it does for `$COMMAND` and `"${list[@]}"`. */
function isSplit(word: Word | undefined): boolean {
  const [part] = word ?? [];
  return word?.length === 1 && part?.kind === "variable" && (!part.quoted || part.name === "@");
}

function splitFields(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}

/** Returns how many blocks a command opens, or closes if the result is negative. */
function countNesting({ words }: Command, dialect: Dialect): number {
  let change = 0;
  for (const word of words) {
    const literal = getLiteralText(word) ?? "";
    if (dialect === "windows") change += Number(literal.endsWith("{")) - Number(literal.startsWith("}"));
    else {
      change += NESTING.get(literal) ?? 0;
      if (!COMMAND_PREFIX_KEYWORDS.has(literal)) break;
    }
  }
  return change;
}

/** Stores the function that is defined at `start`, and returns the index of its last command. */
function defineFunction(shell: Shell, commands: Command[], start: number): number {
  let [end, depth] = [start, 0];
  for (let command = commands[end + 1]; command && (end === start || depth > 0); command = commands[end + 1]) {
    depth += countNesting(command, shell.dialect);
    end++;
  }
  const name = getLiteralText(commands[start]?.words.at(-1)) ?? "";
  const definition = { body: commands.slice(start + 1, end + 1), outputs: new Map() };
  shell.functions.set(name, definition);
  shell.definitions.push(definition);
  return end;
}

function callFunction(shell: Shell, called: ShellFunction, args?: Alternatives[], input?: Alternatives): Alternatives {
  const isAffordable = called.outputs.size === 0 || shell.recorder.spend(40 * called.body.length);
  if (called.isRunning || !isAffordable || shell.callDepth >= MAX_CALL_DEPTH) return [shell.recorder.createUnknown()];
  return memo(called.outputs, JSON.stringify([args, input]), () => {
    called.isRunning = true;
    const output = runCommands({ ...shell, args, callDepth: shell.callDepth + 1 }, called.body, input, true);
    called.isRunning = false;
    return output;
  });
}

function joinOutputs({ recorder }: Shell, outputs: Alternatives[]): Alternatives {
  const printed = outputs.filter((output) => output.some(Boolean));
  if (printed.length === 0) return [""];
  // Outputs usually come from different branches, so each is an alternative.
  const all = printed.flat();
  const isShort = all.length < 10 && all.every(({ length }) => length < MAX_OUTPUT_LENGTH);
  return isShort ? unite(printed) : [recorder.deriveUnknown(all)];
}

/** Evaluates a list of commands, and returns what it prints. With `hasOffsets`, their offsets are in the script. */
function runCommands(shell: Shell, commands: Command[], input?: Alternatives, hasOffsets = false): Alternatives {
  const outputs: Alternatives[] = [];
  /** For each open block, where its outputs start. */
  const blockStarts: number[] = [];
  let piped: Alternatives | undefined;
  for (let index = 0; index < commands.length; index++) {
    const command = commands[index];
    if (!command) break;
    if (command.definesFunction && shell.dialect === "posix" && shell.callDepth === 0) {
      index = defineFunction(shell, commands, index);
      continue;
    }
    if (hasOffsets && !piped) shell.place = { ...shell.place, offset: command.offset };
    const nesting = countNesting(command, shell.dialect);
    if (nesting > 0) blockStarts.push(outputs.length);
    const blockOutput = nesting < 0 ? joinOutputs(shell, outputs.splice(blockStarts.pop() ?? 0)) : undefined;
    const ownOutput = runCommand(shell, command, readInput(shell, command) ?? piped ?? input, hasOffsets);
    const output = writeOutput(shell, command, blockOutput ? joinOutputs(shell, [blockOutput, ownOutput]) : ownOutput);
    piped = command.next === "|" ? output : undefined;
    if (!piped) outputs.push(output);
  }
  return joinOutputs(shell, outputs);
}

/** Returns what a command's redirections give it as input, if anything. */
function readInput(
  shell: Shell,
  { inputFile, inputText, outputFile, otherTargets = [] }: Command,
): Alternatives | undefined {
  if (inputText) return expandWord(shell, inputText);
  const paths = inputFile && expandWord(shell, inputFile);
  const others = [outputFile ?? [], ...otherTargets].filter((word) => word.every(({ kind }) => kind !== "output"));
  for (const target of [...(paths ?? []), ...others.flatMap((word) => expandWord(shell, word))]) {
    const [, host] = /^\/dev\/(?:tcp|udp)\/([^/]+)/.exec(target) ?? [];
    if (host) shell.socket = openSocket(shell, host);
    if (host || (shell.socket && /^[3-9]$/.test(target))) return [shell.socket ?? ""];
  }
  return inputFile?.[0]?.kind === "output" ? paths : paths?.map((path) => readFile(shell, path));
}

/** Records a redirection of a command's output. Returns what is left to print. */
function writeOutput(shell: Shell, { outputFile }: Command, output: Alternatives): Alternatives {
  if (!outputFile) return output;
  const { recorder, place } = shell;
  for (const path of outputFile.length > 0 ? expandWord(shell, outputFile) : []) {
    const [, address] = /^\/dev\/(?:tcp|udp)\/([^/]+)/.exec(path) ?? [];
    if (address) recorder.add({ kind: "request", address, origins: recorder.findOrigins(output), place });
    else writeToFile(shell, path, output);
  }
  return [""];
}

/** Performs an assignment such as `NAME=value`, and returns false if the word is not one. */
function tryAssign(shell: Shell, word: Word): boolean {
  const [first, ...rest] = word;
  const [prefix, name] = (first?.kind === "text" && !first.quoted && /^(\w+)\+?=/.exec(first.text)) || [];
  if (first?.kind !== "text" || !prefix || !name) return false;
  const value = expandWord(shell, [{ ...first, text: first.text.slice(prefix.length) }, ...rest]);
  assign(shell, name, value);
  for (const text of value) shell.recorder.add({ kind: "command", line: prefix + text, place: shell.place });
  // Bash runs this variable before each prompt.
  for (const text of name === "PROMPT_COMMAND" ? value : []) shell.recorder.readCode(text, "posix", shell.place);
  return true;
}

function runCommand(
  shell: Shell,
  command: Command,
  input: Alternatives | undefined,
  hasOffsets: boolean,
): Alternatives {
  const { recorder } = shell;
  const subshellOutput = command.subshell && runCommands({ ...shell }, command.subshell, input, hasOffsets);
  if (shell.dialect === "windows") return runStatement(shell, command.words, input, subshellOutput);
  const start = command.words.findIndex((word) => {
    const literal = getLiteralText(word) ?? "";
    return !COMMAND_PREFIX_KEYWORDS.has(literal) && !NESTING.has(literal) && !tryAssign(shell, word);
  });
  if (start === -1) return subshellOutput ?? [""];
  const words = command.words.slice(start);
  const name = getLiteralText(words[0]) ?? "";
  if (DECLARATIONS.has(name) && words.filter((word) => tryAssign(shell, word)).length > 0) return [""];
  const values = words.map((word) => expandWord(shell, word));
  shell.isSilenced = getLiteralText(command.outputFile) === "/dev/null";
  const called = shell.functions.get(name);
  if (called && !called.isRunning) return callFunction(shell, called, values.slice(1), input);
  if (name === "for") {
    const items = values
      .slice(3)
      .map((value, index) => (isSplit(words[index + 3]) ? value.flatMap(splitFields) : value));
    assign(shell, values[1]?.[0] ?? "", unite([...items, []]));
  } else if (name === "read") {
    const line = [recorder.deriveUnknown(input ?? [])];
    for (const [variable = ""] of values.slice(1)) assign(shell, variable, line);
  } else return runExpandedCommand(shell, values, input, words.map(isSplit));
  return [""];
}

/** Runs each variant of a command whose words have several values. `splits` says which words are split at spaces. */
export function runExpandedCommand(
  shell: Shell,
  values: Alternatives[],
  input: Alternatives | undefined,
  splits: boolean[] = [],
): Alternatives {
  if (/^(?:cd|pushd|set-location)$/i.test(values[0]?.[0] ?? "")) {
    shell.cwd = normalizePath(values.length > 1 ? (values.at(-1)?.[0] ?? "") : "~", shell.cwd).slice(-300);
    return [""];
  }
  const outputs = listVariants(input ? [...values, input] : values).map((variant) => {
    const text = input && variant.pop();
    const words = variant.flatMap((word, index) => (splits[index] ? splitFields(word) : word));
    return [runProgram({ ...shell, input: text }, words)];
  });
  return unite(outputs);
}
