// Walks shell commands, keeping track of variables and the current folder. Every branch is taken.
import { isDigit, isWordCharacter, skipWhile } from "../formats/characters.ts";
import { OPENERS, type ParsedShell } from "../formats/shell/parser.ts";
import { type Command, literalText, type Word } from "../formats/shell/syntax.ts";
import { combine, distinct, expandArguments, expandWord, MAX_CHOICES } from "./expand.ts";
import { invoke } from "./invoke.ts";
import { kindOf } from "./loading.ts";
import { contentsOf, isConcrete, matching, pathOf } from "./paths.ts";
import { argumentsOf, childOf, nested, type Shell, SOME_TEXT, spend, type Text, TOO_COMPLEX } from "./state.ts";

const DECLARATIONS = new Set(["export", "local", "readonly", "declare", "typeset", "set"]);
const FOLDER_CHANGERS = new Set(["cd", "pushd", "chdir", "set-location"]);
const MAX_CWDS = 8;

export function evaluateParsed({ commands, complete }: ParsedShell, shell: Shell): Text[] {
  if (!complete) shell.walk.trace.limit ??= TOO_COMPLEX;
  return nested(shell.walk, () => evaluate(commands, shell));
}

/** Gives what the commands may print. */
function evaluate(commands: Command[], shell: Shell): Text[] {
  const printed: Text[] = [];
  let piped: Text[] = [];
  let branches = 0;
  let joinedBy: Command["next"] = ";";
  for (const command of commands) {
    if (!spend(shell.walk, 1)) break;
    let start = 0;
    let keyword = literalText(command.words[0]) ?? "";
    // A function's body may never run, or not yet, so braces count as a branch too.
    for (; OPENERS.has(keyword); keyword = literalText(command.words[++start]) ?? "") {
      if (keyword === "if" || keyword === "{") branches++;
    }
    if (keyword === "case") branches++;
    if (keyword === "fi" || keyword === "esac" || keyword === "}") branches--;
    const mayBeSkipped = branches > 0 || joinedBy === "||" || (joinedBy === "&&" && command.next !== "&&");
    const output = evaluateCommand(
      start > 0 ? { ...command, words: command.words.slice(start) } : command,
      shell,
      piped,
      mayBeSkipped,
    );
    piped = command.next === "|" ? output : [];
    if (command.next !== "|" && output.length > 0) printed.push(...output.slice(0, MAX_CHOICES));
    joinedBy = command.next;
  }
  return distinct(printed);
}

function evaluateCommand(command: Command, shell: Shell, piped: Text[], mayBeSkipped: boolean): Text[] {
  const { subshell, words } = command;
  const keyword = literalText(words[0])?.toLowerCase() ?? "";
  if (subshell) return nested(shell.walk, () => evaluate(subshell, childOf(shell)));
  if (command.defines || keyword === "for") {
    if (command.defines) shell.functions.add(literalText(words.at(-1)) ?? "");
    else assignLoop(words, shell);
    return [];
  }
  const declares = DECLARATIONS.has(keyword);
  let first = declares ? 1 : 0;
  for (; first < words.length; first++) if (!assign(words[first] ?? [], shell, mayBeSkipped) && !declares) break;
  if (assignPowerShell(words, shell, mayBeSkipped)) return [];

  const input = inputOf(command, shell, piped);
  let argvs: Text[][] = [[]];
  for (const word of words.slice(first)) {
    const choices = expandArguments(word, shell, evaluate);
    const [only] = choices;
    if (only && choices.length === 1) for (const argv of argvs) for (const value of only) argv.push(value);
    else argvs = combine(shell, argvs, choices, (argv, more) => argv.concat(more));
    if (!spend(shell.walk, argvs.length * (choices.length > 1 ? (argvs[0]?.length ?? 0) : (only?.length ?? 0))))
      return [];
  }
  if (first >= words.length) return declares ? [] : input;
  if (FOLDER_CHANGERS.has(keyword)) changeFolder(argvs, shell, mayBeSkipped || keyword === "pushd");
  else if (keyword === "shift")
    shell.args = mayBeSkipped ? shell.args : argumentsOf(shell).slice(Number(argvs[0]?.[1]?.text ?? 1));
  else if (keyword !== "popd") {
    return combine(shell, shell.cwds, argvs, (cwd, argv) => invoke({ shell, cwd, argv, input })).flat();
  }
  return [];
}

function inputOf({ inputFile, inputText }: Command, shell: Shell, piped: Text[]): Text[] {
  if (inputText) return expandWord(inputText, shell, evaluate);
  if (!inputFile) return piped;
  return combine(shell, shell.cwds, expandWord(inputFile, shell, evaluate), (cwd, value) =>
    contentsOf({ shell, cwd }, value),
  );
}

function store(name: string, values: Text[], shell: Shell, mayBeSkipped: boolean): void {
  const kept = mayBeSkipped ? (shell.variables.get(name) ?? []) : [];
  shell.variables.set(name, distinct([...kept, ...values]));
}

/** `NAME=value`. False when the word is something else. */
function assign([head, ...rest]: Word, shell: Shell, mayBeSkipped: boolean): boolean {
  if (head?.kind !== "text" || (head.quoted && shell.dialect === "posix")) return false;
  const end = skipWhile(head.text, 0, isWordCharacter);
  if (end === 0 || head.text[end] !== "=" || isDigit(head.text.charAt(0))) return false;
  const value: Word = [{ ...head, text: head.text.slice(end + 1) }, ...rest];
  store(head.text.slice(0, end), expandWord(value, shell, evaluate), shell, mayBeSkipped);
  return true;
}

/** `$name = value`, where the value is one word or a command. */
function assignPowerShell([target, sign, ...rest]: Word[], shell: Shell, mayBeSkipped: boolean): boolean {
  const variable = target?.[0];
  if (shell.dialect !== "windows" || variable?.kind !== "variable" || literalText(sign) !== "=") return false;
  const [only] = rest;
  const values =
    only && rest.length === 1
      ? expandWord(only, shell, evaluate)
      : nested(shell.walk, () => evaluate([{ words: rest, next: ";" }], shell));
  store(variable.name, values.length > 0 ? values : [SOME_TEXT], shell, mayBeSkipped);
  return true;
}

/** `for name in words`: the variable may be any of them, and `hooks.d/*.sh` any file that matches. */
function assignLoop([, name, , ...items]: Word[], shell: Shell): void {
  const written = items.flatMap((item) => expandWord(item, shell, evaluate));
  const values = written.flatMap((value) => {
    const paths = value.text.includes("*") ? shell.cwds.map((cwd) => pathOf({ shell, cwd }, value.text)) : [];
    const files = paths.filter(isConcrete).flatMap((path) => matching(shell, path));
    return files.length > 0 ? files.map((text) => ({ text })) : [value];
  });
  if (values.length > MAX_CHOICES) shell.visit.script?.notes.add("a loop over too many values is not followed in full");
  store(literalText(name) ?? "", values.length > 0 ? values : [SOME_TEXT], shell, false);
}

function changeFolder(argvs: Text[][], shell: Shell, mayBeUndone: boolean): void {
  const targets = combine(shell, shell.cwds, argvs, (cwd, argv) => {
    const target = argv.slice(1).find(({ text }) => !["--", "-P", "-L", "/d", "-Path"].includes(text));
    return pathOf({ shell, cwd }, target?.text ?? "~");
  });
  const known = targets.filter((target) => target !== undefined);
  // A `cd` that fails leaves the folder as it was.
  const stays = mayBeUndone || !targets.every((to) => to && (!isConcrete(to) || kindOf(shell.walk, to) === "folder"));
  shell.cwds = [...new Set([...known, ...(stays ? shell.cwds : [])])].slice(0, MAX_CWDS);
}
