// Parses the command line: first into tokens, and then into the arguments of one command.

import { parseArgs } from "node:util";
import { suggestClosest } from "./did-you-mean.ts";
import { FLAGS, type Flag } from "./flags.ts";

/** The arguments that a command accepts. */
export interface CommandSyntax {
  name: string;
  /** The operands as the help shows them, such as `[folder…]`. A command with "" accepts none. */
  operands: string;
  flags: Flag[];
  /** The values of `--format`, with the default first. */
  formats?: string[];
}

export interface Arguments {
  operands: string[];
  /** A flag without a value maps to "". A repeated flag maps to its last value. */
  flags: Map<Flag, string>;
  /** All the ids after `--only`, in lower case. */
  ids: string[];
  /** The value of every `--skip`. */
  skipPatterns: string[];
  /** The first mistake. Parsing continues after it, so that a failed check can still find its data directory. */
  error?: string;
}

export type Token = { operand: string; isAfterDashes?: boolean } | { flag: string; value?: string };

const ENTRY_ID = /^[0-9a-f]{16}$/i;

/** A word like this is never a flag's value, so `--note --json` is an error. `--note "- text"` is allowed. */
const LOOKS_LIKE_FLAG = /^--?[A-Za-z][\w-]*(?:=|$)/;

const LONG_FORMS = new Map<string, string>(
  Object.entries(FLAGS).flatMap(([flag, spec]) => ("short" in spec ? [[spec.short, flag]] : [])),
);

const PARSE_ARGS_OPTIONS = Object.fromEntries(
  Object.entries(FLAGS).map(([flag, spec]) => [
    flag.replace(/^-+/, ""),
    { type: "value" in spec ? "string" : "boolean" } as const,
  ]),
);

export function listAllowedFlags(command: CommandSyntax): Flag[] {
  return [...command.flags, "--data-dir", "--help"];
}

export function tokenize(argv: readonly string[]): Token[] {
  const parsed = parseArgs({ args: [...argv], options: PARSE_ARGS_OPTIONS, strict: false, tokens: true });
  const tokens: Token[] = [];
  let isAfterDashes = false;
  for (const token of parsed.tokens) {
    if (token.kind === "option-terminator") isAfterDashes = true;
    else if (token.kind === "positional") tokens.push({ operand: token.value, isAfterDashes });
    else {
      const { index, value, inlineValue } = token;
      // Use the word as typed: `parseArgs` reads `-deep` as four flags, and keeps the `=` in the value of `-C=folder`.
      const [typedFlag = "", typedValue] = (argv[index] ?? "").split(/=(.*)/s);
      const flag = LONG_FORMS.get(typedFlag) ?? typedFlag;
      if (!inlineValue && LOOKS_LIKE_FLAG.test(value ?? ""))
        return [...tokens, { flag }, ...tokenize(argv.slice(index + 1))];
      tokens.push({ flag, value: typedValue ?? value });
    }
  }
  return tokens;
}

/** Separates the command's name from the other tokens. Flags may come before it, so the name is the first operand. */
export function splitCommandName(tokens: readonly Token[]): { name: string | undefined; rest: Token[] } {
  const first = tokens.find((token) => "operand" in token);
  return { name: first?.operand, rest: tokens.filter((token) => token !== first) };
}

export function parseArguments(command: CommandSyntax, tokens: readonly Token[]): Arguments {
  const args: Arguments = { operands: [], flags: new Map(), ids: [], skipPatterns: [] };
  const allowed = listAllowedFlags(command);
  const fail = (message: string): void => {
    args.error ??= message;
  };
  // `--only` takes every following word that looks like an id.
  let isReadingIds = false;
  for (const token of tokens) {
    if ("operand" in token) {
      isReadingIds &&= !token.isAfterDashes && ENTRY_ID.test(token.operand);
      (isReadingIds ? args.ids : args.operands).push(token.operand);
      continue;
    }
    const flag = allowed.find((name) => name === token.flag);
    const { value } = token;
    if (!flag) fail(`${command.name} has no flag ${token.flag}${suggestClosest(token.flag, allowed)}`);
    else if ("value" in FLAGS[flag] ? !value : value !== undefined)
      fail(`${flag} ${"value" in FLAGS[flag] ? "needs a" : "takes no"} value`);
    else args.flags.set(flag, value ?? "");
    if (flag === "--skip" && value) args.skipPatterns.push(value);
    isReadingIds = flag === "--only";
    if (isReadingIds && value) args.ids.push(...value.split(","));
  }
  for (const id of args.ids)
    if (!ENTRY_ID.test(id)) fail(`${id} is not an id: an id is 16 hex digits, as check --verbose shows them`);
  args.ids = args.ids.map((id) => id.toLowerCase());
  const { flags } = args;
  const format = flags.get("--format");
  if (format && !command.formats?.includes(format))
    fail(`--format takes one of ${command.formats?.join(", ")}, not ${format}`);
  if (flags.has("--json") && (format ?? "json") !== "json")
    fail(`--json and --format ${format} cannot be used together`);
  for (const [flag, value] of flags) {
    const spec = FLAGS[flag];
    if ("choices" in spec && !spec.choices.some((choice) => choice === value))
      fail(`${flag} takes one of ${spec.choices.join(", ")}, not ${value}`);
  }
  for (const name of ["deep", "repo"] as const)
    if (flags.has(`--${name}`) && flags.has(`--no-${name}`)) fail(`--${name} and --no-${name} cannot be used together`);
  if (command.operands === "" && args.operands.length > 0) fail(`${command.name} takes no folder`);
  return args;
}
