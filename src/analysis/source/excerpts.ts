// The small parts of a text that is too costly to follow in which it starts a program or loads a file. Each can be followed
// by itself, with its variables unknown.

import { isNpmCommand } from "../tables/npm-commands.ts";
import type { Language } from "../trace.ts";
import { listProcessFunctionNames } from "./known-functions.ts";

export interface Excerpt {
  language: Language;
  text: string;
}

/** Of each kind. */
const MOST_EXCERPTS = 200;
const LONGEST = 300;

const RUNNER = "(?:npm|pnpm|yarn|bun|npx|make|just|turbo|python3? -m)";
const WORD = "[\\w:./@=-]{1,80}";
const RUNNER_IN_SHELL = new RegExp(`(?<![\\w./$-])(${RUNNER}(?: +["']?${WORD}["']?){0,8})(?![\\w-])`, "g");
/** A string that has a runner at its start or after a shell operator, or a list of strings that starts with one. */
const RUNNER_IN_CODE = new RegExp(
  `(?:["'\`]|&& )(?:\\w{1,40}=\\S{0,80} ){0,4}(${RUNNER}(?:(?: +|["'],\\s?\\[?["'])${WORD}){1,8})(?=["'\` ])`,
  "g",
);
const STARTS_CODE =
  /(?:^|[\s;&|(])(?:(?:ba|z)?sh|source|\.|node|deno|tsx|python3?|uv|ruby|perl|go|cargo|run|run-parts) /;

function firstDistinct(texts: Iterable<string>): string[] {
  const kept = new Set<string>();
  for (const text of texts) if (kept.add(text).size >= MOST_EXCERPTS) break;
  return [...kept];
}

/** The calls of a package manager or a task runner, wherever they stand. */
function* runnerCalls(text: string, pattern: RegExp): Iterable<string> {
  for (const [, written = ""] of text.matchAll(pattern)) {
    const line = written.replace(/["',[\s]+/g, " ");
    // A message such as "npm lookup failed" would count as a command that may run any script.
    const [, verb] = /^npm (\w\S+)/.exec(line) ?? [];
    if (verb === undefined || isNpmCommand(verb)) yield line;
  }
}

/** By the index of each opening bracket, that of its closing one. It is 0 if there is none. */
function closingBrackets(text: string): Int32Array {
  const closing = new Int32Array(text.length);
  const open: number[] = [];
  for (let at = 0; at < text.length; at++) {
    if (text[at] === "(") open.push(at);
    const start = text[at] === ")" ? open.pop() : undefined;
    if (start !== undefined) closing[start] = at;
  }
  return closing;
}

/** Each short call that has a string among its arguments, as a program of its own. A plain import is left to the imports. */
function* callsIn(text: string, language: "javascript" | "python"): Iterable<string> {
  const [loaders, owner] =
    language === "python"
      ? [["run_path"], "import subprocess\nsubprocess."]
      : [["require", "import"], 'require("child_process").'];
  const callee = new RegExp(`\\b(${[...listProcessFunctionNames(language), ...loaders].join("|")})\\)?\\(`, "g");
  const closing = closingBrackets(text);
  for (let call = callee.exec(text); call; call = callee.exec(text)) {
    const [name = "", start] = [call[1], callee.lastIndex];
    const end = closing[start - 1] ?? 0;
    if (end === 0 || end - start > LONGEST) continue;
    // The calls among its arguments are followed with it.
    callee.lastIndex = end;
    const [given, isLoader] = [text.slice(start, end), loaders.includes(name)];
    if (/["'`]/.test(given) && !(isLoader && language === "javascript" && /^(["'])[^"']*\1$/.test(given)))
      yield `${isLoader ? "" : owner}${name}(${given})`;
  }
}

export function extractExcerpts(text: string, language: "javascript" | "python" | "posix"): Excerpt[] {
  const isShell = language === "posix";
  const own = isShell
    ? text.split("\n").filter((line) => line.length < LONGEST && STARTS_CODE.test(line))
    : callsIn(text, language);
  const commands = runnerCalls(text, isShell ? RUNNER_IN_SHELL : RUNNER_IN_CODE);
  return [
    ...firstDistinct(own).map((one) => ({ language, text: one })),
    ...firstDistinct(commands).map((one) => ({ language: "posix" as const, text: one })),
  ];
}
