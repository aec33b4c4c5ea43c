import { parseArgs } from "node:util";
import type { Command } from "./command.ts";
import { suggestion } from "./did-you-mean.ts";

export const FLAGS = {
  "--deep": { help: "Also watch scripts, MCP servers, plugins, skills, risky settings, git and other agents" },
  "--no-deep": { help: "Read the default locations only" },
  "--all": {
    help: "Also read every folder that is remembered, was checked before, or is below a remembered root",
  },
  "--recursive": {
    short: "-r",
    help: "Also read every folder below that holds settings, in clones and monorepos alike",
  },
  "--branches": { help: "Also search every branch and tag of each repository, without a checkout" },
  "--match": { value: "TEXT", help: "Only the changes that find would find this in, before or after; implies --deep" },
  "--approved": { value: "FILE", help: "Treat the entries in this file, which export wrote, as accepted" },
  "--only": { value: "ID…", help: "Only the entries with these ids, which check --verbose shows" },
  "--under": { value: "PATH|PLUGIN", help: "Only what is under this file or folder, or in this plugin" },
  "--repo": { help: "Remember each branch's accepted state, and be quiet on any of them in any worktree" },
  "--no-repo": { help: "Go back to one accepted state for each folder" },
  "--skip": { value: "GLOB", help: "Leave out the scripts that match; never a hook, server or switch. Repeatable" },
  "--no-skip": { help: "Forget the patterns that --skip has left" },
  "--patch": { help: "Show each script's edit, and the commits or plugin versions that made a change" },
  "--fresh": { help: "Scan everything, whatever the footprint of an earlier check says" },
  "--interval": { value: "SECONDS", help: "How often to look though no file event has come; 30, or 5 without events" },
  "--journal": { help: "Print what watch has seen instead" },
  "--note": { value: "TEXT", help: "Keep a reason with the entries taken in" },
  "--format": { value: "FORMAT", help: "How to print the result" },
  "--json": { help: "Print the report as JSON" },
  "--verbose": { help: "Show more: ids, line numbers, the files read, and what is folded or left out" },
  "-C": { value: "FOLDER", help: "Use the repository that holds this folder" },
  "--data-dir": { value: "FOLDER", help: "Where the baseline is kept" },
  "--help": { short: "-h", help: "Show this help" },
} as const;

export type Flag = keyof typeof FLAGS;

export interface Arguments {
  operands: string[];
  /** A flag without a value maps to "". */
  flags: Map<Flag, string>;
  ids: string[];
  patterns: string[];
  /** The first thing that is wrong. The rest is still read, so that a failed check knows its data directory. */
  error?: string;
}

const ID = /^[0-9a-f]{16}$/i;

export function flagsOf(command: Command): Flag[] {
  return [...command.flags, "--data-dir", "--help"];
}

const LONG_FORMS = new Map<string, string>(
  Object.entries(FLAGS).flatMap(([flag, spec]) => ("short" in spec ? [[spec.short, flag]] : [])),
);

const OPTIONS = Object.fromEntries(
  Object.entries(FLAGS).map(([flag, spec]) => [
    flag.replace(/^-+/, ""),
    { type: "value" in spec ? "string" : "boolean" } as const,
  ]),
);

/** A word of the command line, or a flag with its value. */
export type Word = { operand: string; isAfterDashes?: boolean } | { flag: string; value?: string };

/** A flag never takes what looks like another as its value, so a mistyped one is not swallowed. `- text` is text. */
const LIKE_A_FLAG = /^--?[A-Za-z][\w-]*(?:=|$)/;

export function wordsOf(args: readonly string[]): Word[] {
  const { tokens } = parseArgs({ args: [...args], options: OPTIONS, strict: false, tokens: true });
  const words: Word[] = [];
  let isAfterDashes = false;
  for (const token of tokens) {
    if (token.kind === "option-terminator") isAfterDashes = true;
    else if (token.kind === "positional") words.push({ operand: token.value, isAfterDashes });
    else {
      const { index, value, inlineValue } = token;
      // As it was typed, for `parseArgs` takes `-deep` for four flags, and leaves the sign in `-C=folder`.
      const [written = "", inline] = (args[index] ?? "").split(/=(.*)/s);
      const flag = LONG_FORMS.get(written) ?? written;
      if (!inlineValue && LIKE_A_FLAG.test(value ?? "")) return [...words, { flag }, ...wordsOf(args.slice(index + 1))];
      words.push({ flag, value: inline ?? value });
    }
  }
  return words;
}

export function argumentsOf(command: Command, words: readonly Word[]): Arguments {
  const args: Arguments = { operands: [], flags: new Map(), ids: [], patterns: [] };
  const allowed = flagsOf(command);
  const fail = (message: string): void => {
    args.error ??= message;
  };
  let takesIds = false;
  for (const word of words) {
    if ("operand" in word) {
      takesIds &&= !word.isAfterDashes && ID.test(word.operand);
      (takesIds ? args.ids : args.operands).push(word.operand);
      continue;
    }
    const flag = allowed.find((name) => name === word.flag);
    const { value } = word;
    if (!flag) fail(`${command.name} has no flag ${word.flag}${suggestion(word.flag, allowed)}`);
    else if ("value" in FLAGS[flag] ? !value : value !== undefined)
      fail(`${flag} ${"value" in FLAGS[flag] ? "needs a" : "takes no"} value`);
    else args.flags.set(flag, value ?? "");
    if (flag === "--skip" && value) args.patterns.push(value);
    takesIds = flag === "--only";
    if (takesIds && value) args.ids.push(...value.split(","));
  }
  for (const id of args.ids)
    if (!ID.test(id)) fail(`${id} is not an id: an id is 16 hex digits, as check --verbose shows them`);
  args.ids = args.ids.map((id) => id.toLowerCase());
  const { flags } = args;
  const format = flags.get("--format");
  if (format && !command.formats?.includes(format))
    fail(`--format takes one of ${command.formats?.join(", ")}, not ${format}`);
  if (flags.has("--json") && (format ?? "json") !== "json") fail("--json and --format ask for different formats");
  for (const name of ["deep", "repo"] as const)
    if (flags.has(`--${name}`) && flags.has(`--no-${name}`)) fail(`--${name} and --no-${name} cannot go together`);
  if (command.operands === "" && args.operands.length > 0) fail(`${command.name} takes no folder`);
  return args;
}

export function formatOf({ flags }: Arguments): string {
  return flags.has("--json") ? "json" : (flags.get("--format") ?? "text");
}
