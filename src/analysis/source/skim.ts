// One pass over a text that is too costly to parse, for what it plainly names. Comments and strings are not told from code.
import type { Imports } from "../../formats/javascript/imports.ts";
import { CODE_EXTENSIONS } from "../languages.ts";

export interface Skimmed {
  /** Paths of code files, as they are written. */
  names: string[];
  /** Lines that have a package manager or a task runner start something by its name. */
  commands: string[];
}

const [MOST_NAMES, MOST_COMMANDS] = [50_000, 200];
const LONGEST_NAME = 300;
/** The end of a code file's name, or a relative path to any file. */
const NAME_END = new RegExp(`\\w\\.(?:${CODE_EXTENSIONS.join("|")})(?![\\w./(-])|\\.\\/[\\w./@+-]{1,200}`, "g");
const PATH_CHARACTER = /[\w./@+~-]/;
/** The quoted parts of a path that come before a quoted name, as in `join(root, "tools", "a.py")`. */
const EARLIER_PARTS = /(?:["'`][\w./@-]{1,60}["'`]\s?[,/]\s?){1,8}["'`]$/;
const RUNNER = "(?:npm|pnpm|yarn|bun|npx|make|just|turbo|python3? -m)";
const IN_SHELL = new RegExp(
  `(?:^|[;&|(]|\\b(?:then|do|else|exec) )[ \\t@]{0,40}(${RUNNER}(?: +[\\w:./@=-]{1,80}){0,8})(?![\\w-])`,
  "gm",
);
const IN_CALL = new RegExp(
  `(?:exec|spawn|run|call|system|open|output)[A-Za-z]{0,8}\\)?\\(\\s{0,40}\\[?["'\`](${RUNNER}(?:(?: +|["'],\\s?\\[?["'])[\\w:./@=-]{1,80}){0,8})["'\` ]`,
  "g",
);
const IMPORT =
  /\b(?:(?:require|import)\s{0,40}\(\s{0,40}|from\s?|import\s?)(?:["'`]([^"'`\\\s$]{1,300})["'`](?!\s?\+)|(?<=\(\s*))/g;

function namesIn(text: string): string[] {
  const names = new Set<string>();
  for (const { 0: end, index } of text.matchAll(NAME_END)) {
    if (names.size >= MOST_NAMES) break;
    let start = index;
    while (start > 0 && index - start < LONGEST_NAME && PATH_CHARACTER.test(text.charAt(start - 1))) start--;
    const [name, before] = [text.slice(start, index + end.length), text.charAt(start - 1)];
    // What follows a variable or another expression may be from any likely folder.
    names.add(before === "$" ? name.replace(/^\w*\//, "") : name);
    if (name.startsWith("/") && /[})"'`]/.test(before)) names.add(name.slice(1));
    const parts = /["'`]/.test(before) && EARLIER_PARTS.exec(text.slice(Math.max(0, start - 200), start));
    if (parts) names.add([...(parts[0].match(/[\w.@-][\w./@-]*/g) ?? []), name].join("/"));
  }
  return [...names];
}

export function skim(text: string, isShell: boolean): Skimmed {
  const lines = new Set<string>();
  for (const [, line = ""] of text.matchAll(isShell ? IN_SHELL : IN_CALL))
    if (lines.size < MOST_COMMANDS) lines.add(line.replace(/["',[\s]+/g, " "));
  return { names: namesIn(text), commands: [...lines] };
}

export function skimImports(text: string): Imports {
  const specifiers = new Set<string | undefined>();
  for (const [, name] of text.matchAll(IMPORT)) specifiers.add(name);
  return { specifiers: [...specifiers].filter((name) => name !== undefined), computed: specifiers.has(undefined) };
}
