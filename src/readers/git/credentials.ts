// The credentials that git's files hold beside and inside their commands. They are taken out before anything is hashed.
import { OPENERS, parseShell } from "../../parsers/shell/parser.ts";
import { type Command, literalText, type Word } from "../../parsers/shell/syntax.ts";

/** What a credential helper prints for git. Only one plain word is taken out, so that no command can hide in it. */
const ANSWER =
  /((?:username|password|oauth_refresh_token|credential)=["']?)(?<=(?:echo|printf) [^;&|()`]{0,300})[^\s"'$`\\;&|<>()]+/g;
const USER_IN_ADDRESS = /:\/\/[\w.~%+=:,!*^-]+@/g;

/** The commands that can do no more than print, and decide whether to. */
const HARMLESS = ["echo", "printf", "test", "[", "true", "exit", "return", "sleep", "}", "fi"];

/** Text, and the helper's own argument. */
function isFixed(word: Word): boolean {
  return word.every(
    (part) => part.kind === "text" || (part.kind === "variable" && part.name === "1" && !part.operator),
  );
}

/** `printf -v` and `test -v` can be made to evaluate what they are given. */
function isHarmless({ words, next, subshell, inputFile, inputText, outputFile }: Command, own: string[]): boolean {
  const [name = "", ...args] = words
    .map((word) => word.map((part) => (part.kind === "text" ? part.text : "$")).join(""))
    .filter((text) => !OPENERS.has(text));
  const isPlain = next !== "|" && !(subshell || inputFile || inputText || outputFile) && words.every(isFixed);
  return isPlain && (name === "" || [...HARMLESS, ...own].includes(name)) && !args.some((arg) => /^-\w*v/.test(arg));
}

/** A helper that prints a login which is written in it, and does nothing else. */
function onlyPrintsLogin(helper: string): boolean {
  if (!helper.startsWith("!") || !/password=|credential=/.test(helper)) return false;
  const { commands, complete } = parseShell(helper.slice(1), "posix");
  const own = commands.flatMap(({ defines, words }) => (defines ? (literalText(words.at(-1)) ?? []) : []));
  // A function that is called before it is defined would be a program.
  const isDefinedFirst = own.length === 0 || (own.length === 1 && commands[0]?.defines === true);
  return complete && isDefinedFirst && commands.every((command) => isHarmless(command, own));
}

export function commandWithoutCredentials(command: string): string {
  return command.replace(ANSWER, "$1…").replace(USER_IN_ADDRESS, "://");
}

export function helperWithoutCredentials(helper: string): string {
  return onlyPrintsLogin(helper) ? "!echo [a fixed login, not shown]" : commandWithoutCredentials(helper);
}
