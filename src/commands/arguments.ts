import type { Command } from "./command.ts";

export const FLAGS = {
  "--deep": { help: "Also watch scripts, MCP servers, plugins, mods, skills, switches and other agents" },
  "--no-deep": { help: "Read the default locations only" },
  "--all": { help: "Read every remembered folder" },
  "--only": { value: "ID…", help: "Only the entries with these ids, which check --verbose shows" },
  "--note": { value: "TEXT", help: "Keep a reason with the entries taken in" },
  "--format": { value: "FORMAT", help: "How to print the result" },
  "--json": { help: "Print the report as JSON" },
  "--verbose": { help: "Show more: ids, line numbers and the files read" },
  "-C": { value: "FOLDER", help: "Use the repository that holds this folder" },
  "--data-dir": { value: "FOLDER", help: "Where the baseline is kept" },
  "--help": { help: "Show this help" },
} as const;

export type Flag = keyof typeof FLAGS;

export interface Arguments {
  operands: string[];
  /** A flag without a value maps to "". */
  flags: Map<Flag, string>;
  ids: string[];
  /** The first thing that is wrong. The rest is still read, so that a failed check knows its data directory. */
  error?: string;
}

const ID = /^[0-9a-f]{16}$/i;

export function flagsOf(command: Command): Flag[] {
  return [...command.flags, "--data-dir", "--help"];
}

export function takesValue(word: string): boolean {
  return Object.entries(FLAGS).some(([flag, spec]) => flag === word && "value" in spec);
}

export function parseArguments(command: Command, words: readonly string[]): Arguments {
  const args: Arguments = { operands: [], flags: new Map(), ids: [] };
  const allowed = flagsOf(command);
  const fail = (message: string): void => {
    args.error ??= message;
  };
  const rest = words.toReversed();
  for (let word = rest.pop(); word !== undefined; word = rest.pop()) {
    if (word === "--") args.operands.push(...rest.splice(0).reverse());
    else if (!word.startsWith("-")) args.operands.push(word);
    else {
      const [written = "", inline] = word.split(/=(.*)/s);
      const flag = allowed.find((name) => name === (written === "-h" ? "--help" : written));
      const isNextFlag = allowed.some((name) => name === rest.at(-1));
      const value = flag && takesValue(flag) ? (inline ?? (isNextFlag ? undefined : rest.pop())) : "";
      if (!flag) fail(`${command.name} has no flag ${written}${suggestion(written, allowed)}`);
      else if (takesValue(flag) ? !value : inline !== undefined)
        fail(`${flag} ${takesValue(flag) ? "needs a" : "takes no"} value`);
      else args.flags.set(flag, value ?? "");
      if (flag !== "--only" || !value) continue;
      const ids = value.split(",");
      while (ID.test(rest.at(-1) ?? "")) ids.push(rest.pop() ?? "");
      for (const id of ids)
        if (!ID.test(id)) fail(`${id} is not an id: an id is 16 hex digits, as check --verbose shows them`);
      args.ids.push(...ids.map((id) => id.toLowerCase()));
    }
  }
  const { flags } = args;
  const format = flags.get("--format");
  if (format && !command.formats?.includes(format))
    fail(`--format takes one of ${command.formats?.join(", ")}, not ${format}`);
  if (flags.has("--json") && (format ?? "json") !== "json") fail("--json and --format ask for different formats");
  if (flags.has("--deep") && flags.has("--no-deep")) fail("--deep and --no-deep cannot go together");
  if (command.operands === "" && args.operands.length > 0) fail(`${command.name} takes no folder`);
  return args;
}

export function formatOf({ flags }: Arguments): string {
  return flags.has("--json") ? "json" : (flags.get("--format") ?? "text");
}

/** Edits between two words, with a swap of neighbours counted as one. */
function distance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_unused, column) => column)];
  const at = (row: number, column: number): number => rows[row]?.[column] ?? Number.POSITIVE_INFINITY;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= b.length; j++) {
      const swap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? at(i - 2, j - 2) + 1 : Number.POSITIVE_INFINITY;
      row.push(Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]), swap));
    }
  }
  return at(a.length, b.length);
}

export function suggestion(word: string, known: readonly string[]): string {
  const typed = word.toLowerCase().slice(0, 40);
  const cost = (name: string): number => (typed.length > 2 && name.startsWith(typed) ? 1 : distance(typed, name));
  const [best] = known.toSorted((a, b) => cost(a) - cost(b));
  return best && cost(best) <= 2 && cost(best) < typed.replaceAll("-", "").length ? `; did you mean ${best}?` : "";
}
