// Evaluates assignments to shell variables, and exports them.

import { memo } from "../../memo.ts";
import { type Command, getLiteralText, type Word, type WordPart } from "../../parsers/shell/syntax.ts";
import { deriveText, type PartialText, UNKNOWN_TEXT } from "../base/partial-text.ts";
import { dependOnVariable } from "../context/project-lookups.ts";
import type { ShellAndCwd, ShellState } from "../context/shell-state.ts";
import { withDepthLimit } from "../context/trace-context.ts";
import { followNamedModule, watchMentionedFiles } from "../fallbacks/mentioned-files.ts";
import { DECLARATION_KEYWORDS } from "../tables/declaration-keywords.ts";
import { combineChoices, dedupeValues, expandWord } from "./expand-words.ts";

/**
 * Evaluates the assignments at the start of a command (`A=1 cmd`) or after a keyword (`export A=1`). Returns the index
 * of the first word that remains to be evaluated.
 */
export function evaluateAssignments(
  { words }: Command,
  keyword: string,
  shell: ShellState,
  mayBeSkipped: boolean,
): number {
  const setsArguments = keyword === "set" && shell.dialect === "posix";
  if (setsArguments)
    return /^[-+][a-z]/i.test(getLiteralText(words[1]) ?? "") && !words.some((word) => getLiteralText(word) === "--")
      ? words.length
      : 0;
  const declares = DECLARATION_KEYWORDS.has(keyword);
  const names: string[] = [];
  let index = Number(declares);
  for (; index < words.length; index++) {
    const word = words[index] ?? [];
    const name = evaluateAssignment(word, shell, mayBeSkipped) ?? (declares ? getLiteralText(word) : undefined);
    if (name === undefined && !declares) break;
    if (name !== undefined) names.push(name);
    // The word is computed, as in `export "$line"` or `export $(cat file)`, so watch any code that it mentions.
    else for (const cwd of shell.cwds) watchMentionedFiles({ shell, cwd }, expandWord(word, shell));
  }
  const hasFlag = (letter: string): boolean => names.some((name) => name.startsWith("-") && name.includes(letter));
  for (const name of names) {
    const shellFunction = hasFlag("f") && shell.functions.get(name);
    if (shellFunction) shellFunction.isExported = true;
    else if (keyword === "export" || hasFlag("x") || index < words.length) exportVariable(name, shell);
    else if (/^(?:local|declare|typeset)$/.test(keyword) && !hasFlag("g")) shell.locals?.add(name);
  }
  return index;
}

/** Assigns possible values to a variable. If the assignment may be skipped, the earlier values remain possible too. */
export function setVariable(name: string, values: PartialText[], shell: ShellState, mayBeSkipped: boolean): void {
  const earlierValues = mayBeSkipped ? (shell.variables.get(name) ?? []) : [];
  shell.variables.set(name, dedupeValues([...earlierValues, ...values]));
  const history = memo(shell.record.assignedValues, name, () => new Map<string, PartialText>());
  for (const value of values) history.set(value.text + (value.sourceWords ?? ""), value);
  for (const cwd of shell.cwds) shell.record.folders.add(cwd);
}

function exportVariable(name: string, shell: ShellState): void {
  const values = shell.variables.get(name);
  if (values) for (const cwd of shell.cwds) followExportedVariable({ shell, cwd }, name, values);
}

/** The keys in `([a]=x [b]=y)` are no part of the array's values. */
function dropArrayKeys(part: WordPart): WordPart {
  return part.kind === "text" && !part.quoted ? { ...part, text: part.text.replace(/^\[[\w.-]+\]=/, "") } : part;
}

/** Evaluates `NAME=value`, `NAME+=value` or `NAME[key]=value`. Returns the name, or undefined for any other word. */
function evaluateAssignment(word: Word, shell: ShellState, mayBeSkipped: boolean): string | undefined {
  const [head] = word;
  if (head?.kind !== "text" || (head.quoted && shell.dialect === "posix")) return undefined;
  const [, name, sign] = /^([A-Za-z_]\w*)(\+?=|\[)/.exec(head.text) ?? [];
  if (name === undefined) return undefined;
  const valueIndex = sign === "[" ? word.findIndex((part) => part.kind === "text" && /\]\+?=/.test(part.text)) : 0;
  const valuePart = word[valueIndex];
  if (valuePart?.kind !== "text") return undefined;
  const value: Word = [
    { ...valuePart, text: valuePart.text.slice(valuePart.text.indexOf("=") + 1) },
    ...word.slice(valueIndex + 1),
  ];
  let values = expandWord(value.map(dropArrayKeys), shell);
  if (sign === "+=") {
    dependOnVariable(shell.context, name);
    values = combineChoices(shell, shell.variables.get(name) ?? [{ text: "" }], values, (a, b) =>
      deriveText(a.text + b.text, [a, b]),
    );
  }
  setVariable(name, values, shell, mayBeSkipped || sign === "[");
  // The variable may have been exported before this script began, so even a plain assignment can affect other programs.
  for (const cwd of shell.cwds) shell.context.recurse.followVariable({ shell, cwd }, name, values);
  return name;
}

/** Evaluates `$name = value`, where the value is one word or a command. Returns false for any other command. */
export function evaluatePowerShellAssignment(
  [target, sign, ...rest]: Word[],
  shell: ShellState,
  mayBeSkipped: boolean,
): boolean {
  const variable = target?.[0];
  if (shell.dialect !== "windows" || variable?.kind !== "variable" || getLiteralText(sign) !== "=") return false;
  const [firstWord] = rest;
  const command: Command = { offset: 0, words: rest, next: ";" };
  const values =
    firstWord && rest.length === 1
      ? expandWord(firstWord, shell)
      : withDepthLimit(shell.context, () => shell.context.recurse.evaluateCommands([command], shell));
  setVariable(variable.name, values.length > 0 ? values : [UNKNOWN_TEXT], shell, mayBeSkipped);
  return true;
}

/** Follows a variable that other programs inherit. Any of them may run a file that the value names. */
export function followExportedVariable(where: ShellAndCwd, name: string, values: readonly PartialText[]): void {
  where.shell.context.recurse.followVariable(where, name, values);
  for (const { text } of values) followNamedModule(where, text, name);
  watchMentionedFiles(where, values);
}
