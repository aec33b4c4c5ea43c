// Evaluates the builtins that change the shell's variables, arguments or working folder, such as `read` and `cd`.

import { isGlob } from "../../machine/globs.ts";
import { normalize } from "../../machine/paths.ts";
import { getLiteralText, type Word } from "../../parsers/shell/syntax.ts";
import { deriveUnknownText, type PartialText, UNKNOWN_TEXT } from "../base/partial-text.ts";
import { readScriptArguments, type ShellState } from "../context/shell-state.ts";
import { markIncomplete } from "../context/trace-context.ts";
import { getFileKind } from "../files/file-queries.ts";
import { expandGlob } from "../files/match-globs.ts";
import { isResolved, resolvePath } from "../files/resolve-path.ts";
import { setVariable } from "./assignments.ts";
import { combineChoices, expandArguments, MAX_CHOICES } from "./expand-words.ts";

const FOLDER_CHANGERS = new Set(["cd", "pushd", "chdir", "set-location"]);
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

function changeFolder(argvs: PartialText[][], shell: ShellState, mayBeUndone: boolean): void {
  const { context } = shell;
  const targets = combineChoices(shell, shell.cwds, argvs, (cwd, argv) => {
    const target = argv.slice(1).find(({ text }) => !["--", "-P", "-L", "/d", "-Path"].includes(text)) ?? { text: "~" };
    const path = resolvePath({ shell, cwd }, target.text);
    if (path === undefined)
      shell.unknownCwd = { ...target, text: /^[/~\0]/.test(target.text) ? target.text : `${cwd}/${target.text}` };
    return path === undefined ? [path] : expandGlob(context, path);
  }).flat();
  const resolved = targets.filter((target) => target !== undefined);
  // A `cd` that fails leaves the folder as it was.
  const mayStay = mayBeUndone || !targets.every((target) => target && getFileKind(context, target) === "folder");
  if (!mayStay) shell.unknownCwd = undefined;
  const cwds = [...new Set([...resolved, ...(mayStay ? shell.cwds : [])])];
  const existing = cwds.filter((cwd) => getFileKind(context, cwd) === "folder");
  if (existing.length > MAX_CHOICES) markIncomplete(context);
  shell.cwds = (existing.length > 0 ? existing : cwds).slice(0, MAX_CHOICES);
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
  if (FOLDER_CHANGERS.has(keyword)) changeFolder(argvs, shell, mayBeSkipped || keyword === "pushd");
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
  } else return keyword === "popd";
  return true;
}
