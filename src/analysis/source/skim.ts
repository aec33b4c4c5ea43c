// Searches a text that is too large to parse for the paths and commands that it names literally. Only regular
// expressions are used, so strings, comments and code are all treated alike.

import type { Imports } from "../../parsers/javascript/imports.ts";
import { CODE_EXTENSIONS } from "../tables/languages.ts";
import { type Excerpt, extractExcerpts } from "./excerpts.ts";

export interface SkimResult {
  /** The paths that may be code files. A leading shell variable is kept as `${NAME}`. */
  names: string[];
  excerpts: Excerpt[];
}

const MAX_PATHS = 50_000;
const MAX_NAME_LENGTH = 300;
/** Matches the end of a code file's name (`k.js` in `hook.js`), or a path to any file from `./` onwards. */
const NAME_END = new RegExp(`\\w\\.(?:${CODE_EXTENSIONS.join("|")})(?![\\w./(-])|\\.\\/[\\w./@+-]{1,200}`, "g");
const PATH_CHARACTER = /[\w./@+~\u0080-\uffff-]/;
/** Matches the quoted path segments just before a quoted name: `"tools", "` in `join(root, "tools", "a.py")`. */
const PRECEDING_SEGMENTS = /(?:["'`][\w./@-]{1,60}["'`]\s?[,/]\s?){1,8}["'`]$/;
/** Matches text that ends with the home folder and any quoted segments after it: `homedir(), ".config", "`. */
const ENDS_IN_HOME_FOLDER = /(?:[Hh]ome|HOME)\w{0,3}[\s"'`()\]},/+]{1,8}(?:[\w./@-]{1,60}["'`]\s?[,/]\s?["'`]){0,8}$/;
/** Matches a quoted path that is a call's first argument, as in `run("bin/tool")`, unless the call is an import. */
const PATH_ARGUMENT = /(?<!require|import)\(\s{0,40}\[?["'`]([\w.~-]{1,80}\/[\w./@+-]{1,200})["'` ]/g;
/** Matches a shell word with a slash, since any may be a program. It captures `DIR` and `/bin/x` in `"$DIR"/bin/x`. */
const PATH_IN_SHELL = /(?<![\w./@+~${}-])(?:\$\{?(\w{1,80})\}?"?|[\w.@+~-]{0,80})(\/[\w./@+-]{1,200})/g;
/**
 * Matches `require("x")`, `import("x")`, `from "x"` and `import "x"`, and captures `x`. A call with a computed
 * argument, such as `require(name)` or `require("./" + name)`, matches without a capture.
 */
const IMPORT =
  /\b(?:(?:require|import)\s{0,40}\(\s{0,40}|from\s?|import\s?)(?:["'`]([^"'`\\\s$]{1,300})["'`](?!\s?\+)|(?<=\(\s*))/g;

function findPaths(text: string, isShell: boolean): string[] {
  const names = new Set<string>();
  for (const [whole, first, rest] of text.matchAll(isShell ? PATH_IN_SHELL : PATH_ARGUMENT))
    if (names.size < MAX_PATHS) names.add(!isShell ? (first ?? "") : first ? `\${${first}}${rest}` : whole);
  for (const { 0: end, index } of text.matchAll(NAME_END)) {
    if (names.size >= MAX_PATHS) break;
    let start = index;
    while (start > 0 && index - start < MAX_NAME_LENGTH && PATH_CHARACTER.test(text.charAt(start - 1))) start--;
    const [name, previousCharacter] = [text.slice(start, index + end.length), text.charAt(start - 1)];
    // The folder in `$DIR/a.sh` or `dir + "/a.js"` is unknown, so add the rest as a relative path.
    names.add(previousCharacter === "$" ? name.replace(/^\w*\//, "") : name);
    if (name.startsWith("/") && /[})"'`]/.test(previousCharacter)) names.add(name.slice(1));
    const precedingText = text.slice(Math.max(0, start - 200), start);
    const segments = /["'`]/.test(previousCharacter)
      ? PRECEDING_SEGMENTS.exec(precedingText)?.[0].match(/[\w.@-][\w./@-]*/g)
      : undefined;
    const whole = [...(segments ?? []), name].join("/");
    if (segments) names.add(whole);
    if (/home/i.test(precedingText) && ENDS_IN_HOME_FOLDER.test(precedingText)) names.add(`~/${whole}`);
  }
  return [...names];
}

export function skim(fullText: string, language: "javascript" | "python" | "posix"): SkimResult {
  const text = language === "posix" ? fullText.replace(/^[ \t]{0,80}#.*/gm, "") : fullText;
  return { names: findPaths(text, language === "posix"), excerpts: extractExcerpts(text, language) };
}

/** Finds the imports of JavaScript text without tokenising it. */
export function skimImports(text: string): Imports {
  const specifiers = new Set<string | undefined>();
  for (const [, name] of text.matchAll(IMPORT)) specifiers.add(name);
  return { specifiers: [...specifiers].filter((name) => name !== undefined), computed: specifiers.has(undefined) };
}
