// Expands a shell word to the list of values that it may have. These alternatives are called choices.
//
// After `if ...; then name=a; else name=b; fi`, the word `./$name.sh` has two choices, `./a.sh` and `./b.sh`, and both
// are followed. Choices multiply when words are joined or form a command, so their number is capped.

import { basename, dirname, expandHome, makeAbsolute } from "../../machine/paths.ts";
import type { Word, WordPart } from "../../parsers/shell/syntax.ts";
import {
  deriveText,
  deriveUnknownText,
  type PartialText,
  QUOTED_STAR,
  UNKNOWN_PART,
  UNKNOWN_TEXT,
} from "../base/partial-text.ts";
import { dependOnVariable, editAndRecordLookup } from "../context/project-lookups.ts";
import { createChildShell, readScriptArguments, type ShellState } from "../context/shell-state.ts";
import { markIncomplete, spendSteps, withDepthLimit } from "../context/trace-context.ts";
import { getFileKind } from "../files/file-queries.ts";
import { isRunner, normalizeProgramName, WRAPPERS } from "../tables/known-programs.ts";
import { isNamedLikeCode } from "../tables/languages.ts";
import { trackAssignedVariable, trackJoinedValue } from "./executed-variables.ts";

/** The most values of one word, and the most forms of one command, that are followed. */
export const MAX_CHOICES = 256;
/** The most values of one word that have unknown parts and name no code. See `mergeVagueValues`. */
const MAX_VAGUE_VALUES = 8;
const DEFAULT_COMBINATION_LIMIT = 12;
const MAX_COARSE_CHOICES = 4;
/** The longest value that joining variables may produce. */
const MAX_VALUE_LENGTH = 1 << 16;

type Variable = Extract<WordPart, { kind: "variable" }>;

/** Stands in for the values that were dropped because a word had too many. */
const DROPPED_VALUES: PartialText = { text: UNKNOWN_PART, isTruncated: true };

function getChoiceLimit({ context }: ShellState): number {
  return context.budget.isCoarse ? MAX_COARSE_CHOICES : MAX_CHOICES;
}

/**
 * Returns how many combinations of argument values are followed for a program. Most programs get a low limit, because
 * it is enough to see each value once. The pairing matters only if several words select a file together, as in
 * `npm --prefix $a run $b`.
 */
export function getCombinationLimit(program: string): number {
  const name = normalizeProgramName(program);
  return isRunner(name) && !WRAPPERS.has(name) ? MAX_CHOICES : DEFAULT_COMBINATION_LIMIT;
}

/**
 * Joins every item of `left` with every item of `right`. If that would exceed `limit`, pairs them by index instead, so
 * that each item still appears at least once: [a, b, c] and [x, y] then give ax, by and cx.
 */
export function combineChoices<A, B, C>(
  shell: ShellState,
  left: A[],
  right: B[],
  join: (a: A, b: B) => C,
  limit = MAX_CHOICES,
): C[] {
  const results: C[] = [];
  if (left.length * right.length > Math.min(limit, getChoiceLimit(shell))) {
    for (let index = 0; index < Math.max(left.length, right.length); index++)
      results.push(join(left[index % left.length] as A, right[index % right.length] as B));
  } else for (const a of left) for (const b of right) results.push(join(a, b));
  spendSteps(shell.context, results.length);
  return results;
}

/** Merges surplus values that have unknown parts and name no code. Appending to a string in a loop creates many. */
function mergeVagueValues(values: PartialText[]): PartialText[] {
  const vague =
    values.length > MAX_VAGUE_VALUES
      ? values.filter(({ text, origin }) => !origin && text.includes(UNKNOWN_PART) && !isNamedLikeCode(text))
      : [];
  if (vague.length <= MAX_VAGUE_VALUES) return values;
  const merged = new Set(vague.slice(MAX_VAGUE_VALUES - 1));
  return [...values.filter((value) => !merged.has(value)), deriveUnknownText([...merged])];
}

/** Merges values that have the same text and origin, and caps their number at `MAX_CHOICES`. */
export function dedupeValues(values: PartialText[]): PartialText[] {
  if (values.length < 2) return values;
  const byText = new Map<string, PartialText>();
  for (const value of values) {
    const key = value.origin ? value.text + JSON.stringify(value.origin) : value.text;
    const existing = byText.get(key);
    byText.set(key, existing ? deriveText(value.text, [existing, value]) : value);
  }
  const unique = mergeVagueValues([...byText.values()]);
  return unique.length > MAX_CHOICES ? [DROPPED_VALUES, ...unique.slice(1 - MAX_CHOICES)] : unique;
}

/** Returns the possible values of a word, without splitting them at spaces. */
export function expandWord(word: Word, shell: ShellState): PartialText[] {
  const [firstPart] = word;
  // Most words are one piece of plain text, or one variable.
  if (word.length === 1 && firstPart) {
    const choices = spendSteps(shell.context, 1) ? expandPart(firstPart, true, shell) : [UNKNOWN_TEXT];
    spendSteps(shell.context, choices.reduce((sum, { text }) => sum + text.length, 0) >> 9);
    return choices;
  }
  let values: PartialText[] = [{ text: "" }];
  for (const part of word) {
    const partValues = expandPart(part, part === word[0], shell);
    const isTruncated =
      values.length * partValues.length > getChoiceLimit(shell) && Math.min(values.length, partValues.length) > 1;
    values = combineChoices(shell, values, partValues, (left, right) => {
      const text =
        left.text +
        (left.text.endsWith(UNKNOWN_PART) && right.text.startsWith(UNKNOWN_PART) ? right.text.slice(1) : right.text);
      const isTooLong = part.kind !== "text" && right.text.length > 64 && text.length > MAX_VALUE_LENGTH;
      if (isTooLong) markIncomplete(shell.context);
      const isAffordable = !isTooLong && spendSteps(shell.context, text.length >> 8);
      return isAffordable ? trackJoinedValue(deriveText(text, [left, right]), left, right) : UNKNOWN_TEXT;
    });
    if (isTruncated) values.push(DROPPED_VALUES);
  }
  return values;
}

/** Whether text that contains spaces is the path of an existing file or folder. Such text is not split. */
function isExistingPath(text: string, { context, cwds }: ShellState): boolean {
  const paths = text.includes(" ") ? cwds.map((cwd) => makeAbsolute(context.files.machine.platform, cwd, text)) : [];
  return paths.some((path) => !path.includes(UNKNOWN_PART) && getFileKind(context, path) !== "missing");
}

/** Returns the argument lists that a word may become. `"$@"` or an unquoted variable can give several, or none. */
export function expandArguments(word: Word, shell: ShellState): PartialText[][] {
  const [part] = word;
  const variable = word.length === 1 && part?.kind === "variable" ? part : undefined;
  if (variable && ["@", "*", "args"].includes(variable.name)) return [readScriptArguments(shell)];
  const splits = variable && !variable.quoted && shell.variables.has(variable.name);
  return expandWord(word, shell).map((value) => {
    if (!splits || isExistingPath(value.text, shell)) return [value];
    return value.text.split(" ").flatMap((text) => (text ? [{ ...value, text }] : []));
  });
}

function expandPart(part: WordPart, isFirst: boolean, shell: ShellState): PartialText[] {
  if (part.kind === "variable") return expandVariable(part, shell);
  if (part.kind === "text") {
    if (part.quoted && part.text === "*") return [QUOTED_STAR];
    // `~-` is the previous working folder, and `~+` the current one.
    const [, sign, rest] = (isFirst && !part.quoted && /^~([-+])(\/.*|$)/s.exec(part.text)) || [];
    const folders = sign && lookUpVariable(sign === "-" ? "OLDPWD" : "PWD", shell);
    if (folders) return folders.map(({ text }) => ({ text: text + rest }));
    return [{ text: isFirst && !part.quoted ? expandHome(part.text, shell.context.files.machine.home) : part.text }];
  }
  const output = withDepthLimit(shell.context, () =>
    shell.context.recurse.evaluateCommands(part.commands, createChildShell(shell, { isCaptured: true })),
  );
  return output.length > 0 ? output : [UNKNOWN_TEXT];
}

/** Returns the possible values of a variable, or undefined if none is known. */
function lookUpVariable(name: string, shell: ShellState): PartialText[] | undefined {
  dependOnVariable(shell.context, name);
  const assigned = shell.variables.get(name);
  // If both a settings file and the tool set the variable, either value may apply.
  const toolValue =
    assigned?.some(({ setBy }) => setBy?.some((setting) => setting.name === name)) &&
    shell.context.getToolVariable(name);
  if (assigned) return toolValue ? [...assigned, { text: toolValue }] : assigned;
  if (name === "@" || name === "*")
    return [
      deriveText(
        readScriptArguments(shell)
          .map(({ text }) => text)
          .join(" "),
        shell.args,
      ),
    ];
  if (name === "PWD") return shell.cwds.map((text) => ({ text }));
  if (Number(name) > 0)
    return (
      readScriptArguments(shell)[Number(name) - 1] &&
      shell.args.slice(Number(name) - 1, shell.isShifted ? undefined : Number(name))
    );
  const currentFile = name === "BASH_SOURCE" || name === "PSCommandPath" ? shell.path : undefined;
  const scriptPath = name === "0" ? (shell.caller ?? shell.path) : currentFile;
  const text =
    scriptPath ?? (name === "PSScriptRoot" && shell.path ? dirname(shell.path) : shell.context.getToolVariable(name));
  return text === undefined ? undefined : [{ text }];
}

function expandVariable({ name, operator, operand }: Variable, shell: ShellState): PartialText[] {
  const operands = operand.length > 0 ? expandWord(operand, shell) : [{ text: "" }];
  const pattern = operands[0]?.text ?? "";
  // `$!` is a process id.
  if (name === "!" && operator === "" && operand.length === 0) return [UNKNOWN_TEXT];
  // Editors have their own variables: ${/}, ${env:HOME} and ${workspaceFolder:name}.
  if (name === "" && operator === "/") return [{ text: "/" }];
  const values = lookUpVariable(name === "env" && operator === ":" ? pattern : name, shell);
  if ([":-", "-", ":=", "="].includes(operator)) {
    const isCertainlySet = values?.every(({ text, setBy }) => text !== "" && !text.includes(UNKNOWN_PART) && !setBy);
    const choices = values && isCertainlySet ? values : [...(values ?? []), ...operands];
    if (operator.endsWith("=")) {
      shell.variables.set(name, dedupeValues(choices));
      trackAssignedVariable(shell, name);
    }
    return choices;
  }
  if (operator.endsWith("+")) return [...operands, { text: "" }];
  // `${!name}` may be any variable's value.
  if (name === "!") return [deriveUnknownText([...shell.variables.values()].flat())];
  if (!values) return [UNKNOWN_TEXT];
  if (operator === "" || operator.endsWith("?") || name === "env" || name === "workspaceFolder") return values;
  return values.map((value) => {
    const text = editAndRecordLookup(shell.context, operator, [value.text, pattern], (original, affix) =>
      applyTrimOperator(original, operator, affix),
    );
    // A loop variable may hold a glob in place of its matches, and a trimmed glob would match different files.
    const isTrimmedGlob = text !== value.text && text.includes("*");
    return text === UNKNOWN_PART || isTrimmedGlob ? deriveUnknownText([value]) : { ...value, text };
  });
}

// Applies `${x%/*}` (the folder), `${x##*/}` (the file name), or the removal of a fixed prefix or suffix.
// The result of any other operator or pattern is unknown.
function applyTrimOperator(text: string, operator: string, pattern: string): string {
  if (operator === "%" && pattern === "/*") return text.includes("/") ? text.slice(0, text.lastIndexOf("/")) : text;
  if (operator === "##" && pattern === "*/") return basename(text);
  if (pattern.includes("*") || pattern.includes("?")) return UNKNOWN_PART;
  if (operator.startsWith("%")) return text.endsWith(pattern) ? text.slice(0, text.length - pattern.length) : text;
  return operator.startsWith("#") ? text.slice(text.startsWith(pattern) ? pattern.length : 0) : UNKNOWN_PART;
}
