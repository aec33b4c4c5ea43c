// One pass over a text that is too costly to parse, for what it plainly names. Strings are not told from code.

import type { Imports } from "../../parsers/javascript/imports.ts";
import { CODE_EXTENSIONS } from "../languages.ts";
import { type Excerpt, extractExcerpts } from "./excerpts.ts";

export interface Skimmed {
  /** Paths that may be code files. One that starts with a variable has it as `${NAME}`. */
  names: string[];
  excerpts: Excerpt[];
}

const MOST_PATHS = 50_000;
const LONGEST_NAME = 300;
/** The end of a code file's name, or a relative path to any file. */
const NAME_END = new RegExp(`\\w\\.(?:${CODE_EXTENSIONS.join("|")})(?![\\w./(-])|\\.\\/[\\w./@+-]{1,200}`, "g");
const PATH_CHARACTER = /[\w./@+~\u0080-\uffff-]/;
/** The quoted parts of a path that come before a quoted name, as in `join(root, "tools", "a.py")`. */
const EARLIER_PARTS = /(?:["'`][\w./@-]{1,60}["'`]\s?[,/]\s?){1,8}["'`]$/;
/** Ends a text in which the home folder comes just before a path or its parts. */
const AFTER_HOME = /(?:[Hh]ome|HOME)\w{0,3}[\s"'`()\]},/+]{1,8}(?:[\w./@-]{1,60}["'`]\s?[,/]\s?["'`]){0,8}$/;
/** A path that is given to a function, which may start it. */
const PASSED_IN_CODE = /(?<!require|import)\(\s{0,40}\[?["'`]([\w.~-]{1,80}\/[\w./@+-]{1,200})["'` ]/g;
/** In a shell script, any word with a slash may be a program. */
const PATH_IN_SHELL = /(?<![\w./@+~${}-])(?:\$\{?(\w{1,80})\}?"?|[\w.@+~-]{0,80})(\/[\w./@+-]{1,200})/g;
const IMPORT =
  /\b(?:(?:require|import)\s{0,40}\(\s{0,40}|from\s?|import\s?)(?:["'`]([^"'`\\\s$]{1,300})["'`](?!\s?\+)|(?<=\(\s*))/g;

function namesIn(text: string, isShell: boolean): string[] {
  const names = new Set<string>();
  for (const [whole, first, rest] of text.matchAll(isShell ? PATH_IN_SHELL : PASSED_IN_CODE))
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

export function skim(whole: string, language: "javascript" | "python" | "posix"): Skimmed {
  const text = language === "posix" ? whole.replace(/^[ \t]{0,80}#.*/gm, "") : whole;
  return { names: namesIn(text, language === "posix"), excerpts: extractExcerpts(text, language) };
}

export function skimImports(text: string): Imports {
  const specifiers = new Set<string | undefined>();
  for (const [, name] of text.matchAll(IMPORT)) specifiers.add(name);
  return { specifiers: [...specifiers].filter((name) => name !== undefined), computed: specifiers.has(undefined) };
}
