// Evaluates the builtins that change the shell's variables, arguments or working folder, such as `read` and `cd`.

import { isGlob } from "../../machine/globs.ts";
import { normalize } from "../../machine/paths.ts";
import { getLiteralText, type Word } from "../../parsers/shell/syntax.ts";
import { deriveUnknownText, type PartialText, UNKNOWN_TEXT } from "../base/partial-text.ts";
import { dependOnVariable } from "../context/project-lookups.ts";
import { readScriptArguments, type ShellState } from "../context/shell-state.ts";
import { markIncomplete } from "../context/trace-context.ts";
import { getFileKind } from "../files/file-queries.ts";
import { expandGlob } from "../files/match-globs.ts";
import { isResolved, resolvePath } from "../files/resolve-path.ts";
import { setVariable } from "./assignments.ts";
import { combineChoices, dedupeValues, expandArguments, MAX_CHOICES } from "./expand-words.ts";

const FOLDER_CHANGERS = new Set(["cd", "chdir", "set-location"]);
const FOLDER_PUSHERS = new Set(["pushd", "push-location"]);
const FOLDER_POPPERS = new Set(["popd", "pop-location"]);
const LINE_READERS = new Set(["read", "mapfile", "readarray", "getopts"]);

/** Evaluates `for name in words`. The variable may be any of the words, or any file that a glob among them matches. */
export function assignLoopVariable([, name, keyword, ...items]: Word[], shell: ShellState): void {
  const listValues = items.flatMap((item) => expandArguments(item, shell).flat());
  const values = (keyword ? listValues : readScriptArguments(shell)).flatMap((value) => {
    const paths = isGlob(value.text) ? shell.cwds.map((cwd) => resolvePath({ shell, cwd }, value.text)) : [];
    // A pattern that ends in a slash matches only folders.
    const suffix = value.text.endsWith("/") ? "/." : "";
    const files = paths.filter(isResolved).flatMap((path) => expandGlob(shell.context, path + suffix).map(normalize));
    // If there are too many matches to keep as values, keep the pattern. It is expanded where the variable is used.
    const choices = files.length > MAX_CHOICES / 2 ? paths.filter(isResolved) : files;
    return choices.length > 0 ? choices.map((text) => ({ ...value, text })) : [value];
  });
  setVariable(getLiteralText(name) ?? "", values.length > 0 ? values : [UNKNOWN_TEXT], shell, false);
}

/** Returns the folders that the shell keeps in a variable: OLDPWD for the last one, or DIRSTACK for those of `pushd`. */
function readFolders({ context, variables }: ShellState, name: string): PartialText[] {
  dependOnVariable(context, name);
  return variables.get(name) ?? [];
}

/** Adds the working folders to such a variable. `setVariable` would take them for words that may name code. */
function saveFolders(shell: ShellState, name: string, keepsEarlier: boolean): void {
  const earlier = keepsEarlier ? (shell.variables.get(name) ?? []) : [];
  shell.variables.set(name, dedupeValues([...earlier, ...shell.cwds.map((text) => ({ text }))]));
}

/** Returns the possible operands of `cd` or `pushd`. */
function listFolderOperands(argvs: PartialText[][], shell: ShellState): PartialText[] {
  return argvs.flatMap((argv) => {
    const operand = argv.slice(1).find(({ text }) => !/^(?:--|-[PLe]+|\/d|-Path)$/.test(text)) ?? { text: "~" };
    if (operand.text === "-") return readFolders(shell, "OLDPWD");
    const bases = /^\w/.test(operand.text) ? (shell.variables.get("CDPATH") ?? []) : [];
    return [
      operand,
      ...bases.flatMap(({ text }) => text.split(":").map((base) => ({ text: `${base || "."}/${operand.text}` }))),
    ];
  });
}

function changeFolder(operands: PartialText[], shell: ShellState, mayBeUndone: boolean): void {
  const { context } = shell;
  if (operands.length === 0) return;
  const targets = combineChoices(shell, shell.cwds, operands, (cwd, target) => {
    const path = resolvePath({ shell, cwd }, target.text);
    if (path === undefined)
      shell.unknownCwd = { ...target, text: /^[/~\0]/.test(target.text) ? target.text : `${cwd}/${target.text}` };
    return path === undefined ? [path] : expandGlob(context, path);
  }).flat();
  const resolved = targets.filter((target) => target !== undefined);
  // A `cd` that fails leaves the folder as it was.
  const mayStay = mayBeUndone || !targets.every((target) => target && getFileKind(context, target) === "folder");
  if (!mayStay) shell.unknownCwd = undefined;
  saveFolders(shell, "OLDPWD", mayStay);
  const cwds = [...new Set([...resolved, ...(mayStay ? shell.cwds : [])])];
  const existing = cwds.filter((cwd) => getFileKind(context, cwd) === "folder");
  if (existing.length > MAX_CHOICES) markIncomplete(context);
  shell.cwds = (existing.length > 0 ? existing : cwds).slice(0, MAX_CHOICES);
}

/** Follows the text of each `name=text`, since the script may use the alias. */
function followAliases(words: PartialText[], shell: ShellState): void {
  for (const word of words.filter(({ text }) => text.includes("=")))
    for (const cwd of shell.cwds) {
      const code = { ...word, text: word.text.slice(word.text.indexOf("=") + 1) };
      shell.context.recurse.followCode({ shell, cwd, argv: [], input: [] }, code, shell.dialect, []);
    }
}

/** Evaluates the command if it is one of these builtins. Returns false for any other command. */
export function evaluateBuiltin(
  keyword: string,
  argvs: PartialText[][],
  input: PartialText[],
  shell: ShellState,
  mayBeSkipped: boolean,
): boolean {
  const [argv = []] = argvs;
  if (FOLDER_CHANGERS.has(keyword)) changeFolder(listFolderOperands(argvs, shell), shell, mayBeSkipped);
  else if (FOLDER_PUSHERS.has(keyword)) {
    saveFolders(shell, "DIRSTACK", true);
    changeFolder(listFolderOperands(argvs, shell), shell, true);
  } else if (FOLDER_POPPERS.has(keyword)) changeFolder(readFolders(shell, "DIRSTACK"), shell, true);
  else if (keyword === "shift" && mayBeSkipped) shell.isShifted = true;
  else if (keyword === "shift") shell.args = readScriptArguments(shell).slice(Number(argv[1]?.text ?? 1));
  else if (keyword === "set") {
    const newArgs = argvs.flatMap((words) => words.slice(words.findIndex(({ text }) => text === "--") + 1 || 1));
    shell.isShifted ||= mayBeSkipped || argvs.length > 1;
    shell.args = mayBeSkipped ? [...newArgs, ...readScriptArguments(shell)] : newArgs;
    setVariable("@", newArgs, shell, true);
  } else if (LINE_READERS.has(keyword) || (keyword === "printf" && argv[1]?.text === "-v")) {
    const value = deriveUnknownText(
      keyword === "printf" ? argv.slice(3) : keyword === "getopts" ? readScriptArguments(shell) : input,
    );
    const names = (keyword === "printf" ? argv.slice(2, 3) : argv.slice(1)).map(({ text }) => text);
    for (const name of [...names, keyword === "getopts" ? "OPTARG" : "REPLY"])
      if (/^[A-Za-z_]\w*$/.test(name)) setVariable(name, [value], shell, mayBeSkipped);
  } else if (keyword === "exec" && argv.length === 1) shell.stdin = [...(shell.stdin ?? []), ...input];
  else if (keyword === "alias") followAliases(argvs.flat(), shell);
  else return false;
  return true;
}
