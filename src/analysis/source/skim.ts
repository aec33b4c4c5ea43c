// One pass over a text that is too costly to parse, for what it plainly names. Strings are not told from code.
import type { Imports } from "../../formats/javascript/imports.ts";
import { CODE_EXTENSIONS } from "../languages.ts";

export interface Skimmed {
  /** Paths that may be code files. One that starts with a variable has it as `${NAME}`. */
  names: string[];
  /** Lines that have a package manager or a task runner start something by its name. */
  commands: string[];
}

const [MOST_PATHS, MOST_COMMANDS] = [50_000, 200];
const LONGEST_NAME = 300;
/** The end of a code file's name, or a relative path to any file. */
const NAME_END = new RegExp(`\\w\\.(?:${CODE_EXTENSIONS.join("|")})(?![\\w./(-])|\\.\\/[\\w./@+-]{1,200}`, "g");
const PATH_CHARACTER = /[\w./@+~-]/;
/** The quoted parts of a path that come before a quoted name, as in `join(root, "tools", "a.py")`. */
const EARLIER_PARTS = /(?:["'`][\w./@-]{1,60}["'`]\s?[,/]\s?){1,8}["'`]$/;
/** Ends a text in which the home folder comes just before a path or its parts. */
const AFTER_HOME = /(?:[Hh]ome|HOME)\w{0,3}[\s"'`()\]},/+]{1,8}(?:[\w./@-]{1,60}["'`]\s?[,/]\s?["'`]){0,8}$/;
const RUNNER = "(?:npm|pnpm|yarn|bun|npx|make|just|turbo|python3? -m)";
const WORD = "[\\w:./@=-]{1,80}";
const RUNNER_IN_SHELL = new RegExp(`(?<![\\w./$-])(${RUNNER}(?: +["']?${WORD}["']?){0,8})(?![\\w-])`, "g");
/** A string that has a runner at its start or after a shell operator, or a list of strings that starts with one. */
const RUNNER_IN_CODE = new RegExp(
  `(?:["'\`]|&& )(?:\\w{1,40}=\\S{0,80} ){0,4}(${RUNNER}(?:(?: +|["'],\\s?\\[?["'])${WORD}){1,8})(?=["'\` ])`,
  "g",
);
/** A program that is started by its path. */
const STARTED_IN_CODE =
  /(?:exec|spawn|run|call|system|open|output)[A-Za-z]{0,8}\)?\(\s{0,40}\[?["'`]([\w.~@-]{0,80}\/[\w./@+-]{1,200})["'` ]/g;
/** In a shell script, any word with a slash may be a program. */
const PATH_IN_SHELL = /(?<![\w./@+~${}-])(?:\$\{?(\w{1,80})\}?"?|[\w.@+~-]{0,80})(\/[\w./@+-]{1,200})/g;
const IMPORT =
  /\b(?:(?:require|import)\s{0,40}\(\s{0,40}|from\s?|import\s?)(?:["'`]([^"'`\\\s$]{1,300})["'`](?!\s?\+)|(?<=\(\s*))/g;

function namesIn(text: string, isShell: boolean): string[] {
  const names = new Set<string>();
  for (const [whole, first, rest] of text.matchAll(isShell ? PATH_IN_SHELL : STARTED_IN_CODE))
    if (names.size < MOST_PATHS) names.add(!isShell ? (first ?? "") : first ? `\${${first}}${rest}` : whole);
  for (const { 0: end, index } of text.matchAll(NAME_END)) {
    if (names.size >= MOST_PATHS) break;
    let start = index;
    while (start > 0 && index - start < LONGEST_NAME && PATH_CHARACTER.test(text.charAt(start - 1))) start--;
    const [name, before] = [text.slice(start, index + end.length), text.charAt(start - 1)];
    // What follows a variable or another expression may be from any likely folder.
    names.add(before === "$" ? name.replace(/^\w*\//, "") : name);
    if (name.startsWith("/") && /[})"'`]/.test(before)) names.add(name.slice(1));
    const earlier = text.slice(Math.max(0, start - 200), start);
    const parts = /["'`]/.test(before) ? EARLIER_PARTS.exec(earlier)?.[0].match(/[\w.@-][\w./@-]*/g) : undefined;
    const whole = [...(parts ?? []), name].join("/");
    if (parts) names.add(whole);
    if (/home/i.test(earlier) && AFTER_HOME.test(earlier)) names.add(`~/${whole}`);
  }
  return [...names];
}

export function skim(whole: string, isShell: boolean): Skimmed {
  const text = isShell ? whole.replace(/^[ \t]{0,80}#.*/gm, "") : whole;
  const lines = new Set<string>();
  for (const [, line = ""] of text.matchAll(isShell ? RUNNER_IN_SHELL : RUNNER_IN_CODE))
    if (lines.size < MOST_COMMANDS) lines.add(line.replace(/["',[\s]+/g, " "));
  return { names: namesIn(text, isShell), commands: [...lines] };
}

export function skimImports(text: string): Imports {
  const specifiers = new Set<string | undefined>();
  for (const [, name] of text.matchAll(IMPORT)) specifiers.add(name);
  return { specifiers: [...specifiers].filter((name) => name !== undefined), computed: specifiers.has(undefined) };
}
