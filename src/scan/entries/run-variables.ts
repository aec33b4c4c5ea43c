// Finds the variables whose values a command line runs, as in `$NPM run build` or `sh -c "$START"`. A variable that is
// only passed to a program does not count, because it may hold a secret.
import { INTERPRETERS, KNOWN_PROGRAMS } from "../../analysis/tables/known-programs.ts";
import { findPrograms } from "../../redact/text/command-targets.ts";
import { getProgramName, parseLayout, type Span } from "../../redact/text/layout.ts";

/** Matches `$X`, `${X}`, `${env:X}`, `$env:X`, `{env:X}`, `%X%` and `!X!`. */
const REFERENCE = /(?:\$\{?(?:env:)?|\{env:)(\w+)|[%!](\w+)(?=[%!])/gi;
/** Matches a variable that inline JavaScript or Python runs, as in `eval(process.env.X)`. */
const RUN_IN_CODE =
  /\b(?:eval|exec\w{0,8}|spawn\w{0,4}|system|[Pp]open|run|Function|require|import)\((?:process\.env|os\.(?:environ(?:\.get)?|getenv))[.[(\\"']{1,3}(\w+)/g;
/** The label before another system's command in an entry's line, such as `[windows: `. */
const ALTERNATIVE_LABEL = /\[[\w ]{1,30}: /g;

/** Lists the variables that a text refers to. The names are in upper case, because Windows ignores their case. */
export function listReferences(text: string): string[] {
  return [...text.matchAll(REFERENCE)].map(([, name, windowsName = ""]) => (name ?? windowsName).toUpperCase());
}

/** Returns the words of one command that are a program, a script or code. `next` is the command after it. */
function findRunWords(line: string, words: Span[], next: Span[] = []): Span[] {
  const readWord = ({ start, end }: Span): string => line.slice(start, end);
  const programs = findPrograms(line, words);
  const names = programs.map((program) => getProgramName(line, program));
  const [name = "", nextName = ""] = [names[0], next[0] && getProgramName(line, next[0])];
  const isPrintedToInterpreter =
    ["echo", "printf"].includes(name) &&
    INTERPRETERS.has(nextName) &&
    next.slice(1).every((word) => /^[-\]]/.test(readWord(word)));
  const takesCode = isPrintedToInterpreter || KNOWN_PROGRAMS.get(name)?.kind === "eval";
  // `findPrograms` stops at an option that it does not know, as in `pwsh -NoProfile -Command $env:X`.
  const codeOptions = names.map((program) => INTERPRETERS.get(program)?.codeOptions).find(Boolean);
  const firstOperand = words.findIndex((word, index) => index > 0 && !/^[-/]/.test(readWord(word)));
  const option = words[firstOperand - 1];
  const isCode =
    option &&
    (codeOptions?.has(readWord(option).toLowerCase()) ||
      (codeOptions?.has("-c") && /^-[a-z]+c$/.test(readWord(option))));
  const code = takesCode
    ? words
        .slice(1)
        .filter((word) => !/^-|%[sb]/.test(readWord(word)))
        .slice(0, 1)
    : isCode
      ? words.slice(firstOperand, firstOperand + 1)
      : [];
  // A word with several parts is inline code or a substitution, whose own commands are examined separately.
  return [...programs, ...code].filter((word) => !/\s/.test(readWord(word)));
}

/** Lists the variables that a command line runs, in upper case. */
export function findRunVariables(text: string): string[] {
  const line = text.replace(ALTERNATIVE_LABEL, "; ");
  const { commands } = parseLayout(line, "shell", false);
  return [
    ...commands
      .flatMap((words, index) => findRunWords(line, words, commands[index + 1]))
      .flatMap(({ start, end }) => listReferences(line.slice(start, end))),
    ...[...line.matchAll(RUN_IN_CODE)].map(([, name = ""]) => name.toUpperCase()),
  ];
}
