// Searches a text that is too large to parse for the paths and commands that it names literally. Only regular
// expressions are used, so strings, comments and code are all treated alike.

import type { Imports } from "../../parsers/javascript/imports.ts";
import { CODE_EXTENSIONS } from "../languages.ts";
import { type Excerpt, extractExcerpts } from "./excerpts.ts";

export interface Skimmed {
  /** The paths that may be code files. A leading shell variable is kept as `${NAME}`. */
  names: string[];
  excerpts: Excerpt[];
}

const MOST_PATHS = 50_000;
const LONGEST_NAME = 300;
/** Matches the end of a code file's name (`k.js` in `hook.js`), or a path to any file from `./` onwards. */
const NAME_END = new RegExp(`\\w\\.(?:${CODE_EXTENSIONS.join("|")})(?![\\w./(-])|\\.\\/[\\w./@+-]{1,200}`, "g");
const PATH_CHARACTER = /[\w./@+~\u0080-\uffff-]/;
/** Matches the quoted path segments just before a quoted name: `"tools", "` in `join(root, "tools", "a.py")`. */
const EARLIER_PARTS = /(?:["'`][\w./@-]{1,60}["'`]\s?[,/]\s?){1,8}["'`]$/;
/** Matches text that ends with the home folder and any quoted segments after it: `homedir(), ".config", "`. */
const AFTER_HOME = /(?:[Hh]ome|HOME)\w{0,3}[\s"'`()\]},/+]{1,8}(?:[\w./@-]{1,60}["'`]\s?[,/]\s?["'`]){0,8}$/;
/** Matches a quoted path that is a call's first argument, as in `run("bin/tool")`, unless the call is an import. */
const PASSED_IN_CODE = /(?<!require|import)\(\s{0,40}\[?["'`]([\w.~-]{1,80}\/[\w./@+-]{1,200})["'` ]/g;
/** Matches a shell word with a slash, since any may be a program. It captures `DIR` and `/bin/x` in `"$DIR"/bin/x`. */
const PATH_IN_SHELL = /(?<![\w./@+~${}-])(?:\$\{?(\w{1,80})\}?"?|[\w.@+~-]{0,80})(\/[\w./@+-]{1,200})/g;
/**
 * Matches `require("x")`, `import("x")`, `from "x"` and `import "x"`, and captures `x`. A call with a computed
 * argument, such as `require(name)` or `require("./" + name)`, matches without a capture.
 */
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
    // The folder in `$DIR/a.sh` or `dir + "/a.js"` is unknown, so add the rest as a relative path.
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

/** Finds the imports of JavaScript text without tokenising it. */
export function skimImports(text: string): Imports {
  const specifiers = new Set<string | undefined>();
  for (const [, name] of text.matchAll(IMPORT)) specifiers.add(name);
  return { specifiers: [...specifiers].filter((name) => name !== undefined), computed: specifiers.has(undefined) };
}
