// Shell words to the values they may have.
import type { Command, Part, Word } from "../formats/shell/syntax.ts";
import { basename, dirname, expandHome, locate } from "../machine/paths.ts";
import { kindOf } from "./loading.ts";
import { argumentsOf, childOf, nested, type Shell, spend, TOO_COMPLEX } from "./state.ts";
import { madeOf, SOME_TEXT, someOf, type Text, UNKNOWN } from "./text.ts";

/** How many values of one word, and how many readings of one command, are followed. */
export const MAX_CHOICES = 256;
const LONGEST_VALUE = 1 << 20;

export type Evaluate = (commands: Command[], shell: Shell) => Text[];
type Variable = Extract<Part, { kind: "variable" }>;

/** Stands for the values past that many. */
const THE_REST: Text = { text: UNKNOWN, isCut: true };

/** Every way to follow one of `left` with one of `right`. When those are too many, still every one of each. */
export function combine<A, B, C>(shell: Shell, left: A[], right: B[], join: (a: A, b: B) => C): C[] {
  const results: C[] = [];
  if (left.length * right.length > MAX_CHOICES) {
    for (let at = 0; at < Math.max(left.length, right.length); at++)
      results.push(join(left[at % left.length] as A, right[at % right.length] as B));
  } else for (const a of left) for (const b of right) results.push(join(a, b));
  spend(shell.walk, results.length);
  return results;
}

export function distinct(values: Text[]): Text[] {
  if (values.length < 2) return values;
  const byText = new Map<string, Text>();
  for (const value of values) {
    const key = value.origin ? value.text + JSON.stringify(value.origin) : value.text;
    const known = byText.get(key);
    byText.set(key, known ? madeOf(value.text, [known, value]) : value);
  }
  const all = [...byText.values()];
  return all.length > MAX_CHOICES ? [THE_REST, ...all.slice(1 - MAX_CHOICES)] : all;
}

/** The values of a word that is not split. */
export function expandWord(word: Word, shell: Shell, evaluate: Evaluate): Text[] {
  const [only] = word;
  // Most words are one short piece of plain text.
  if (word.length === 1 && only?.kind === "text" && only.text.length < 64)
    return spend(shell.walk, 1) ? expandPart(only, true, shell, evaluate) : [SOME_TEXT];
  let values: Text[] = [{ text: "" }];
  for (const part of word) {
    const more = expandPart(part, part === word[0], shell, evaluate);
    const isCut = values.length * more.length > MAX_CHOICES && Math.min(values.length, more.length) > 1;
    values = combine(shell, values, more, (left, right) => {
      const text = left.text + right.text;
      if (text.length > LONGEST_VALUE) shell.walk.trace.limit ??= TOO_COMPLEX;
      const affordable = text.length <= LONGEST_VALUE && spend(shell.walk, text.length >> 6);
      return affordable ? madeOf(text, [left, right]) : SOME_TEXT;
    });
    if (isCut) values.push(THE_REST);
  }
  return values;
}

/** A text with spaces in it that is the path of something is meant whole. */
function namesOneFile(text: string, { walk, cwds }: Shell): boolean {
  const paths = text.includes(" ") ? cwds.map((cwd) => locate(walk.files.machine.platform, cwd, text)) : [];
  return paths.some((path) => !path.includes(UNKNOWN) && kindOf(walk, path) !== "missing");
}

/** The argument lists that a word may become: `"$@"` and an unquoted variable give several arguments, or none. */
export function expandArguments(word: Word, shell: Shell, evaluate: Evaluate): Text[][] {
  const [part] = word;
  const variable = word.length === 1 && part?.kind === "variable" ? part : undefined;
  if (variable && ["@", "*", "args"].includes(variable.name)) return [argumentsOf(shell)];
  const splits = variable && !variable.quoted && shell.variables.has(variable.name);
  return expandWord(word, shell, evaluate).map((value) => {
    if (!splits || namesOneFile(value.text, shell)) return [value];
    return value.text.split(" ").flatMap((text) => (text ? [{ ...value, text }] : []));
  });
}

function expandPart(part: Part, isFirst: boolean, shell: Shell, evaluate: Evaluate): Text[] {
  if (part.kind === "variable") return expandVariable(part, shell, evaluate);
  if (part.kind === "text") {
    return [{ text: isFirst && !part.quoted ? expandHome(part.text, shell.walk.files.machine.home) : part.text }];
  }
  const output = nested(shell.walk, () => evaluate(part.commands, childOf(shell)));
  return output.length > 0 ? output : [SOME_TEXT];
}

function valuesOf(name: string, shell: Shell): Text[] | undefined {
  shell.walk.readVariables.add(name);
  const assigned = shell.variables.get(name);
  const given = assigned?.some(({ setBy }) => setBy?.some((one) => one.name === name)) && shell.walk.toolVariable(name);
  if (assigned) return given ? [...assigned, { text: given }] : assigned;
  if (name === "@" || name === "*")
    return [
      madeOf(
        argumentsOf(shell)
          .map(({ text }) => text)
          .join(" "),
        shell.args,
      ),
    ];
  if (name === "PWD") return shell.cwds.map((text) => ({ text }));
  if (Number(name) > 0)
    return (
      argumentsOf(shell)[Number(name) - 1] &&
      shell.args.slice(Number(name) - 1, shell.isShifted ? undefined : Number(name))
    );
  const self = name === "BASH_SOURCE" || name === "PSCommandPath" ? shell.path : undefined;
  const own = name === "0" ? (shell.caller ?? shell.path) : self;
  const text = own ?? (name === "PSScriptRoot" && shell.path ? dirname(shell.path) : shell.walk.toolVariable(name));
  return text === undefined ? undefined : [{ text }];
}

function expandVariable({ name, operator, operand }: Variable, shell: Shell, evaluate: Evaluate): Text[] {
  const operands = operand.length > 0 ? expandWord(operand, shell, evaluate) : [{ text: "" }];
  const pattern = operands[0]?.text ?? "";
  // The editors' ${/}, ${env:HOME} and ${workspaceFolder:name}.
  if (name === "" && operator === "/") return [{ text: "/" }];
  const values = valuesOf(name === "env" && operator === ":" ? pattern : name, shell);
  if ([":-", "-", ":=", "="].includes(operator)) {
    const isSettled = values?.every(({ text, setBy }) => text !== "" && !text.includes(UNKNOWN) && !setBy);
    const choices = values && isSettled ? values : [...(values ?? []), ...operands];
    if (operator.endsWith("=")) shell.variables.set(name, distinct(choices));
    return choices;
  }
  if (operator.endsWith("+")) return [...operands, { text: "" }];
  // `${!name}` may be any variable's value.
  if (name === "!") return [someOf([...shell.variables.values()].flat())];
  if (!values) return [SOME_TEXT];
  if (operator === "" || operator.endsWith("?") || name === "env" || name === "workspaceFolder") return values;
  return values.map((value) => {
    const text = trimmed(value.text, operator, pattern);
    return text === UNKNOWN ? someOf([value]) : { ...value, text };
  });
}

// Handles the folder and name idioms, and the removal of a fixed prefix or suffix.
function trimmed(text: string, operator: string, pattern: string): string {
  if (operator === "%" && pattern === "/*") return text.includes("/") ? text.slice(0, text.lastIndexOf("/")) : text;
  if (operator === "##" && pattern === "*/") return basename(text);
  if (pattern.includes("*") || pattern.includes("?")) return UNKNOWN;
  if (operator.startsWith("%")) return text.endsWith(pattern) ? text.slice(0, text.length - pattern.length) : text;
  return operator.startsWith("#") ? text.slice(text.startsWith(pattern) ? pattern.length : 0) : UNKNOWN;
}
