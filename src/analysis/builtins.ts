// The commands that change the shell itself: its variables, its arguments and its folder.
import { type Command, literalText, type Word } from "../formats/shell/syntax.ts";
import { isGlob } from "../machine/globs.ts";
import { memo } from "../memo.ts";
import { evaluate } from "./evaluate.ts";
import { combine, distinct, expandArguments, expandWord, MAX_CHOICES } from "./expand.ts";
import { TOO_MANY_CHOICES } from "./holes.ts";
import { kindOf } from "./loading.ts";
import { isConcrete, matching, pathOf } from "./paths.ts";
import { argumentsOf, madeOf, nested, type Shell, SOME_TEXT, someOf, type Text } from "./state.ts";
import { loadFrom, setForAll } from "./variables.ts";

const FOLDER_CHANGERS = new Set(["cd", "pushd", "chdir", "set-location"]);
const LINE_READERS = new Set(["read", "mapfile", "readarray", "getopts"]);
const FIRST_MAX_CWDS = 8;

export function store(name: string, values: Text[], shell: Shell, mayBeSkipped: boolean): void {
  const kept = mayBeSkipped ? (shell.variables.get(name) ?? []) : [];
  shell.variables.set(name, distinct([...kept, ...values], shell));
  if (!shell.walk.isWide) return;
  const ever = memo(shell.record.assigned, name, () => new Map<string, Text>());
  for (const value of values) ever.set(value.text + (value.from ?? ""), value);
  for (const cwd of shell.cwds) shell.record.folders.add(cwd);
}

export function exportVariable(name: string, shell: Shell): void {
  const values = shell.walk.isWide ? shell.variables.get(name) : undefined;
  if (values) for (const cwd of shell.cwds) setForAll({ shell, cwd }, name, values);
}

/** `NAME=value`, `NAME+=value` or `NAME[key]=value`. Gives the name, or undefined when the word is something else. */
export function assign(word: Word, shell: Shell, mayBeSkipped: boolean): string | undefined {
  const [head] = word;
  if (head?.kind !== "text" || (head.quoted && shell.dialect === "posix")) return undefined;
  const [, name, sign] = /^([A-Za-z_]\w*)(\+?=|\[)/.exec(head.text) ?? [];
  if (name === undefined || (sign !== "=" && !shell.walk.isWide)) return undefined;
  const at = sign === "[" ? word.findIndex((part) => part.kind === "text" && /\]\+?=/.test(part.text)) : 0;
  const first = word[at];
  if (first?.kind !== "text") return undefined;
  const value: Word = [{ ...first, text: first.text.slice(first.text.indexOf("=") + 1) }, ...word.slice(at + 1)];
  let values = expandWord(value, shell, evaluate);
  if (sign === "+=") {
    shell.walk.readVariables.add(name);
    values = combine(shell, shell.variables.get(name) ?? [{ text: "" }], values, (a, b) =>
      madeOf(a.text + b.text, [a, b]),
    );
  }
  store(name, values, shell, mayBeSkipped || sign === "[");
  // It may have been exported before this script began.
  if (shell.walk.isWide) for (const cwd of shell.cwds) loadFrom({ shell, cwd }, name, values);
  return name;
}

/** `$name = value`, where the value is one word or a command. */
export function assignPowerShell([target, sign, ...rest]: Word[], shell: Shell, mayBeSkipped: boolean): boolean {
  const variable = target?.[0];
  if (shell.dialect !== "windows" || variable?.kind !== "variable" || literalText(sign) !== "=") return false;
  const [only] = rest;
  const command: Command = { words: rest, next: ";" };
  const values =
    only && rest.length === 1
      ? expandWord(only, shell, evaluate)
      : nested(shell.walk, () => evaluate([command], shell));
  store(variable.name, values.length > 0 ? values : [SOME_TEXT], shell, mayBeSkipped);
  return true;
}

/** `for name in words`: the variable may be any of them, and `hooks.d/*.sh` any file that matches. */
export function assignLoop([, name, keyword, ...items]: Word[], shell: Shell): void {
  const { isWide } = shell.walk;
  const listed = items.flatMap((item) =>
    isWide ? expandArguments(item, shell, evaluate).flat() : expandWord(item, shell, evaluate),
  );
  const values = (isWide && !keyword ? argumentsOf(shell) : listed).flatMap((value) => {
    const isPattern = isWide ? isGlob(value.text) : value.text.includes("*");
    const paths = isPattern ? shell.cwds.map((cwd) => pathOf({ shell, cwd }, value.text)) : [];
    const files = paths.filter(isConcrete).flatMap((path) => matching(shell, path));
    // With more matches than a word has values, the pattern stands for them all, and is matched where it is used.
    const kept = isWide && files.length > MAX_CHOICES / 2 ? paths.filter(isConcrete) : files;
    return kept.length > 0 ? kept.map((text) => ({ ...value, text })) : [value];
  });
  store(literalText(name) ?? "", values.length > 0 ? values : [SOME_TEXT], shell, false);
}

function changeFolder(argvs: Text[][], shell: Shell, mayBeUndone: boolean): void {
  const { walk } = shell;
  const targets = combine(shell, shell.cwds, argvs, (cwd, argv) => {
    const target = argv.slice(1).find(({ text }) => !["--", "-P", "-L", "/d", "-Path"].includes(text)) ?? { text: "~" };
    const path = pathOf({ shell, cwd }, target.text);
    if (path === undefined && walk.isWide)
      shell.lostIn = { ...target, text: /^[/~\0]/.test(target.text) ? target.text : `${cwd}/${target.text}` };
    return path === undefined || !walk.isWide ? [path] : matching(shell, path);
  }).flat();
  const known = targets.filter((target) => target !== undefined);
  // A `cd` that fails leaves the folder as it was.
  const stays = mayBeUndone || !targets.every((to) => to && (!isConcrete(to) || kindOf(walk, to) === "folder"));
  if (!stays) shell.lostIn = undefined;
  const cwds = [...new Set([...known, ...(stays ? shell.cwds : [])])];
  // Without a project, any one folder in it shows that the hook needs one.
  const live = walk.isWide
    ? cwds.filter((cwd) =>
        isConcrete(cwd) ? kindOf(walk, cwd) === "folder" : cwd === cwds.findLast((one) => !isConcrete(one)),
      )
    : cwds;
  if (walk.isWide && live.length > MAX_CHOICES) walk.trace.limit ??= TOO_MANY_CHOICES;
  shell.cwds = (live.length > 0 ? live : cwds).slice(0, walk.isWide ? MAX_CHOICES : FIRST_MAX_CWDS);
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
  const { isWide } = shell.walk;
  if (FOLDER_CHANGERS.has(keyword)) changeFolder(argvs, shell, mayBeSkipped || keyword === "pushd");
  else if (keyword === "shift" && mayBeSkipped) shell.isShifted = isWide;
  else if (keyword === "shift") shell.args = argumentsOf(shell).slice(Number(argv[1]?.text ?? 1));
  else if (isWide && keyword === "set") {
    const given = argvs.flatMap((one) => one.slice(one.findIndex(({ text }) => text === "--") + 1 || 1));
    shell.isShifted ||= mayBeSkipped || argvs.length > 1;
    shell.args = mayBeSkipped ? [...given, ...argumentsOf(shell)] : given;
    store("@", given, shell, true);
  } else if (isWide && (LINE_READERS.has(keyword) || (keyword === "printf" && argv[1]?.text === "-v"))) {
    const read = someOf(keyword === "printf" ? argv.slice(3) : keyword === "getopts" ? argumentsOf(shell) : input);
    const names = (keyword === "printf" ? argv.slice(2, 3) : argv.slice(1)).map(({ text }) => text);
    for (const name of [...names, keyword === "getopts" ? "OPTARG" : "REPLY"])
      if (/^[A-Za-z_]\w*$/.test(name)) store(name, [read], shell, mayBeSkipped);
  } else return keyword === "popd";
  return true;
}
