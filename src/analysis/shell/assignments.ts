// Evaluates assignments to shell variables, and exports them.

import { memo } from "../../memo.ts";
import { type Command, literalText, type Word } from "../../parsers/shell/syntax.ts";
import { DECLARATIONS } from "../assignments.ts";
import { madeOf, SOME_TEXT, type Text } from "../base/partial-text.ts";
import { dependOnVariable } from "../context/probes.ts";
import type { Place, Shell } from "../context/shell-state.ts";
import { watchNamed } from "../fallbacks/mentioned-files.ts";
import { nested } from "../state.ts";
import { combine, distinct, expandWord } from "./expand-words.ts";

/** The assignments that a command starts with, or that it declares. Gives the place of the first other word. */
export function assignFirst({ words }: Command, keyword: string, shell: Shell, mayBeSkipped: boolean): number {
  const setsArguments = keyword === "set" && shell.dialect === "posix";
  if (setsArguments)
    return /^[-+][a-z]/i.test(literalText(words[1]) ?? "") && !words.some((word) => literalText(word) === "--")
      ? words.length
      : 0;
  const declares = DECLARATIONS.has(keyword);
  const names: string[] = [];
  let first = Number(declares);
  for (; first < words.length; first++) {
    const word = words[first] ?? [];
    const name = assign(word, shell, mayBeSkipped) ?? (declares ? literalText(word) : undefined);
    if (name === undefined && !declares) break;
    if (name !== undefined) names.push(name);
    // As in `export "$line"` and `export $(cat file)`.
    else for (const cwd of shell.cwds) watchNamed({ shell, cwd }, expandWord(word, shell));
  }
  const has = (letter: string): boolean => names.some((name) => name.startsWith("-") && name.includes(letter));
  for (const name of names) {
    const defined = has("f") && shell.functions.get(name);
    if (defined) defined.isExported = true;
    else if (keyword === "export" || has("x") || first < words.length) exportVariable(name, shell);
    else if (/^(?:local|declare|typeset)$/.test(keyword) && !has("g")) shell.locals?.add(name);
  }
  return first;
}

export function store(name: string, values: Text[], shell: Shell, mayBeSkipped: boolean): void {
  const kept = mayBeSkipped ? (shell.variables.get(name) ?? []) : [];
  shell.variables.set(name, distinct([...kept, ...values]));
  const ever = memo(shell.record.assigned, name, () => new Map<string, Text>());
  for (const value of values) ever.set(value.text + (value.from ?? ""), value);
  for (const cwd of shell.cwds) shell.record.folders.add(cwd);
}

function exportVariable(name: string, shell: Shell): void {
  const values = shell.variables.get(name);
  if (values) for (const cwd of shell.cwds) setForAll({ shell, cwd }, name, values);
}

/** `NAME=value`, `NAME+=value` or `NAME[key]=value`. Gives the name, or undefined when the word is something else. */
function assign(word: Word, shell: Shell, mayBeSkipped: boolean): string | undefined {
  const [head] = word;
  if (head?.kind !== "text" || (head.quoted && shell.dialect === "posix")) return undefined;
  const [, name, sign] = /^([A-Za-z_]\w*)(\+?=|\[)/.exec(head.text) ?? [];
  if (name === undefined) return undefined;
  const at = sign === "[" ? word.findIndex((part) => part.kind === "text" && /\]\+?=/.test(part.text)) : 0;
  const first = word[at];
  if (first?.kind !== "text") return undefined;
  const value: Word = [{ ...first, text: first.text.slice(first.text.indexOf("=") + 1) }, ...word.slice(at + 1)];
  let values = expandWord(value, shell);
  if (sign === "+=") {
    dependOnVariable(shell.walk, name);
    values = combine(shell, shell.variables.get(name) ?? [{ text: "" }], values, (a, b) =>
      madeOf(a.text + b.text, [a, b]),
    );
  }
  store(name, values, shell, mayBeSkipped || sign === "[");
  // It may have been exported before this script began.
  for (const cwd of shell.cwds) shell.walk.recurse.followVariable({ shell, cwd }, name, values);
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
      ? expandWord(only, shell)
      : nested(shell.walk, () => shell.walk.recurse.evaluateCommands([command], shell));
  store(variable.name, values.length > 0 ? values : [SOME_TEXT], shell, mayBeSkipped);
  return true;
}

/** A variable that is set for other programs, any of which may run what it names. */
export function setForAll(place: Place, name: string, values: readonly Text[]): void {
  place.shell.walk.recurse.followVariable(place, name, values);
  watchNamed(place, values);
}
