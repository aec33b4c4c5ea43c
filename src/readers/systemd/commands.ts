// Works out what a unit's command runs. systemd uses no shell and has its own quoting, so the command is rewritten as
// the shell text that does the same, which the analysis and the risk signals then read.
import type { Run } from "../../analysis/base/trace.ts";
import { Table } from "../../parsers/common/value.ts";
import { type Setting, splitUnitWords } from "../../parsers/unit-file.ts";
import type { ReadContext } from "../api/read-context.ts";
import { createRuns, withEnv } from "../shared/hooks/handler-commands.ts";
import { quoteWord } from "../shared/hooks/login-items.ts";
import { expandSpecifiers, type Unit } from "./units.ts";

/** These keys start with `Exec` and hold paths. */
const PATH_KEYS = ["ExecPaths", "ExecSearchPath"];
export const ENVIRONMENT_KEY = /^(?:Default|Manager)?Environment$/;

export function isCommand({ key, value }: Setting): boolean {
  return /^Exec[A-Z]/.test(key) && !PATH_KEYS.includes(key) && value !== "";
}

export function listVariables(settings: readonly Setting[]): [name: string, value: string][] {
  return settings
    .flatMap(({ key, value }) => (ENVIRONMENT_KEY.test(key) ? splitUnitWords(value) : []))
    .flatMap((word) => {
      const sign = word?.indexOf("=") ?? -1;
      return word && sign > 0 ? [[word.slice(0, sign), word.slice(sign + 1)]] : [];
    });
}

/** Returns the variables that the settings give to a unit. A later assignment replaces an earlier one. */
export function buildEnvironment({ machine }: ReadContext, settings: readonly Setting[], unit: Unit): Table {
  const env = new Table();
  for (const [name, value] of listVariables(settings)) env.set(name, expandSpecifiers(machine, unit, value));
  return env;
}

/** `$NAME` as a whole word is split at spaces, `${NAME}` anywhere is not, and `$$` is a dollar sign. */
function toShellWord(word: string): string {
  if (/^\$[A-Za-z_]\w*$/.test(word)) return word;
  const parts = word.split(/(\$\$|\$\{\w+\})/);
  const toPart = (part: string, index: number): string =>
    index % 2 === 0 ? part && quoteWord(part) : part === "$$" ? "'$'" : `"${part}"`;
  return parts.map(toPart).join("") || "''";
}

/** Of a program's prefixes, `@` makes the next word its name, and `|` gives the words to the user's shell. */
function toShellCommand([first = "", ...rest]: string[]): string {
  const prefixes = /^[-@:+!|]*/.exec(first)?.[0] ?? "";
  const words = [first.slice(prefixes.length), ...rest.slice(prefixes.includes("@") ? 1 : 0)];
  return (prefixes.includes("|") ? words : words.map(toShellWord)).join(" ");
}

function splitCommands(value: string, expand: (text: string) => string): string[][] {
  const commands: string[][] = [[]];
  for (const word of splitUnitWords(value))
    if (word === null) commands.push([]);
    else commands.at(-1)?.push(expand(word));
  return commands;
}

/** Returns the redirection that gives a command its standard input, which for an interpreter is code. */
function formatInput(settings: readonly Setting[], expand: (text: string) => string): string {
  const path = /^file:(.+)/.exec(settings.findLast(({ key }) => key === "StandardInput")?.value ?? "")?.[1];
  if (path) return ` < ${toShellWord(expand(path))}`;
  const text = settings.map(({ key, value }) => {
    if (key === "StandardInputText") return `${expand(value)}\n`;
    return key === "StandardInputData" ? Buffer.from(value, "base64").toString() : "";
  });
  return text.some(Boolean) ? ` <<< ${quoteWord(text.join(""))}` : "";
}

/** Returns what a command runs in one unit. */
export function createUnitRuns(context: ReadContext, command: string, unit: Unit): Run[] {
  const { settings } = unit;
  const expand = (text: string): string => expandSpecifiers(context.machine, unit, text);
  const getLast = (name: string): string => expand(settings.findLast(({ key }) => key === name)?.value ?? "");
  const cwd = getLast("WorkingDirectory").replace(/^-/, "") || undefined;
  const env = buildEnvironment(context, settings, unit);
  if (getLast("ExecSearchPath")) env.set("PATH", `${getLast("ExecSearchPath")}:${env.get("PATH") ?? "/usr/bin"}`);
  const text = splitCommands(command, expand).map(toShellCommand).join("; ") + formatInput(settings, expand);
  return withEnv(createRuns(context, text, "posix", cwd), env);
}
