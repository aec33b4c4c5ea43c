// Reads Codex's .rules files, which decide the commands that run outside the sandbox without a prompt. They are
// Starlark programs, and nearly always plain lists of calls such as `prefix_rule(pattern=["git"], decision="allow")`.
import { findItemStarts, isOpeningBracket, isString, type Tokens, tokenize } from "../../analysis/source/tokens.ts";
import { decodeAllWays } from "../../parsers/common/decode.ts";
import { type Problem, Table, toList, toStringList, type Value } from "../../parsers/common/value.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Format, Interpretation } from "../api/tool.ts";
import { rateCommandPattern } from "../shared/settings/command-patterns.ts";
import { createDenyFinding, readAllowRule } from "../shared/settings/permission-rules.ts";
import { renderValue } from "../shared/values/render.ts";

const EVENT = "prefix_rule";
/** The built-in functions that allow no command. */
const OTHER_FUNCTIONS = ["host_executable", "network_rule"];
const PARAMETERS = ["pattern", "decision", "justification", "match", "not_match"];
const DECISIONS = ["allow", "prompt", "forbidden"];
/** Matches the escapes that the tokenizer decodes as Starlark does. */
const DECODED_ESCAPE = /\\(?:[\\"'n]|x[0-7][\da-fA-F]|u[\da-fA-F]{4})/g;
/** Codex writes these when it saves an approved command, so they are respelled for the tokenizer. */
const RESPELLED_ESCAPES: Readonly<Record<string, string>> = { "\\t": "\\x09", "\\r": "\\x0d" };
/** A pattern's alternatives multiply. A rule that stands for more commands than this is reported. */
const MAX_COMMANDS = 256;

/** Parses an argument or a list item that is a string, or lists of strings. Returns undefined for other expressions. */
function parseLiteral(tokens: Tokens, start: number, depth = 0): Value | undefined {
  const { list, matchingBracket } = tokens;
  const token = list[start] ?? "";
  const end = token === "[" ? (matchingBracket[start] ?? start) : start;
  if (![",", ")", "]"].includes(list[end + 1] ?? "")) return undefined;
  if (isString(token)) return token.slice(1);
  if (token !== "[" || depth > 1) return undefined;
  const items = findItemStarts(tokens, start).map((item) => parseLiteral(tokens, item, depth + 1));
  return items.every((item) => item !== undefined) ? items : undefined;
}

/** Returns the arguments of a statement by name, if it is one call whose arguments are all literals. */
function parseCall(tokens: Tokens, start: number, end: number, offset: number): Table | undefined {
  const { list, matchingBracket } = tokens;
  if (list[start + 1] !== "(" || matchingBracket[start + 1] !== end - 1) return undefined;
  const call = Table.at(offset);
  for (const [position, item] of findItemStarts(tokens, start + 1).entries()) {
    const isNamed = list[item + 1] === "=";
    const value = parseLiteral(tokens, isNamed ? item + 2 : item);
    if (value === undefined) return undefined;
    call.set((isNamed ? list[item] : PARAMETERS[position]) ?? "", value);
  }
  return call;
}

/** Tokenizes the text. A string with any other escape than those above becomes one token that is no literal. */
function tokenizeRules(text: string, offsets: number[]): Tokens {
  const tokens = tokenize(text, "python", offsets);
  for (const [index, token] of tokens.list.entries()) {
    const source = isString(token) ? text.slice(offsets[index], offsets[index + 1]).trim() : "";
    if (!source.startsWith("r") && source.replace(DECODED_ESCAPE, "").includes("\\"))
      tokens.list[index] = `(${source})`;
  }
  return tokens;
}

function hasKnownDecision(call: Table): boolean {
  return !call.has("decision") || DECISIONS.includes(call.string("decision") ?? "");
}

/** Lists the plain rules under `rules`, and each statement that would have to be evaluated under `computed`. */
function parseRules(rawText: string): Interpretation {
  const text = rawText.replace(/\r\n?/g, "\n").replace(/\\./g, (pair) => RESPELLED_ESCAPES[pair] ?? pair);
  const offsets: number[] = [];
  const tokens = tokenizeRules(text, offsets);
  const { list, matchingBracket } = tokens;
  const [value, problems] = [new Table(), [] as Problem[]];
  for (let start = 0, end = 0; start < list.length; start = ++end) {
    const offset = offsets[start] ?? 0;
    while (end < list.length && list[end] !== ";")
      end = (isOpeningBracket(list[end]) ? (matchingBracket[end] ?? end) : end) + 1;
    const call = parseCall(tokens, start, end, offset);
    if (end > list.length) problems.push({ cause: "a bracket is never closed", offset });
    else if (call && list[start] === EVENT && hasKnownDecision(call)) value.append("rules", call, offset);
    else if (end > start && !(call && OTHER_FUNCTIONS.includes(list[start] ?? "")))
      value.append("computed", formatStatement(list.slice(start, end)), offset);
  }
  return { text, value, problems };
}

function formatStatement(tokens: readonly string[]): string {
  return tokens.map((token) => (isString(token) ? JSON.stringify(token.slice(1)) : token)).join(" ");
}

export const RULES_FILE: Format = {
  read: (bytes) => decodeAllWays(bytes).map(parseRules),
};

/** Lists the commands that a pattern stands for, each as its words. Returns undefined if there are too many. */
function listCommands(pattern: readonly Value[]): string[][] | undefined {
  const choices = pattern.map(toStringList);
  if (choices.reduce((count, { length }) => count * Math.max(length, 1), 1) > MAX_COMMANDS) return undefined;
  let commands: string[][] = [[]];
  for (const words of choices) {
    if (words.length !== 1) commands = commands.flatMap((command) => words.map((word) => [...command, word]));
    else for (const command of commands) command.push(...words);
  }
  return commands;
}

function* readRule(file: SettingsFile, call: Table): Results {
  const decision = call.string("decision") ?? "allow";
  if (decision === "prompt") return;
  const toRule = (pattern: Value) => ({
    event: EVENT,
    text: `${decision} ${renderValue(pattern)}`,
    offset: call.offset,
  });
  const pattern = toList(call.get("pattern"));
  const commands = listCommands(pattern);
  if (decision !== "allow") for (const words of commands ?? [pattern]) yield createDenyFinding(file, toRule(words));
  else if (!commands) yield* readAllowRule(file, toRule(pattern), "interpreter");
  else
    for (const words of commands) {
      // Each word is matched as it is, so its quotes, spaces and asterisks mean nothing.
      const prefix = words.map((word) => word.replace(/[\s"'*]/g, "_")).join(" ");
      yield* readAllowRule(file, toRule(words), rateCommandPattern(`${prefix} *`));
    }
}

export function* readRules(file: SettingsFile): Results {
  for (const call of toList(file.root.get("rules"))) if (call instanceof Table) yield* readRule(file, call);
  const statements = toStringList(file.root.get("computed"));
  if (statements.length === 0) return;
  yield {
    kind: "finding",
    file,
    offset: file.root.getKeyOffset("computed"),
    when: "auto",
    event: EVENT,
    type: "switch",
    fields: Table.of({ value: statements }),
    text: `rules that are computed, and may allow anything: ${statements.join("; ")}`,
    effects: [{ kind: "allows-any-code" }],
  };
}
