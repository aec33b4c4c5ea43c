// Hides the plain values that a shell file assigns, whatever they look like. What decides what runs stays.
import { randomUUID } from "node:crypto";
import { DECLARATIONS } from "../../analysis/assignments.ts";
import { OPENERS, parseShell } from "../../formats/shell/parser.ts";
import { type Command, literalText } from "../../formats/shell/syntax.ts";
import { isPlain } from "./looks.ts";
import { lengthAt } from "./marking.ts";
import { mergeUsage, shellUsageOf, type VariableUsage } from "./shell-usage.ts";

export const NOT_SHOWN = "[not shown]";

/** Variables that make a program load code, or tell it which program to start. */
const LOADS_CODE = new RegExp(
  `^(?:${[
    "\\w*PATH|HOME|XDG_CONFIG_HOME|ZDOTDIR|BASH_ENV|ENV|IFS|SHELLOPTS|PS[0-4]|LD_(?:PRELOAD|AUDIT)|DYLD_\\w+",
    "(?:\\w*NODE|BUN|\\w*JAVA|JAVA_TOOL)_OPTIONS|NODE_REPL_EXTERNAL_MODULE|PYTHON[A-Z]*|PERL5?(?:OPT|LIB|DB)|RUBY(?:OPT|LIB)",
    "\\w*(?:SHELL|EDITOR|PAGER|ASKPASS|_COMMAND|_CMD|_WRAPPER|_PREFIX)|VISUAL|BROWSER|COMSPEC|CC|CXX|LESS(?:OPEN|CLOSE)",
    "GIT_(?:SSH|EXTERNAL_DIFF|TEMPLATE_DIR|CONFIG\\w*)|NPM_CONFIG_(?:GIT|REGISTRY|USERCONFIG)|PIP_(?:EXTRA_)?INDEX_URL",
  ].join("|")})$`,
  "i",
);

const NAME_AND_SIGN = /(?<![^\s;&|(#])([A-Za-z_]\w*)\+?=/g;
/** `$NAME`, `${NAME}` or `${NAME:-word}`. Any other expansion may run something. */
const VARIABLE = /\$\{\w+(?::?[-=][^}$`'"\\\n]*)?\}|\$(?![({['"])/y;
const SINGLE_QUOTED = /'[^']*'|\$'(?:[^'\\]|\\.){0,8192}'/sy;
/** A word that no shell could take for a command, however the quotes around it pair up. */
const INERT_WORD = /(["']?)[^\s'"$`\\;&|<>()]+\1(?=[ \t]*$|[ \t]+#)/my;
const STARTS_LINE = /\n[ \t#]*(?:export +)?$/;

/** The length of the shell word at an offset, or 0 if it holds a substitution or has a quote that is not closed. */
function plainWordLength(text: string, start: number): number {
  let [at, isQuoted] = [start, false];
  while (at < text.length && (isQuoted || !/[ \t\r\n;&|<>()]/.test(text.charAt(at)))) {
    const char = text.charAt(at);
    let length = char === "\\" ? 2 : 1;
    if (char === '"') isQuoted = !isQuoted;
    else if (char === "`") return 0;
    else if (!isQuoted && (char === "'" || text.startsWith("$'", at))) length = lengthAt(SINGLE_QUOTED, text, at);
    else if (char === "$" && !/["']/.test(text.charAt(at + 1))) length = lengthAt(VARIABLE, text, at);
    if (length === 0) return 0;
    at += length;
  }
  return isQuoted ? 0 : at - start;
}

/** The start of each word that is in an assignment's place. */
function* assignmentWords(commands: readonly Command[]): Iterable<string> {
  for (const { words, subshell = [] } of commands) {
    yield* assignmentWords(subshell);
    let declares = false;
    for (const word of words) {
      const [first] = word;
      const keyword = literalText(word) ?? "";
      if (first?.kind === "text" && !first.quoted && /^\w+\+?=/.test(first.text)) yield first.text;
      else if (DECLARATIONS.has(keyword) && keyword !== "set") declares = true;
      else if (!declares && !OPENERS.has(keyword)) break;
    }
  }
}

/**
 * The offsets at which the values of real assignments start. Text in a string or a here-document can look like one, and
 * hiding its "value" could hide a command. The parser keeps no offsets, so each candidate is tagged with its own.
 */
function valueOffsets(text: string): Set<number> {
  const tag = randomUUID();
  const tagged = text.replace(
    NAME_AND_SIGN,
    (all: string, _name: string, at: number) => all + tag + (at + all.length) + tag,
  );
  const words = [...assignmentWords(parseShell(tagged, "posix").commands)];
  return new Set(words.map((word) => Number(word.split(tag)[1])));
}

function decidesWhatRuns(name: string, written: string, { run, downloaded }: VariableUsage): boolean {
  const value = written.replace(/["']/g, "");
  const path = /^(?:\.\.?|~|\$\{?\w+\}?|\/[a-z]+)(\/.*)/s.exec(value)?.[1];
  return (
    run.has(name) ||
    (downloaded.has(name) && /^(?:https?|ftp):\/\//i.test(value)) ||
    (path !== undefined && isPlain(path)) ||
    // Quoted code, or just another variable.
    /\$\(.*\)|^\$\{?[A-Z_]+\}?$/s.test(value.slice(0, 1000))
  );
}

/** `others` is how the commands and scripts that run with this file use its variables. The lines keep their numbers. */
export function hideAssignedValues(text: string, others: readonly VariableUsage[], mask = NOT_SHOWN): string {
  const own = shellUsageOf(text);
  const offsets = valueOffsets(text);
  const candidates = [...text.matchAll(NAME_AND_SIGN)];
  const loaders = candidates.flatMap(([, name = ""]) => (LOADS_CODE.test(name) ? [name] : []));
  const usage = mergeUsage([...others, own, { run: new Set(loaders), downloaded: new Set(), builtFrom: new Map() }]);
  let [result, done] = ["", 0];
  for (const { 0: all, 1: name = "", index } of candidates) {
    const start = index + all.length;
    if (start < done) continue;
    // What is no assignment may still be an old one, commented out.
    const startsLine = STARTS_LINE.test(`${index < 80 ? "\n" : ""}${text.slice(Math.max(0, index - 80), index)}`);
    const length = offsets.has(start)
      ? plainWordLength(text, start)
      : startsLine
        ? lengthAt(INERT_WORD, text, start)
        : 0;
    const value = text.slice(start, start + length);
    if (/^["']*$/.test(value) || decidesWhatRuns(name, value, usage)) continue;
    result += text.slice(done, start) + value.replace(/[^\n]+/g, () => mask);
    done = start + length;
  }
  return result + text.slice(done);
}
