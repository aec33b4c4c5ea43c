// What a JavaScript or Python file starts and loads besides its plain imports, and the strings that it holds.

import { words } from "../programs.ts";
import { UNKNOWN } from "../text.ts";
import { calleesOf, type Takes } from "./callees.ts";
import { type Importing, isName, isString, itemsIn, type Tokens, tokensOf } from "./tokens.ts";
import { buildsPaths, Values } from "./values.ts";

export interface Source {
  /** It can start a process or load code. */
  isCapable: boolean;
  /** It does so in a way that was not made out. */
  isObscure: boolean;
  loads: { kind: Takes; values: string[] }[];
  /** The values of each word. A `line` is one word, for a shell. */
  starts: { isLine: boolean; words: string[][]; folders: string[] }[];
  /** Its strings and the paths that it builds, but for those that are only looked at or are in a start. */
  literals: string[];
}

/** These take a name or a place first, and then the path. */
const NAME_FIRST = words("spec_from_file_location SourceFileLoader load_source insert");
const READS_FILE = words("readFileSync readFile readTextFileSync open");
const ONLY_LOOKS = words(
  "existsSync accessSync statSync exists isfile isdir endsWith startsWith endswith startswith includes print log error " +
    "warn warning info debug Error",
);
const BEFORE_EXPRESSION = words("( [ { , = : ; ? => return else");
const LONGEST_SOURCE = 1 << 20;

/** The value of an option among a call's arguments: `cwd=…` or `{ cwd: … }`. */
function optionIn(tokens: Tokens, opener: number, name: string): number | undefined {
  const { all } = tokens;
  const items = itemsIn(tokens, opener).flatMap((at) => (all[at] === "{" ? itemsIn(tokens, at) : at));
  const found = items.find((at) => all[at] === name);
  return found !== undefined && /^[=:]$/.test(all[found + 1] ?? "") ? found + 2 : found;
}

function startAt(tokens: Tokens, values: Values, opener: number, name: string, kind: Takes): Source["starts"][number] {
  const { all, language } = tokens;
  const items = itemsIn(tokens, opener).filter((at) => all[at + 1] !== "=");
  const [first = optionIn(tokens, opener, "args") ?? optionIn(tokens, opener, "cmd"), second] = items;
  const cwd = optionIn(tokens, opener, "cwd");
  const folders = cwd === undefined ? ["."] : values.at(cwd);
  const whole = values.listAt(first) ?? values.listAt(optionIn(tokens, opener, "cmd"));
  if (whole) return { isLine: false, words: whole, folders };
  const program = values.at(first);
  const hasNoMore = second === undefined || all[second] === "{" || /^(?:options|opts)$/.test(all[second] ?? "");
  const listed = values.listAt(optionIn(tokens, opener, "args") ?? second) ?? values.listAt(second);
  if (kind === "line" || (hasNoMore && !listed)) return { isLine: true, words: [program], folders };
  const rest = listed ?? (language === "python" ? items.slice(1).map((at) => values.at(at)) : [[UNKNOWN]]);
  // These are given the program's name once more.
  return { isLine: false, words: [program, ...rest.slice(Number(/^(?:exec[lv]|posix_)/.test(name)))], folders };
}

function loadAt(tokens: Tokens, values: Values, opener: number, name: string, kind: Takes): Source["loads"][number] {
  const items = itemsIn(tokens, opener);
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

function literalsIn(tokens: Tokens, values: Values, followed: Map<number, string>): string[] {
  const { all, partner, inside, language } = tokens;
  const literals = new Set<string>();
  let call = { end: -1, text: "" };
  for (let at = 0; at < all.length; at++) {
    const [before = ";", token = ""] = [all[at - 1], all[at]];
    const end = partner[at] ?? at;
    if (token === "(" && ONLY_LOOKS.has(before) && end - at < 200) {
      const callsOthers = all
        .slice(at, end)
        .some((one, index) => all[at + index + 1] === "(" && isName(one) && !buildsPaths(one));
      if (!callsOthers) at = end;
    }
    if (followed.has(at) && at > call.end) call = { end, text: followed.get(at) ?? "" };
    const isProse =
      language === "python" && inside[at] === -1 && (before === ";" || before === ":") && all[at + 1] === ";";
    const found = isString(token) && !isProse && before !== "from" && before !== "import" ? [token.slice(1)] : [];
    if (BEFORE_EXPRESSION.has(before) && !isProse) found.push(...values.at(at));
    for (const text of found)
      if (/[./\\]/.test(text) && !(at < call.end && call.text.includes(text))) literals.add(text);
  }
  return [...literals];
}

export function readSource(text: string, language: Importing): Source {
  // Of a bundle this large, only the strings that end like a script's name are taken.
  if (text.length > LONGEST_SOURCE) {
    const names = text.matchAll(/["'`]([\w./@-]{1,200}\.(?:[cm]?[jt]s|py|sh))["'`]/g);
    return {
      isCapable: true,
      isObscure: true,
      loads: [],
      starts: [],
      literals: [...new Set([...names].map(([, name = ""]) => name))],
    };
  }
  const tokens = tokensOf(text, language);
  const { all, partner, inside } = tokens;
  const values = new Values(tokens);
  const callees = calleesOf(tokens);
  const source: Source = { isCapable: false, isObscure: false, loads: [], starts: [], literals: [] };
  const followed = new Map<number, string>();
  for (const [at, token] of all.entries()) {
    if (!isName(token)) continue;
    if (setsSearchPath(all, at)) source.loads.push({ kind: "path", values: [UNKNOWN] });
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
    else if (takes === "line" || takes === "words") {
      const start = startAt(tokens, values, opener, name, takes);
      source.starts.push(start);
      followed.set(opener, start.words.flat().join(" "));
    } else if (!/^(?:require|import)$/.test(token) || !isString(all[at + 2]) || all[at + 3] !== ")")
      source.loads.push(loadAt(tokens, values, opener, name, takes));
  }
  source.isObscure ||=
    callees.hasStarter && source.starts.length === 0 && !source.loads.some(({ kind }) => kind === "file");
  source.isCapable ||= source.isObscure || source.starts.length > 0 || source.loads.length > 0;
  return { ...source, literals: literalsIn(tokens, values, followed) };
}
