// Decides how much a pattern of commands covers, such as `python3 *` in a permission rule. `*` stands for any text.
import {
  INTERPRETERS,
  type Interpreter,
  isEncodedCommandOption,
  isPackageManager,
  KNOWN_PROGRAMS,
  normalizeProgramName,
  WRAPPERS,
  type Wrapper,
} from "../../../analysis/tables/known-programs.ts";
import { EXEC_COMMANDS } from "../../../analysis/tables/npm-commands.ts";
import { matchesPattern } from "../../../machine/paths.ts";

/**
 * - `shell`: every command, directly or through a shell, as in `*` and `sh -c *`.
 * - `interpreter`: any code, through an interpreter or a program that runs its argument, as in `node *` and `xargs *`.
 * - `narrow`: anything else. That includes `npm *` and `git *`, although such programs can be made to run code.
 */
export type Coverage = "shell" | "interpreter" | "narrow";

/** Matches a shell word. A quote that is never closed takes in the rest of the pattern. */
const WORD = /(?:"[^"]*"?|'[^']*'?|[^\s"']+)+/g;
const SYSTEM_FOLDER = /^(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/bin\//;
/** Matches a path with no folder's name before its wildcard, such as `/*` or `./*`. */
const ANY_PATH = /^[.~/\\]*\*/;
/** No program has this many options, or wrappers, before its code. A longer pattern is reported. */
const MAX_WORDS = 100;

/** Matches a program and an option after which it only prints, checks a file, or runs the project's own tasks. */
const NARROWING_OPTION =
  /^(?:\S+ (?:--version|--help|--check|--test|--run|-V)|(?:node|bun|php|ruby|perl|command) -v|(?:node|ruby|perl) -c|\w*sh -n|php -l)$/;

function isShell(name: string): boolean {
  const language = INTERPRETERS.get(name)?.language;
  return language === "posix" || language === "windows" || KNOWN_PROGRAMS.get(name)?.kind === "eval";
}

/** Returns the name of the program. A word with a wildcard, such as `pyth*`, counts as a known program that it matches. */
function findProgramName(word: string): string {
  if (!word.includes("*")) return normalizeProgramName(word);
  const pattern = word.replace(SYSTEM_FOLDER, "");
  const known = [...INTERPRETERS.keys(), ...WRAPPERS.keys()].find((name) => matchesPattern(pattern, name));
  return known ?? normalizeProgramName(word.slice(0, word.indexOf("*")));
}

/** A `*` within code, as in `print(2*3)`, belongs to a command that was approved once, and is not meant as a wildcard. */
function isOpenEnded(code = ""): boolean {
  return /^\*|\*$/.test(code.trim());
}

/** Tests whether the arguments leave the choice of the script or the code open. */
function leavesCodeOpen(name: string, interpreter: Interpreter, args: string[]): boolean {
  const { language, codeOptions, valueOptions, verbs } = interpreter;
  // Without an option for inline code, the program is a toolchain such as `go` or `dotnet`.
  if (codeOptions.size === 0) return false;
  // Tools match each part of a pipeline by itself, so a rule for a bare `sh` allows `echo … | sh`.
  if (args.every((word) => word === "-" || word === "-s")) return true;
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? "";
    const option = language === "windows" ? word.toLowerCase() : word;
    if (NARROWING_OPTION.test(`${name} ${word}`)) return false;
    const isShellCode =
      language === "windows" ? isEncodedCommandOption(option) : language === "posix" && /^-[a-z]+c$/.test(option);
    // A POSIX shell takes further options, and `--`, between `-c` and its code.
    if (codeOptions.has(option) || isShellCode)
      return isOpenEnded(args.slice(index + 1).find((next) => language !== "posix" || !/^[-+][\w-]*$/.test(next)));
    if (ANY_PATH.test(word) || (word.startsWith("-") && word.includes("*"))) return true;
    if (valueOptions.has(option) && args[index + 1] !== "*") index++;
    // `bun run *` is as narrow as `npm run *`.
    else if (!/^(?:[-+<]|\/[a-z]$)/i.test(word) && (!verbs.has(word) || isPackageManager(name))) return false;
  }
  return false;
}

/** Returns the command that a wrapper runs, which is empty if it runs none. */
function findWrappedCommand(name: string, wrapper: Wrapper, args: string[]): string[] {
  let needsVerb = wrapper.verbs.size > 0;
  let operands = wrapper.operandsBeforeCommand;
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? "";
    if (NARROWING_OPTION.test(`${name} ${word}`)) return [];
    if (word.startsWith("-")) index += Number(wrapper.valueOptions.has(word) && args[index + 1] !== "*");
    else if (needsVerb && !wrapper.verbs.has(word.replace(/\*$/, ""))) return [];
    else if (needsVerb && word.endsWith("*")) return ["*"];
    else if (needsVerb) needsVerb = false;
    else if (word === "*" || operands-- <= 0) return args.slice(index);
  }
  return [];
}

/** Rewrites another name for a known command, such as `vpx` or `pnpm dlx` for `npx`. Returns undefined for any other. */
function expandAlias(name: string, args: string[]): string[] | undefined {
  const program = KNOWN_PROGRAMS.get(name);
  if (program?.kind === "alias") return [...program.expandsTo, ...args];
  if (name === "uv" && args[0] === "tool") return [name, ...args.slice(1)];
  if (!isPackageManager(name)) return undefined;
  // Any word after an option may be that option's value.
  for (const [index, word] of args.entries()) {
    const verb = word.replace(/\*$/, "");
    if (EXEC_COMMANDS.has(verb) || verb === "x") return [word === verb ? "npx" : "npx*", ...args.slice(index + 1)];
    if (!word.startsWith("-") && !args[index - 1]?.startsWith("-")) break;
  }
  return undefined;
}

function rateWords(words: string[], isWrapped: boolean): Coverage {
  const [program, ...rest] = words;
  if (program === undefined) return "narrow";
  if (/^\w+=/.test(program)) return rateWords(program.endsWith("*") ? ["*", ...rest] : rest, isWrapped);
  if (/^\*+$/.test(program)) return isWrapped || rest.some((word) => word !== "*") ? "interpreter" : "shell";
  const name = findProgramName(program);
  const args = program.endsWith("*") ? ["*", ...rest] : rest;
  const expanded = expandAlias(name, args);
  if (expanded) return rateWords(expanded, isWrapped);
  const [wrapper, interpreter] = [WRAPPERS.get(name), INTERPRETERS.get(name)];
  if (wrapper) return rateWords(findWrappedCommand(name, wrapper, args), true);
  const isOpen = interpreter ? leavesCodeOpen(name, interpreter, args) : isShell(name) && isOpenEnded(args[0]);
  return !isOpen ? "narrow" : isShell(name) ? "shell" : "interpreter";
}

export function rateCommandPattern(pattern: string): Coverage {
  const words = (pattern.match(WORD) ?? []).map((word) => word.replace(/["']/g, ""));
  return rateWords(words.length > MAX_WORDS ? [...words.slice(0, MAX_WORDS), "*"] : words, false);
}

/**
 * Rates a regular expression that is matched against the start of a command. It is never run, since that could take any
 * time, but approximated by patterns with `*`. Only its first choice is expanded, as in `(bash|sh) .*`.
 */
export function rateCommandRegExp(regExp: string): Coverage {
  const pattern = regExp
    .replace(/\((?:\?:)?(?:\\s| )\|\$\)|\\[sb][*+]?/g, " ")
    .replace(/^\^|(?<!\\)\$$/g, "")
    .replace(/(?:\.|\\[Sw]|\[[^[\]]{1,40}\])[*+]\??|^\.$/g, "*")
    .replaceAll("\\", "");
  const [, start = "", choices = pattern, rest = ""] =
    /^([^()|]{0,200})\((?:\?:)?([^()]*)\)(.{0,200})/s.exec(pattern) ?? [];
  const coverages = choices.split("|").map((choice) => rateCommandPattern(`${start}${choice}${rest} *`));
  return (["shell", "interpreter"] as const).find((coverage) => coverages.includes(coverage)) ?? "narrow";
}
