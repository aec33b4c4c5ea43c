// The commands that change the shell itself: its variables, its arguments and its folder.

import { isGlob } from "../../machine/globs.ts";
import { normalize } from "../../machine/paths.ts";
import { literalText, type Word } from "../../parsers/shell/syntax.ts";
import { SOME_TEXT, someOf, type Text } from "../base/partial-text.ts";
import { argumentsOf, type Shell } from "../context/shell-state.ts";
import { kindOf } from "../files/file-queries.ts";
import { matching } from "../files/match-globs.ts";
import { isKnown, pathOf } from "../files/resolve-path.ts";
import { cutShort } from "../state.ts";
import { store } from "./assignments.ts";
import { combine, expandArguments, MAX_CHOICES } from "./expand-words.ts";

const FOLDER_CHANGERS = new Set(["cd", "pushd", "chdir", "set-location"]);
const LINE_READERS = new Set(["read", "mapfile", "readarray", "getopts"]);

/** `for name in words`: the variable may be any of them, and `hooks.d/*.sh` any file that matches. */
export function assignLoop([, name, keyword, ...items]: Word[], shell: Shell): void {
  const listed = items.flatMap((item) => expandArguments(item, shell).flat());
  const values = (keyword ? listed : argumentsOf(shell)).flatMap((value) => {
    const paths = isGlob(value.text) ? shell.cwds.map((cwd) => pathOf({ shell, cwd }, value.text)) : [];
    // A pattern that ends in a slash matches only folders.
    const end = value.text.endsWith("/") ? "/." : "";
    const files = paths.filter(isKnown).flatMap((path) => matching(shell.walk, path + end).map(normalize));
    // With more matches than a word has values, the pattern stands for them all, and is matched where it is used.
    const kept = files.length > MAX_CHOICES / 2 ? paths.filter(isKnown) : files;
    return kept.length > 0 ? kept.map((text) => ({ ...value, text })) : [value];
  });
  store(literalText(name) ?? "", values.length > 0 ? values : [SOME_TEXT], shell, false);
}

function changeFolder(argvs: Text[][], shell: Shell, mayBeUndone: boolean): void {
  const { walk } = shell;
  const targets = combine(shell, shell.cwds, argvs, (cwd, argv) => {
    const target = argv.slice(1).find(({ text }) => !["--", "-P", "-L", "/d", "-Path"].includes(text)) ?? { text: "~" };
    const path = pathOf({ shell, cwd }, target.text);
    if (path === undefined)
      shell.lostIn = { ...target, text: /^[/~\0]/.test(target.text) ? target.text : `${cwd}/${target.text}` };
    return path === undefined ? [path] : matching(walk, path);
  }).flat();
  const known = targets.filter((target) => target !== undefined);
  // A `cd` that fails leaves the folder as it was.
  const stays = mayBeUndone || !targets.every((to) => to && kindOf(walk, to) === "folder");
  if (!stays) shell.lostIn = undefined;
  const cwds = [...new Set([...known, ...(stays ? shell.cwds : [])])];
  const live = cwds.filter((cwd) => kindOf(walk, cwd) === "folder");
  if (live.length > MAX_CHOICES) cutShort(walk);
  shell.cwds = (live.length > 0 ? live : cwds).slice(0, MAX_CHOICES);
}

/** False when the command is none of these. */
export function runBuiltin(
  keyword: string,
  argvs: Text[][],
  input: Text[],
  shell: Shell,
  mayBeSkipped: boolean,
): boolean {
  const [argv = []] = argvs;
  if (FOLDER_CHANGERS.has(keyword)) changeFolder(argvs, shell, mayBeSkipped || keyword === "pushd");
  else if (keyword === "shift" && mayBeSkipped) shell.isShifted = true;
  else if (keyword === "shift") shell.args = argumentsOf(shell).slice(Number(argv[1]?.text ?? 1));
  else if (keyword === "set") {
    const given = argvs.flatMap((one) => one.slice(one.findIndex(({ text }) => text === "--") + 1 || 1));
    shell.isShifted ||= mayBeSkipped || argvs.length > 1;
    shell.args = mayBeSkipped ? [...given, ...argumentsOf(shell)] : given;
    store("@", given, shell, true);
  } else if (LINE_READERS.has(keyword) || (keyword === "printf" && argv[1]?.text === "-v")) {
    const read = someOf(keyword === "printf" ? argv.slice(3) : keyword === "getopts" ? argumentsOf(shell) : input);
    const names = (keyword === "printf" ? argv.slice(2, 3) : argv.slice(1)).map(({ text }) => text);
    for (const name of [...names, keyword === "getopts" ? "OPTARG" : "REPLY"])
      if (/^[A-Za-z_]\w*$/.test(name)) store(name, [read], shell, mayBeSkipped);
  } else return keyword === "popd";
  return true;
}
