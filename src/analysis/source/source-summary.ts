// Summarises a JavaScript or Python file: the processes that it starts, the code that it loads other than through
// static imports, and the strings in it that may name files.

import { UNKNOWN_PART } from "../base/partial-text.ts";
import { wordSet } from "../tables/word-lists.ts";
import { ExpressionValues } from "./expression-values.ts";
import { type ArgumentKind, findCallees } from "./known-functions.ts";
import { type GuessedStart, type ProcessStart, readProcessStart } from "./process-starts.ts";
import { collectStringLiterals } from "./string-literals.ts";
import { findItemStarts, isName, isString, type ModuleLanguage, type Tokens, tokenize } from "./tokens.ts";

export interface SourceSummary {
  /** The file can start a process or load code. */
  isCapable: boolean;
  /** The file starts or loads something in a way that was not understood, as in `names.map(require)`. */
  isObscure: boolean;
  /** The file is too large to find everything that it may start, so the over-budget fallback is needed. */
  isSkimmed?: boolean;
  /** Each call that loads code, with the possible values of its argument. */
  loads: { kind: ArgumentKind; values: string[] }[];
  starts: ProcessStart[];
  /** Strings and lists elsewhere in the file that look like commands. A call with a computed command may run them. */
  guesses: GuessedStart[];
  /** The folders that the file may make its working folder. */
  folders: string[];
  /** The strings that may be paths, except those that are only tested or printed, or are already in `starts`. */
  literals: string[];
}

/** These functions take the path as their second argument, after a module name or a list index. */
const NAME_FIRST = wordSet("spec_from_file_location SourceFileLoader load_source insert");
const READS_FILE = wordSet("readFileSync readFile readTextFileSync open");
/** A minifier reuses one name for many unrelated variables, so in a bundle a name with more assignments is unknown. */
const MOST_BINDINGS_IN_BUNDLE = 3;

/** Reads what a call such as `require(name)` loads. `eval(readFileSync(path))` counts as loading the file at `path`. */
function loadAt(
  tokens: Tokens,
  values: ExpressionValues,
  opener: number,
  name: string,
  kind: ArgumentKind,
): SourceSummary["loads"][number] {
  const items = findItemStarts(tokens, opener);
  const start = name === "Function" ? items.at(-1) : items[Number(NAME_FIRST.has(name))];
  const inner = kind === "code" ? tokens.all.slice(opener, Math.min(tokens.partner[opener] ?? 0, opener + 100)) : [];
  const read = inner.findIndex((token, index) => READS_FILE.has(token) && inner[index + 1] === "(");
  if (read !== -1) return { kind: "file", values: values.at(opener + read + 2) };
  return { kind, values: values.listAt(start)?.flat() ?? values.at(start) };
}

/**
 * Whether Python's import path is changed here: `sys.path = x`, `sys.path += x`, `sys.path[:0] = x` or `__path__ = x`.
 */
function setsSearchPath(all: string[], at: number): boolean {
  if (all[at] === "__path__") return all[at + 1] === "=" || all[at + 1] === ".";
  return all[at] === "path" && all[at - 2] === "sys" && /^(?:=[^=]|\+=|\[0?:)/.test(all.slice(at + 1, at + 4).join(""));
}

/** For a bundle, only the strings that clearly name a file are collected, and no commands are guessed. */
export function summarizeSource(text: string, language: ModuleLanguage, isBundle: boolean): SourceSummary {
  const source: SourceSummary = {
    isCapable: false,
    isObscure: false,
    loads: [],
    starts: [],
    guesses: [],
    folders: [],
    literals: [],
  };
  const tokens = tokenize(text, language);
  const { all, partner, inside } = tokens;
  const values = new ExpressionValues(tokens, isBundle ? MOST_BINDINGS_IN_BUNDLE : Number.POSITIVE_INFINITY);
  const callees = findCallees(tokens);
  const followed = new Map<number, string>();
  for (const at of ["path", "__path__"].flatMap((name) => tokens.places.get(name) ?? []))
    if (setsSearchPath(all, at)) source.loads.push({ kind: "path", values: [UNKNOWN_PART] });
  for (const at of callees.places) {
    const token = all[at] ?? "";
    const callee = callees.at(at);
    if (!callee) continue;
    const { name, takes } = callee;
    // The function's name may be in brackets of its own, as in `new (threads.Worker)(file)`.
    const opener =
      all[at + 1] === ")" && all[at + 2] === "(" && !isName(all[(partner[at + 1] ?? 0) - 1]?.replace(/^new$/, ""))
        ? at + 2
        : at + 1;
    const isDefinition = language === "javascript" && all[(partner[opener] ?? 0) + 1] === "{";
    if (all[opener] !== "(") {
      // A function that is passed as a value, as in `names.map(require)`, may be called with anything.
      const isHanded =
        all[inside[at] ?? -1] === "(" && /^[),]$/.test(all[at + 1] ?? "") && all[(inside[at] ?? 0) - 1] !== "promisify";
      source.isObscure ||= isHanded && /^(?:require|import_module|__import__|\w+Sync)$/.test(name);
      source.isCapable ||= name === "Worker";
    } else if (takes === "any") source.isObscure = true;
    else if (isDefinition) continue;
    else if (takes === "folder") source.folders.push(...values.at(opener + 1));
    else if (takes === "line" || takes === "words") {
      const start = readProcessStart(tokens, values, opener, name, takes);
      source.starts.push(start);
      followed.set(opener, start.words.flat().join(" "));
    } else if (!/^(?:require|import)$/.test(token) || !isString(all[at + 2]) || all[at + 3] !== ")")
      source.loads.push(loadAt(tokens, values, opener, name, takes));
  }
  // A file that imports `child_process` presumably uses it, even if no call was recognised.
  source.isObscure ||=
    callees.hasStarter && source.starts.length === 0 && !source.loads.some(({ kind }) => kind === "file");
  source.isCapable ||= source.isObscure || source.starts.length > 0 || source.loads.length > 0;
  source.isSkimmed = isBundle && (source.isObscure || hasComputedStart(source));
  return { ...source, ...collectStringLiterals(tokens, values, followed, isBundle) };
}

/**
 * Whether the file starts a program whose name is computed. An unknown argument, as in `"git " + x`, does not count.
 */
export function hasComputedStart({ starts }: SourceSummary): boolean {
  return starts.some(({ words: [first = []] }) =>
    first.some((text) => text.includes(UNKNOWN_PART) && !/^[^\0]+\s/.test(text)),
  );
}
