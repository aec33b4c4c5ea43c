// Extracts the short pieces of a file that start a program or load a file, such as `execSync("npm test")`. When a file
// is too large to follow in full, each piece is followed separately, with its variables unknown.

import type { Language } from "../base/trace.ts";
import { isNpmCommand } from "../tables/npm-commands.ts";
import { listProcessFunctionNames } from "./known-functions.ts";

export interface Excerpt {
  language: Language;
  text: string;
}

/** The limit applies separately to pieces of code and to runner commands. */
const MAX_EXCERPTS = 200;
const MAX_EXCERPT_LENGTH = 300;

/** A package manager or a task runner. */
const RUNNER = "(?:npm|pnpm|yarn|bun|npx|make|just|turbo|python3? -m)";
const WORD = "[\\w:./@=-]{1,80}";
/** Matches a runner as a whole word, with up to eight arguments that may be quoted: `npm run "lint"`. */
const RUNNER_IN_SHELL = new RegExp(`(?<![\\w./$-])(${RUNNER}(?: +["']?${WORD}["']?){0,8})(?![\\w-])`, "g");
/**
 * Matches a runner and its arguments at the start of a string or after `&&`, skipping assignments such as `CI=1`.
 * The words may also be separate strings: both `"npm run lint"` and `"npm", ["run", "lint"]` match.
 */
const RUNNER_IN_CODE = new RegExp(
  `(?:["'\`]|&& )(?:\\w{1,40}=\\S{0,80} ){0,4}(${RUNNER}(?:(?: +|["'],\\s?\\[?["'])${WORD}){1,8})(?=["'\` ])`,
  "g",
);
/** Matches a shell line in which a word may run a script, such as `bash x.sh` or `. ./lib.sh`. */
const SCRIPT_RUNNING_LINE =
  /(?:^|[\s;&|(])(?:(?:ba|z)?sh|source|\.|node|deno|tsx|python3?|uv|ruby|perl|go|cargo|run|run-parts) /;

function takeFirstDistinct(texts: Iterable<string>): string[] {
  const kept = new Set<string>();
  for (const text of texts) if (kept.add(text).size >= MAX_EXCERPTS) break;
  return [...kept];
}

/** Yields each command of a package manager or a task runner in the text, without quotes, commas and brackets. */
function* findRunnerCommands(text: string, pattern: RegExp): Iterable<string> {
  for (const [, match = ""] of text.matchAll(pattern)) {
    const line = match.replace(/["',[\s]+/g, " ");
    // Skip messages such as "npm lookup failed": an unknown npm subcommand is assumed to run every script.
    const [, subcommand] = /^npm (\w\S+)/.exec(line) ?? [];
    if (subcommand === undefined || isNpmCommand(subcommand)) yield line;
  }
}

/** Maps the offset of each `(` to the offset of its `)`, or to 0 if it is never closed. */
function matchBrackets(text: string): Int32Array {
  const closing = new Int32Array(text.length);
  const openOffsets: number[] = [];
  for (let index = 0; index < text.length; index++) {
    if (text[index] === "(") openOffsets.push(index);
    const start = text[index] === ")" ? openOffsets.pop() : undefined;
    if (start !== undefined) closing[start] = index;
  }
  return closing;
}

/**
 * Yields each short call that starts a process or loads a file and has a string argument, as a standalone program:
 * `cp.exec("x")` becomes `require("child_process").exec("x")`. A plain `require("x")` is an import, and is skipped.
 */
function* findStartAndLoadCalls(text: string, language: "javascript" | "python"): Iterable<string> {
  const [loaders, modulePrefix] =
    language === "python"
      ? [["run_path"], "import subprocess\nsubprocess."]
      : [["require", "import"], 'require("child_process").'];
  // Matches `exec(`, and also `exec)(`, because bundlers write `(0, cp.exec)(...)`.
  const callPattern = new RegExp(`\\b(${[...listProcessFunctionNames(language), ...loaders].join("|")})\\)?\\(`, "g");
  const closing = matchBrackets(text);
  for (let call = callPattern.exec(text); call; call = callPattern.exec(text)) {
    const [name = "", start] = [call[1], callPattern.lastIndex];
    const end = closing[start - 1] ?? 0;
    if (end === 0 || end - start > MAX_EXCERPT_LENGTH) continue;
    // Continue after this call. Any calls nested in its arguments are part of the same excerpt.
    callPattern.lastIndex = end;
    const [argumentText, isLoader] = [text.slice(start, end), loaders.includes(name)];
    if (/["'`]/.test(argumentText) && !(isLoader && language === "javascript" && /^(["'])[^"']*\1$/.test(argumentText)))
      yield `${isLoader ? "" : modulePrefix}${name}(${argumentText})`;
  }
}

export function extractExcerpts(text: string, language: "javascript" | "python" | "posix"): Excerpt[] {
  const isShell = language === "posix";
  const codePieces = isShell
    ? text.split("\n").filter((line) => line.length < MAX_EXCERPT_LENGTH && SCRIPT_RUNNING_LINE.test(line))
    : findStartAndLoadCalls(text, language);
  const commands = findRunnerCommands(text, isShell ? RUNNER_IN_SHELL : RUNNER_IN_CODE);
  return [
    ...takeFirstDistinct(codePieces).map((piece) => ({ language, text: piece })),
    ...takeFirstDistinct(commands).map((piece) => ({ language: "posix" as const, text: piece })),
  ];
}
