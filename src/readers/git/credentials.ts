// Removes credentials from the commands in git's config, before anything is hashed.

import { COMMAND_PREFIX_KEYWORDS, parseShell } from "../../parsers/shell/parser.ts";
import { type Command, getLiteralText, type Word } from "../../parsers/shell/syntax.ts";
import { NOT_SHOWN_WORDS } from "../shared/values/render.ts";

/**
 * A credential that a helper prints for git, as in `echo password=abc`. Only one plain word is removed, so that a
 * command cannot hide in the removed text.
 */
const PRINTED_CREDENTIAL =
  /((?:username|password|oauth_refresh_token|credential)=["']?)(?<=(?:echo|printf) [^;&|()`]{0,300})[^\s"'$`\\;&|<>()]+/g;
const URL_CREDENTIALS = /:\/\/[\w.~%+=:,!*^-]+@/g;

/** Commands that can only print, or decide whether to print. */
const HARMLESS_COMMANDS = ["echo", "printf", "test", "[", "true", "exit", "return", "sleep", "}", "fi"];

/** Whether a word consists only of literal text and `$1`, the helper's own argument. */
function isLiteralWord(word: Word): boolean {
  return word.every(
    (part) => part.kind === "text" || (part.kind === "variable" && part.name === "1" && !part.operator),
  );
}

/** Whether a command has no effect but printing. `-v` is refused: `printf -v` and `test -v` can evaluate code. */
function isHarmless(
  { words, next, subshell, inputFile, inputText, outputFile }: Command,
  functionNames: string[],
): boolean {
  const [name = "", ...args] = words
    .map((word) => word.map((part) => (part.kind === "text" ? part.text : "$")).join(""))
    .filter((text) => !COMMAND_PREFIX_KEYWORDS.has(text));
  const isPlain = next !== "|" && !(subshell || inputFile || inputText || outputFile) && words.every(isLiteralWord);
  return (
    isPlain &&
    (name === "" || [...HARMLESS_COMMANDS, ...functionNames].includes(name)) &&
    !args.some((arg) => /^-\w*v/.test(arg))
  );
}

/** Whether a credential helper does nothing but print a hard-coded login. */
function onlyPrintsLogin(helper: string): boolean {
  if (!helper.startsWith("!") || !/password=|credential=/.test(helper)) return false;
  const { commands, complete } = parseShell(helper.slice(1), "posix");
  const functionNames = commands.flatMap(({ definesFunction, words }) =>
    definesFunction ? (getLiteralText(words.at(-1)) ?? []) : [],
  );
  // The function must be defined first: a call before the definition would run a program of that name.
  const isDefinedFirst =
    functionNames.length === 0 || (functionNames.length === 1 && commands[0]?.definesFunction === true);
  return complete && isDefinedFirst && commands.every((command) => isHarmless(command, functionNames));
}

export function stripCommandCredentials(command: string): string {
  return command.replace(PRINTED_CREDENTIAL, "$1…").replace(URL_CREDENTIALS, "://");
}

export function stripHelperCredentials(helper: string): string {
  return onlyPrintsLogin(helper) ? `!echo [a fixed login, ${NOT_SHOWN_WORDS}]` : stripCommandCredentials(helper);
}
