// Finds the parts of a text that the same text runs: the value of a variable that is evaluated, and the commands and
// calls whose output is. Redaction shows these parts, so that a command cannot hide in something that looks secret.

import { INTERPRETERS, KNOWN_PROGRAMS, WRAPPERS } from "../../analysis/tables/known-programs.ts";
import { findPrograms } from "./command-targets.ts";
import { findSpanAt, getProgramName, mergeSpans, type Span, type TextLayout } from "./layout.ts";
import { measureMatch } from "./marking.ts";

export interface ExecutedText {
  /** The quoted or unquoted values that are run as commands. */
  values: Span[];
  /** The commands, calls and values that produce code which is run, sorted and without overlaps. */
  sources: Span[];
}

/**
 * How a variable is run, from the least certain way to the most. One that fills a line may be in a multi-line string,
 * and one that starts a command is only an expression in PowerShell.
 */
const [FILLS_LINE, STARTS_COMMAND, EVALUATED] = [1, 2, 3];

/** What has been found so far. Variables are known by name, since they may be assigned anywhere in the text. */
interface Search extends ExecutedText {
  text: string;
  /** The variables that are run, each with the most certain way in which it is. */
  variables: Map<string, number>;
  /** The last segments of the paths that are run. */
  fileNames: Set<string>;
}

const VARIABLES = /\$(?:env:|\{)?([A-Za-z_]\w*)|%(\w+)%/gi;
const ONLY_VARIABLES = /^(?:\\?["']|\$(?:env:)?\w+|\$\{\w+\}|%\w+%)+$/i;
const ASSIGNMENTS = /(\$(?:env:)?)?\b([A-Za-z_]\w{0,99})(?:\+?=| = )(?!=)/gi;
const ASSIGNED_VALUE = /"(?:[^"\\]|\\.){0,8192}"|'[^']{0,8192}'|`[^`]{0,8192}`|\$\([^)\n]{0,8192}\)?|[^\s;|&<>()"']*/sy;
/** Matches a here-document, an array or a test. A variable in one is data, even where a command could start. */
const DATA_BLOCKS = /(?<!<)<<-? ?["']?(\w+).*?(?:\n\s{0,80}\1\b|$)|=\([^)]*|\[\[[^\]\n]*/gs;
/** Matches the start of a call that runs its argument. A regular expression's `.exec(` does not count. */
const EVALUATING_CALLS =
  /(?:(?<![\w.])(?:eval|exec|iex|invoke-expression|import)|\b(?:execSync|system|popen|new Function|runIn\w{3,4}Context|(?:child_process\W{0,2}|cp)\.exec|subprocess\.\w{3,12})) ?\(/gi;
const OUTPUT_OPTION = /(?:\s-[A-Za-z]{0,8}[oO]|--output(?:-document)?|-OutFile|\btee|>) ?$/;

function sliceWord(text: string, { start, end }: Span): string {
  return text.slice(start, Math.min(end, start + 300));
}

function getTextBefore(text: string, { start }: Span, length: number): string {
  return text.slice(Math.max(0, start - length), start);
}

function isHereString(text: string, word: Span): boolean {
  return /<<< ?$/.test(getTextBefore(text, word, 4));
}

function getFileName(word: string): string {
  return word.replace(/["']/g, "").split(/[/\\]/).at(-1) ?? "";
}

/** Records a word that is run: a variable, a command substitution, an address or a file. */
function addExecutedWord(search: Search, span: Span, use: number = EVALUATED): void {
  const word = sliceWord(search.text, span);
  if (ONLY_VARIABLES.test(word))
    for (const { 1: shellName, 2: name = shellName ?? "" } of word.matchAll(VARIABLES))
      search.variables.set(name, Math.max(use, search.variables.get(name) ?? 0));
  else if (/^["']?(?:\$\(|`|[\w+]+:\/\/)/.test(word)) search.sources.push(span);
  search.fileNames.add(getFileName(word));
}

/** Records the first word of what `eval` runs. `eval` removes the quotes of `a="1 cmd"`, and so runs `cmd`. */
function addEvaluatedWords(search: Search, words: readonly Span[]): void {
  for (const word of words) {
    const rawText = sliceWord(search.text, word);
    if (!/^\w+=/.test(rawText)) {
      addExecutedWord(search, word);
      return;
    }
    const [assignment] = /^\w+=["'][^\s"'\\]*\s/.exec(rawText) ?? [];
    if (assignment) search.values.push({ start: word.start + assignment.length, end: word.end - 1 });
  }
}

/** Records what an interpreter or `eval` in this command is given to run. Returns true if it runs its standard input. */
function addInterpretedWords(search: Search, words: readonly Span[], program: Span): boolean {
  const { text } = search;
  const isWrapped = WRAPPERS.has(getProgramName(text, program));
  for (const [index, word] of words.entries()) {
    if (word !== program && !(isWrapped && word.start > program.start)) continue;
    const name = getProgramName(text, word);
    // `sudo -S` takes its standard input for a password.
    if (sliceWord(text, word) === "-S") return false;
    const { kind } = KNOWN_PROGRAMS.get(name) ?? {};
    if (!INTERPRETERS.has(name) && kind !== "eval" && kind !== "source") continue;
    const args = words.slice(index + 1).filter(({ start, end }) => {
      return !/> ?$/.test(text.slice(start - 2, start)) && !(text[end] === ">" && end - start === 1);
    });
    const operand = args.find((arg) => !/^-(?![s-]?$)/.test(sliceWord(text, arg)));
    if (kind === "eval") addEvaluatedWords(search, args);
    else if (operand) addExecutedWord(search, operand);
    const end = words.at(-1)?.end ?? 0;
    const substitutionLength = measureMatch(/ (?:< )?<\([^)\n]{0,2000}/y, text, end);
    if (!operand && substitutionLength > 0) search.sources.push({ start: end, end: end + substitutionLength });
    return !operand || /^(?:-[s-]?|\/dev\/stdin)$/.test(sliceWord(text, operand));
  }
  return false;
}

/** Whether a command writes a file that is run: one that it names as its output, or a download's own name. */
function writesExecutedFile({ text, fileNames }: Search, words: readonly Span[]): boolean {
  const keepsName = words.some((word) => /^(?:wget|-[A-Za-z]*O[A-Za-z]*|--remote-name)$/.test(sliceWord(text, word)));
  return words.some((span) => {
    const word = sliceWord(text, span);
    const isOutput = word.includes("://") ? keepsName : OUTPUT_OPTION.test(getTextBefore(text, span, 20));
    return isOutput && /\w/.test(getFileName(word)) && fileNames.has(getFileName(word));
  });
}

/**
 * Whether a word in a program's place is a URL that is not code: a server's own address, a page that `start` opens, or
 * a package index. The one in `deno run URL` is code.
 */
function isServiceUrl(text: string, word: Span, programs: readonly Span[]): boolean {
  return (
    /^["']?[\w+]+:\/\//.test(sliceWord(text, word)) &&
    (word === programs[0] || /(?:\bstart(?:-process)?| -i) $/i.test(getTextBefore(text, word, 15)))
  );
}

function searchCommands(search: Search, { commands, pipedFrom }: TextLayout): void {
  const { text } = search;
  const dataBlocks = [...text.matchAll(DATA_BLOCKS)].map(({ 0: block, index }) => {
    return { start: index, end: index + block.length };
  });
  const added = new Set<Span[]>();
  const addPipeline = (last: Span[] | undefined): void => {
    for (let words = last; words && !added.has(words); words = pipedFrom.get(words)) {
      added.add(words);
      const [first, ...args] = words;
      if (!first) continue;
      search.sources.push({ start: first.start, end: args.at(-1)?.end ?? first.end });
      const isEcho = /^(?:echo|printf)$/.test(getProgramName(text, first));
      for (const arg of isEcho ? args : args.filter((word) => isHereString(text, word)))
        if (ONLY_VARIABLES.test(sliceWord(text, arg))) addExecutedWord(search, arg);
    }
  };
  for (const words of commands) {
    const programs = findPrograms(text, words);
    for (const program of programs) {
      if (findSpanAt(dataBlocks, program.start) || isServiceUrl(text, program, programs)) continue;
      const fillsLine = words.length === 1 && /\n[ \t]*$/.test(getTextBefore(text, program, 40));
      addExecutedWord(search, program, fillsLine ? FILLS_LINE : STARTS_COMMAND);
    }
    if (programs[0] && addInterpretedWords(search, words, programs[0])) addPipeline(pipedFrom.get(words));
  }
  for (const words of commands) if (writesExecutedFile(search, words)) addPipeline(words);
}

/** Returns the end of the call whose `(` is at `open`, including the calls that are chained to it. */
function findCallEnd(text: string, open: number): number {
  let at = open;
  for (let depth = 0; at < text.length && text[at] !== "\n"; at++) {
    depth += text[at] === "(" ? 1 : text[at] === ")" ? -1 : 0;
    if (depth === 0 && text[at] === ")" && text[at + 1] !== ".") break;
  }
  return at;
}

function searchCalls(search: Search): void {
  const { text } = search;
  let resumeAt = 0;
  for (const { 0: call, index } of text.matchAll(EVALUATING_CALLS)) {
    const start = index + call.length;
    const argument = text.slice(start, start + 120);
    const [, name] = /^(?:process\.env\.|\$)?(\w+)[,)]/.exec(argument) ?? [];
    if (name) search.variables.set(name, EVALUATED);
    // A string is the code itself, and an address in it is only data. The string in `import("…")` is an address.
    else if (start >= resumeAt && (call.startsWith("import") || !/^\s*(?:f?\\?["'`]|\[)/.test(argument))) {
      resumeAt = findCallEnd(text, start - 1);
      search.sources.push({ start, end: resumeAt });
    }
  }
}

/** Adds the values of the variables that are run, and of those that a source uses, such as its address. */
function searchAssignments({ text, variables, values, sources }: Search): void {
  const usedNames = new Set(
    mergeSpans(sources).flatMap(({ start, end }) =>
      [...text.slice(start, end).matchAll(/(?:\$\{?|\()(\w+)/g)].map(([, name]) => name),
    ),
  );
  if (variables.size + usedNames.size === 0) return;
  let resumeAt = 0;
  for (const { 0: matched, 1: sigil, 2: name = "", index } of text.matchAll(ASSIGNMENTS)) {
    const use = variables.get(name) ?? 0;
    if (index < resumeAt || (use === 0 && !usedNames.has(name))) continue;
    const start = index + matched.length;
    resumeAt = start + measureMatch(ASSIGNED_VALUE, text, start);
    const quoteLength = Number(/["'`]/.test(text.charAt(start)));
    const value = { start: start + quoteLength, end: resumeAt - quoteLength };
    if (value.end <= value.start) continue;
    const isSubstitution = text.startsWith("$(", value.start);
    const isOneWord = !/\s/.test(sliceWord(text, value));
    const isRun = use >= (sigil ? EVALUATED : isOneWord ? STARTS_COMMAND : FILLS_LINE);
    if (isRun && !isSubstitution) values.push(value);
    // A substitution that is not run fetches something else, such as a token for the download.
    if (isSubstitution ? isRun : isOneWord) sources.push(value);
  }
}

export function findExecutedText(text: string, layout: TextLayout): ExecutedText {
  const search: Search = { text, values: [], sources: [], variables: new Map(), fileNames: new Set() };
  searchCommands(search, layout);
  searchCalls(search);
  searchAssignments(search);
  return { values: search.values, sources: mergeSpans(search.sources) };
}
