// Finds the commands in a package's binding.gyp and in the files that it includes. node-gyp runs them on install.
//
// Each action and each `<!(…)` command is a finding. So is a flag with shell syntax, a compiler that the file sets, and
// a condition that does more than compare. Sources and ordinary flags are not. GYP evaluates the file as Python, so a
// file with anything but plain values is reported as unreadable.
import type { Run } from "../../analysis/base/trace.ts";
import { LimitReached } from "../../machine/errors.ts";
import { dirname, join, resolve } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import { decodeAllWays } from "../../parsers/common/decode.ts";
import { Table, toStringList, type Value } from "../../parsers/common/value.ts";
import { parsePythonLiteral } from "../../parsers/python-literal.ts";
import type { Finding } from "../api/finding.ts";
import type { SettingsFile } from "../api/read-context.ts";
import { type Results, requestReferencedFiles } from "../api/results.ts";
import type { Format } from "../api/tool.ts";
import { createRuns } from "../shared/hooks/handler-commands.ts";
import { formatCommandLine } from "../shared/values/render.ts";

export const GYP_FILE: Format = {
  read: (bytes) => decodeAllWays(bytes).map((text) => ({ text, ...parsePythonLiteral(text) })),
};

/** The files that node-gyp includes by itself. */
const DEFAULT_INCLUDES = ["common.gypi", "config.gypi"];
/** `<(name)` and its forms for lists and for GYP's later phases. */
const VARIABLE = /[<>^]@?\(([\w.-]+)\)/g;
/** Matches up to the bracket of `<!(command)`, `<!@(command)` or `<!pymod_do_main(module arguments)`. */
const COMMAND_START = /[<>^]!@?([\w.-]*)\(/g;
/** Flags and names are pasted into the commands of a makefile, where these start another command or program. */
const SHELL_SYNTAX = /[`;|&\n]|\$[({][^\s(){}]*\s|\$\$|^[<>^!]|[<>^!]$|^-(?:fplugin|wrapper|specs|B)/;
/** A condition is evaluated as Python. Without its strings, one that only compares values has nothing but these. */
const COMPARISON = /^[\w\s=!<>()[\],+-]*$/;
const MAX_USED_VARIABLES = 100;
const MAX_EXPANDED_LENGTH = 10_000;

interface Command {
  file: SettingsFile;
  offset: number;
  /** What kind of command it is, such as `action`. */
  name: string;
  command: Run["command"];
  /** An action's input files, which its command can name as `<@(_inputs)`. */
  inputs?: string[];
}

/** What all the GYP files of one package contain. */
interface Build {
  commands: Command[];
  /** Every value that each variable is given, under any condition. */
  variables: Map<string, string[]>;
  /** The path of each file to read, with the file that names it. */
  paths: Map<string, SettingsFile>;
}

/** Returns the commands that a string has GYP run, and the text around them. */
function splitExpansions(text: string): { commands: Run["command"][]; rest: string } {
  const commands: Run["command"][] = [];
  let [rest, at] = ["", 0];
  for (const { 0: opening, 1: module, index } of text.matchAll(COMMAND_START)) {
    const start = index + opening.length;
    // A nested command stays in the text of the outer one, where `toShellText` makes it a substitution.
    if (index < at) continue;
    rest += `${text.slice(at, index)}_`;
    let depth = 1;
    for (at = start; at < text.length && depth > 0; at++) depth += Number(text[at] === "(") - Number(text[at] === ")");
    const command = text.slice(start, depth === 0 ? at - 1 : at).trim();
    commands.push(module ? `python -m ${command}` : command.startsWith("[") ? toArgv(command) : command);
  }
  return { commands, rest: rest + text.slice(at) };
}

/** GYP evaluates `<!([...])` as Python, which may be more than a list of words. */
function toArgv(code: string): string[] {
  const { value, problems } = parsePythonLiteral(code);
  return problems.length === 0 ? toStringList(value) : ["python", "-c", code];
}

function isComparison(condition: string): boolean {
  const code = condition.replace(/"[^"\\]*"|'[^'\\]*'/g, " ");
  // A formatted string can hold code, and so can a variable's value.
  return COMPARISON.test(code.replace(/\.split\(\)/g, "")) && !/\b(?:r?f|fr)["']|__|[<>^]@?\(/i.test(condition);
}

/** Adds what a value contains to `build`. `key` is the nearest key above it, without the suffix that says how to merge. */
function collect(build: Build, file: SettingsFile, key: string, value: Value, offset: number): void {
  const add = (name: string, command: Run["command"]): void =>
    void build.commands.push({ file, offset, name, command });
  if (value instanceof Table)
    for (const [fullKey, child] of value) {
      const childKey = fullKey.replace(/[%=+?]$/, "");
      if (key === "variables") memo(build.variables, childKey, () => []).push(toStringList(child).join(" "));
      for (const command of splitExpansions(fullKey).commands) add("expansion", command);
      const childOffset = value.getKeyOffset(fullKey);
      if (childKey === "action" && toStringList(child).length > 0) {
        const [command, inputs] = [toStringList(child), toStringList(value.get("inputs"))];
        build.commands.push({ file, offset: childOffset, name: "action", command, inputs });
      } else collect(build, file, childKey, child, childOffset);
    }
  else if (Array.isArray(value)) {
    const words = toStringList(value);
    if (key === "make_global_settings" && words.length > 1) add(words[0] ?? key, words.slice(1).join(" "));
    else for (const item of value) collect(build, file, key, item, offset);
  } else if (typeof value === "string") {
    const { commands, rest } = splitExpansions(value);
    for (const command of commands) add("expansion", command);
    const path = key === "includes" ? value : key === "dependencies" ? /^(.*\.gyp):/.exec(value)?.[1] : undefined;
    if (path) memo(build.paths, resolve(file.context.machine.platform, dirname(file.path), path), () => file);
    if (key.endsWith("conditions")) {
      if (!isComparison(rest)) add("condition", ["python", "-c", value]);
    } else if (!key.endsWith("/") && SHELL_SYNTAX.test(rest.replace(VARIABLE, "_"))) add(key, value);
  }
}

/** Returns the variables that a command uses, directly or through others, with all their values. */
function findUsedVariables({ variables }: Build, text: string, inputs: string[] = []): Table {
  const used = new Table();
  const texts = [text];
  for (const current of texts)
    for (const [, name = ""] of current.matchAll(VARIABLE)) {
      if (used.has(name) || used.size > MAX_USED_VARIABLES) continue;
      const values = name === "_inputs" ? [inputs.join(" ")] : variables.get(name);
      if (values) used.set(name, values);
      for (const value of values ?? []) texts.push(value);
    }
  return used;
}

/** Fills in the variables. One that GYP provides, or that is past the limit, is left for the shell as unknown. */
function toShellText(text: string, used: Table, folder: string, budget = { left: MAX_EXPANDED_LENGTH }): string {
  return text
    .replace(COMMAND_START, "$$(")
    .replaceAll("$(shell ", "$$(")
    .replace(VARIABLE, (_, name: string) => {
      if (name === "module_root_dir" || name === "DEPTH") return folder;
      const value = toStringList(used.get(name)).at(-1);
      budget.left -= 100 + (value?.length ?? 0);
      return value === undefined || budget.left < 0 ? "${GYP_VARIABLE}" : toShellText(value, used, folder, budget);
    });
}

function toFinding(
  build: Build,
  root: string,
  { file, offset, name, command, inputs }: Command,
): Finding<SettingsFile> {
  const isArgv = typeof command !== "string";
  const text = isArgv ? formatCommandLine(command[0] ?? "", command.slice(1)) : command;
  const used = findUsedVariables(build, text, inputs);
  if (used.size > MAX_USED_VARIABLES) throw new LimitReached(file.path, "a command that uses more than 100 variables");
  const otherFields = used.size > 0 ? Table.of({ variables: used }) : undefined;
  const expand = (word: string): string => toShellText(word, used, root);
  const runs = (): Run[] => {
    const folders = [...new Set([dirname(file.path), root])];
    const words = isArgv ? command.map(expand) : [];
    // An action's words may hold commands too, and a variable may stand for several words.
    const commands = !isArgv ? [expand(command)] : /[<>^][!@]/.test(text) ? [words, words.join(" ")] : [words];
    return commands.flatMap((one) => createRuns({ ...file.context, cwds: folders }, one));
  };
  const fields = Table.of({ command, variables: otherFields && used });
  return {
    kind: "finding",
    file,
    offset,
    when: "event",
    event: "gyp",
    name,
    type: "command",
    fields,
    text,
    isArgv,
    otherFields,
    runs,
  };
}

/** Takes the interpretations of a binding.gyp. The variables of one file apply in the others, so all are read first. */
export function* readBindingGyp(files: SettingsFile[]): Results {
  const [first] = files;
  if (!first) return;
  const root = dirname(first.path);
  const build: Build = {
    commands: [],
    variables: new Map(),
    paths: new Map([first.path, ...DEFAULT_INCLUDES.map((name) => join(root, name))].map((path) => [path, first])),
  };
  const collectFile = (file: SettingsFile): Results => {
    collect(build, file, "", file.root, 0);
    return [];
  };
  files.forEach(collectFile);
  for (const [path, namedIn] of build.paths)
    if (path !== first.path) yield requestReferencedFiles(namedIn, path, "", GYP_FILE, collectFile);
  for (const command of build.commands)
    yield { kind: "part", file: command.file, read: () => [toFinding(build, root, command)] };
}
