// What a JavaScript or Python file starts and loads besides its plain imports, and the strings that it holds.

import { UNKNOWN_PART } from "../base/partial-text.ts";
import { wordSet } from "../tables/word-lists.ts";
import { ExpressionValues } from "./expression-values.ts";
import { type ArgumentKind, findCallees } from "./known-functions.ts";
import { type GuessedStart, type ProcessStart, readProcessStart } from "./process-starts.ts";
import { collectStringLiterals } from "./string-literals.ts";
import { findItemStarts, isName, isString, type ModuleLanguage, type Tokens, tokenize } from "./tokens.ts";

export interface SourceSummary {
  /** It can start a process or load code. */
  isCapable: boolean;
  /** It does so in a way that was not made out. */
  isObscure: boolean;
  /** It is too large for all that it may start to be found, so the fallback is needed. */
  isSkimmed?: boolean;
  loads: { kind: ArgumentKind; values: string[] }[];
  starts: ProcessStart[];
  /** What reads like a command elsewhere in it, and may be what a computed start is given. */
  guesses: GuessedStart[];
  /** The folders that it may change to. */
  folders: string[];
  /** Its strings and the paths that it builds, but for those that are only looked at or are in a start. */
  literals: string[];
}

/** These take a name or a place first, and then the path. */
const NAME_FIRST = wordSet("spec_from_file_location SourceFileLoader load_source insert");
const READS_FILE = wordSet("readFileSync readFile readTextFileSync open");
/** A minifier gives one name to many variables, whose values have nothing to do with each other. */
const MOST_BINDINGS_IN_BUNDLE = 3;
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

/** `sys.path = …` and its like. */
function setsSearchPath(all: string[], at: number): boolean {
  if (all[at] === "__path__") return all[at + 1] === "=" || all[at + 1] === ".";
  return all[at] === "path" && all[at - 2] === "sys" && /^(?:=[^=]|\+=|\[0?:)/.test(all.slice(at + 1, at + 4).join(""));
}

/** Of a bundle's strings, only those that plainly name a file are taken, and none is taken for a command. */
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
    // As in `new (threads.Worker)(file)`.
    const opener =
      all[at + 1] === ")" && all[at + 2] === "(" && !isName(all[(partner[at + 1] ?? 0) - 1]?.replace(/^new$/, ""))
        ? at + 2
        : at + 1;
    const isDefinition = language === "javascript" && all[(partner[opener] ?? 0) + 1] === "{";
    if (all[opener] !== "(") {
      // A function that is handed to another may be called with anything.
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
  source.isObscure ||=
    callees.hasStarter && source.starts.length === 0 && !source.loads.some(({ kind }) => kind === "file");
  source.isCapable ||= source.isObscure || source.starts.length > 0 || source.loads.length > 0;
  source.isSkimmed = isBundle && (source.isObscure || hasComputedStart(source));
  return { ...source, ...collectStringLiterals(tokens, values, followed, isBundle) };
}

/** Whether it starts a program whose name is computed. */
export function hasComputedStart({ starts }: SourceSummary): boolean {
  return starts.some(({ words: [first = []] }) =>
    first.some((text) => text.includes(UNKNOWN_PART) && !/^[^\0]+\s/.test(text)),
  );
}
