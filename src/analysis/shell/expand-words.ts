// Expands a shell word to the list of values that it may have. These alternatives are called choices.
//
// After `if ...; then name=a; else name=b; fi`, the word `./$name.sh` has two choices, `./a.sh` and `./b.sh`, and both
// are followed. Choices multiply when words are joined or form a command, so their number is capped.

import { basename, dirname, expandHome, locate } from "../../machine/paths.ts";
import type { Part, Word } from "../../parsers/shell/syntax.ts";
import {
  deriveText,
  deriveUnknownText,
  type PartialText,
  QUOTED_STAR,
  UNKNOWN_PART,
  UNKNOWN_TEXT,
} from "../base/partial-text.ts";
import { dependOnVariable, editWithProbe } from "../context/probes.ts";
import { createChildShell, readScriptArguments, type ShellState } from "../context/shell-state.ts";
import { getFileKind } from "../files/file-queries.ts";
import { isNamedLikeCode } from "../languages.ts";
import { isRunner, programName, WRAPPERS } from "../programs.ts";
import { markIncomplete, spendSteps, withDepthLimit } from "../state.ts";
import { trackAssignedVariable, trackJoinedValue } from "./executed-variables.ts";

/** The most values of one word, and the most forms of one command, that are followed. */
export const MAX_CHOICES = 256;
/** The most values of one word that have unknown parts and name no code. See `mergeVagueValues`. */
const MOST_VAGUE = 8;
const COMBINATIONS = 12;
const COARSE_CHOICES = 4;
/** The longest value that joining variables may produce. */
const LONGEST_VALUE = 1 << 16;

type Variable = Extract<Part, { kind: "variable" }>;

/** Stands in for the values that were dropped because a word had too many. */
const THE_REST: PartialText = { text: UNKNOWN_PART, isTruncated: true };

function mostChoices({ context }: ShellState): number {
  return context.budget.isCoarse ? COARSE_CHOICES : MAX_CHOICES;
}

/**
 * Returns how many combinations of argument values are followed for a program. Most programs get a low limit, because
 * it is enough to see each value once. The pairing matters only if several words select a file together, as in
 * `npm --prefix $a run $b`.
 */
export function getCombinationLimit(program: string): number {
  const name = programName(program);
  return isRunner(name) && !WRAPPERS.has(name) ? MAX_CHOICES : COMBINATIONS;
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
  most = MAX_CHOICES,
): C[] {
  const results: C[] = [];
  if (left.length * right.length > Math.min(most, mostChoices(shell))) {
    for (let at = 0; at < Math.max(left.length, right.length); at++)
      results.push(join(left[at % left.length] as A, right[at % right.length] as B));
  } else for (const a of left) for (const b of right) results.push(join(a, b));
  spendSteps(shell.context, results.length);
  return results;
}

/** Merges surplus values that have unknown parts and name no code. Appending to a string in a loop creates many. */
function withFewVague(values: PartialText[]): PartialText[] {
  const vague =
    values.length > MOST_VAGUE
      ? values.filter(({ text, origin }) => !origin && text.includes(UNKNOWN_PART) && !isNamedLikeCode(text))
      : [];
  if (vague.length <= MOST_VAGUE) return values;
  const merged = new Set(vague.slice(MOST_VAGUE - 1));
  return [...values.filter((value) => !merged.has(value)), deriveUnknownText([...merged])];
}

/** Merges values that have the same text and origin, and caps their number at `MAX_CHOICES`. */
export function dedupeValues(values: PartialText[]): PartialText[] {
  if (values.length < 2) return values;
  const byText = new Map<string, PartialText>();
  for (const value of values) {
    const key = value.origin ? value.text + JSON.stringify(value.origin) : value.text;
    const known = byText.get(key);
    byText.set(key, known ? deriveText(value.text, [known, value]) : value);
  }
  const all = withFewVague([...byText.values()]);
  return all.length > MAX_CHOICES ? [THE_REST, ...all.slice(1 - MAX_CHOICES)] : all;
}

/** Returns the possible values of a word, without splitting them at spaces. */
export function expandWord(word: Word, shell: ShellState): PartialText[] {
  const [only] = word;
  // Most words are one piece of plain text, or one variable.
  if (word.length === 1 && only) {
    const own = spendSteps(shell.context, 1) ? expandPart(only, true, shell) : [UNKNOWN_TEXT];
    spendSteps(shell.context, own.reduce((sum, { text }) => sum + text.length, 0) >> 9);
    return own;
  }
  let values: PartialText[] = [{ text: "" }];
  for (const part of word) {
    const more = expandPart(part, part === word[0], shell);
    const isCut = values.length * more.length > mostChoices(shell) && Math.min(values.length, more.length) > 1;
    values = combineChoices(shell, values, more, (left, right) => {
      const text =
        left.text +
        (left.text.endsWith(UNKNOWN_PART) && right.text.startsWith(UNKNOWN_PART) ? right.text.slice(1) : right.text);
      const isTooLong = part.kind !== "text" && right.text.length > 64 && text.length > LONGEST_VALUE;
      if (isTooLong) markIncomplete(shell.context);
      const affordable = !isTooLong && spendSteps(shell.context, text.length >> 8);
      return affordable ? trackJoinedValue(deriveText(text, [left, right]), left, right) : UNKNOWN_TEXT;
    });
    if (isCut) values.push(THE_REST);
  }
  return values;
}

/** Whether text that contains spaces is the path of an existing file or folder. Such text is not split. */
function namesOneFile(text: string, { context, cwds }: ShellState): boolean {
  const paths = text.includes(" ") ? cwds.map((cwd) => locate(context.files.machine.platform, cwd, text)) : [];
  return paths.some((path) => !path.includes(UNKNOWN_PART) && getFileKind(context, path) !== "missing");
}

/** Returns the argument lists that a word may become. `"$@"` or an unquoted variable can give several, or none. */
export function expandArguments(word: Word, shell: ShellState): PartialText[][] {
  const [part] = word;
  const variable = word.length === 1 && part?.kind === "variable" ? part : undefined;
  if (variable && ["@", "*", "args"].includes(variable.name)) return [readScriptArguments(shell)];
  const splits = variable && !variable.quoted && shell.variables.has(variable.name);
  return expandWord(word, shell).map((value) => {
    if (!splits || namesOneFile(value.text, shell)) return [value];
    return value.text.split(" ").flatMap((text) => (text ? [{ ...value, text }] : []));
  });
}

function expandPart(part: Part, isFirst: boolean, shell: ShellState): PartialText[] {
  if (part.kind === "variable") return expandVariable(part, shell);
  if (part.kind === "text") {
    if (part.quoted && part.text === "*") return [QUOTED_STAR];
    return [{ text: isFirst && !part.quoted ? expandHome(part.text, shell.context.files.machine.home) : part.text }];
  }
  const output = withDepthLimit(shell.context, () =>
    shell.context.recurse.evaluateCommands(part.commands, createChildShell(shell, { isCaptured: true })),
  );
  return output.length > 0 ? output : [UNKNOWN_TEXT];
}

/** Returns the possible values of a variable, or undefined if none is known. */
function valuesOf(name: string, shell: ShellState): PartialText[] | undefined {
  dependOnVariable(shell.context, name);
  const assigned = shell.variables.get(name);
  // If both a settings file and the tool set the variable, either value may apply.
  const given =
    assigned?.some(({ setBy }) => setBy?.some((one) => one.name === name)) && shell.context.toolVariable(name);
  if (assigned) return given ? [...assigned, { text: given }] : assigned;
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
  const self = name === "BASH_SOURCE" || name === "PSCommandPath" ? shell.path : undefined;
  const own = name === "0" ? (shell.caller ?? shell.path) : self;
  const text = own ?? (name === "PSScriptRoot" && shell.path ? dirname(shell.path) : shell.context.toolVariable(name));
  return text === undefined ? undefined : [{ text }];
}

function expandVariable({ name, operator, operand }: Variable, shell: ShellState): PartialText[] {
  const operands = operand.length > 0 ? expandWord(operand, shell) : [{ text: "" }];
  const pattern = operands[0]?.text ?? "";
  // `$!` is a process id.
  if (name === "!" && operator === "" && operand.length === 0) return [UNKNOWN_TEXT];
  // Editors have their own variables: ${/}, ${env:HOME} and ${workspaceFolder:name}.
  if (name === "" && operator === "/") return [{ text: "/" }];
  const values = valuesOf(name === "env" && operator === ":" ? pattern : name, shell);
  if ([":-", "-", ":=", "="].includes(operator)) {
    const isSettled = values?.every(({ text, setBy }) => text !== "" && !text.includes(UNKNOWN_PART) && !setBy);
    const choices = values && isSettled ? values : [...(values ?? []), ...operands];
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
    const text = editWithProbe(shell.context, operator, [value.text, pattern], (one, by) => trimmed(one, operator, by));
    // A loop variable may hold a glob in place of its matches, and a trimmed glob would match different files.
    const isPiece = text !== value.text && text.includes("*");
    return text === UNKNOWN_PART || isPiece ? deriveUnknownText([value]) : { ...value, text };
  });
}

// Applies `${x%/*}` (the folder), `${x##*/}` (the file name), or the removal of a fixed prefix or suffix.
// The result of any other operator or pattern is unknown.
function trimmed(text: string, operator: string, pattern: string): string {
  if (operator === "%" && pattern === "/*") return text.includes("/") ? text.slice(0, text.lastIndexOf("/")) : text;
  if (operator === "##" && pattern === "*/") return basename(text);
  if (pattern.includes("*") || pattern.includes("?")) return UNKNOWN_PART;
  if (operator.startsWith("%")) return text.endsWith(pattern) ? text.slice(0, text.length - pattern.length) : text;
  return operator.startsWith("#") ? text.slice(text.startsWith(pattern) ? pattern.length : 0) : UNKNOWN_PART;
}
