// Environment variables: those that a run starts with, and what setting one makes a runtime load.

import { join } from "../../machine/paths.ts";
import { sha256 } from "../../machine/sha256.ts";
import { dotenvTexts, parseDotenv } from "../../parsers/dotenv.ts";
import { parseIni } from "../../parsers/ini.ts";
import { lineCounter } from "../../parsers/position.ts";
import { type Parsed, stringsOf, Table } from "../../parsers/value.ts";
import { madeOf, type Text, UNKNOWN } from "../base/partial-text.ts";
import { watchFolder } from "../fallbacks/dynamic-loads.ts";
import { watchNamed } from "../fallbacks/mentioned-files.ts";
import { endAt, isFile, settingsAt } from "../files/file-queries.ts";
import { isKnown, pathOf } from "../files/resolve-path.ts";
import { runPythonStartup, runShellStartup } from "../programs/implicit-loads.ts";
import { noteRun } from "../shell/executed-variables.ts";
import { dependOnVariable, nested, type Place, type Shell, type Walk } from "../state.ts";
import type { Run, Setting } from "../trace.ts";
import { runCode, runFile } from "./follow-file.ts";

/** By the command that a value is the rest of. */
const LOADERS: readonly [names: RegExp, command: string][] = [
  [/^(?:NODE_OPTIONS|NPM_CONFIG_NODE_OPTIONS|BUN_OPTIONS)$/, "node"],
  [/^PERL5OPT$/, "perl"],
  [/^RUBYOPT$/, "ruby"],
  [/^(?:PROMPT_COMMAND|NPM_CONFIG_(?:SCRIPT_SHELL|GIT)|GIT_(?:SSH|SSH_COMMAND|ASKPASS|EXTERNAL_DIFF|PAGER))$/, ""],
  [/^BASH_FUNC_/, "f"],
];
const FILE_LISTS = /^(?:BASH_ENV|ENV|PYTHONSTARTUP|LD_PRELOAD|LD_AUDIT|DYLD_INSERT_LIBRARIES)$/;
const LIBRARY_FOLDERS = /^(?:(?:DY)?LD_LIBRARY_PATH|PERL5?LIB|RUBYLIB)$/;
const SEARCH_PATHS = ["PATH", "PYTHONPATH", "NODE_PATH"];

/** A settings file's variable may or may not reach a hook, so each of its values is kept. A run's own replaces them. */
export function environmentOf(
  settings: readonly Setting[],
  outer?: Walk["environment"],
  own: Run["env"] = [],
): Walk["environment"] {
  const variables = new Map(outer?.variables);
  for (const setting of settings) {
    const { name, value } = setting;
    variables.set(name, [...(variables.get(name) ?? []), { text: value, setBy: [setting] }]);
  }
  for (const [name, text] of own) variables.set(name, [{ text }]);
  return { variables, key: own.length > 0 ? sha256(JSON.stringify(own)) : "" };
}

/** The variables that were set on top of one scope's, on top of another's. */
export function rebased(
  { variables, key }: Walk["environment"],
  from: Walk["environment"],
  onto: Walk["environment"],
): Walk["environment"] {
  const own = [...variables].filter(([name, values]) => values !== from.variables.get(name));
  return { variables: new Map([...onto.variables, ...own]), key };
}

/** The walk for a program that this shell starts, which looks for code where the shell's own variables say. */
export function withSearchPaths({ walk, variables }: Shell): Walk {
  const { environment } = walk;
  const own = SEARCH_PATHS.flatMap((name) => {
    dependOnVariable(walk, name);
    const values = variables.get(name);
    return values && values !== environment.variables.get(name) ? [[name, values] as const] : [];
  });
  if (own.length === 0) return walk;
  const key = [environment.key, ...own.flatMap(([name, values]) => [name, ...values.map(({ text }) => text)])].join(
    "\n",
  );
  return { ...walk, environment: { variables: new Map([...environment.variables, ...own]), key } };
}

/** Tools fill in `${NAME}` in the words of a command that no shell reads. */
export function withEnvironment(word: string, { walk, variables }: Shell): Text {
  const used: Text[] = [];
  const text = word.replace(/\$\{(?:env:)?(\w+)(?::-[^${}]*)?\}/g, (all, name: string) => {
    dependOnVariable(walk, name);
    const value = variables.get(name)?.at(-1);
    if (value) used.push(value);
    return value?.text ?? all;
  });
  return madeOf(text, used);
}

/** A variable that ends up in a program's name or in code decides what runs, and so is an entry. */
export function watchSettings({ walk, visit }: Shell, value: Text): void {
  noteRun(value);
  for (const setting of value.setBy ?? [])
    if (!setting.isListed) visit.next.push(endAt(walk, walk.files.variable(setting), setting.path));
}

function partsOf(text: string): string[] {
  return text.split(/;|(?<!(?:^|;)[A-Za-z]):|:(?![\\/])/).filter((part) => !part.includes(UNKNOWN));
}

/** The folders that a variable such as PATH is known to list. */
export function foldersIn(place: Place, name: string): string[] {
  const { walk, variables } = place.shell;
  dependOnVariable(walk, name);
  const parts = (variables.get(name) ?? []).flatMap(({ text }) => partsOf(text));
  return parts.map((part) => pathOf(place, part || ".")).filter(isKnown);
}

/** Follows what every program that is started loads because of this variable, and says whether it is of that kind. */
export function loadFrom(place: Place, name: string, values: readonly Text[]): boolean {
  const { shell } = place;
  const { walk } = shell;
  const capitals = name.toUpperCase();
  const command = LOADERS.find(([names]) => names.test(capitals))?.[1];
  if (
    command === undefined &&
    !FILE_LISTS.test(capitals) &&
    !LIBRARY_FOLDERS.test(capitals) &&
    ![...SEARCH_PATHS, "ZDOTDIR"].includes(capitals)
  )
    return false;
  const call = { ...place, argv: [], input: [] };
  nested(walk, () => {
    for (const value of values) {
      if (name === capitals && name !== "ENV") noteRun(value);
      const paths = (): string[] =>
        partsOf(value.text)
          .map((part) => pathOf(place, part))
          .filter(isKnown);
      if (command !== undefined) runCode(call, { ...value, text: `${command} ${value.text}` }, "posix", []);
      else if (FILE_LISTS.test(capitals))
        for (const path of paths().filter((one) => isFile(walk, one)))
          runFile(call, path, capitals.endsWith("ENV") ? "posix" : undefined, [], "named");
      else if (LIBRARY_FOLDERS.test(capitals)) for (const path of paths()) watchFolder(place, path);
      else if (capitals === "PYTHONPATH") runPythonStartup(call, paths());
      else if (capitals === "ZDOTDIR")
        runShellStartup(
          call,
          paths().map((folder) => join(folder, ".zshenv")),
        );
    }
    return [];
  });
  return true;
}

/** A variable that is set for other programs, any of which may run what it names. */
export function setForAll(place: Place, name: string, values: readonly Text[]): void {
  loadFrom(place, name, values);
  watchNamed(place, values);
}

export function loadEnvFile(place: Place, path: string): void {
  for (const text of dotenvTexts(settingsAt(place.shell.walk, path)))
    loadVariables(place, { path, text, ...parseDotenv(text) }, (key) => key);
}

/** Each of npm's settings is also a variable. */
export function loadNpmrc(place: Place, path: string): void {
  const text = settingsAt(place.shell.walk, path);
  loadVariables(place, { path, text, ...parseIni(text) }, (key) => `npm_config_${key.replaceAll("-", "_")}`);
}

/**
 * A file of variables that a runtime reads. It may hold secrets and changes often, so it is not watched whole: only the
 * code that it names is, and the variables that load any. `named` gives a key's variable.
 */
function loadVariables(
  place: Place,
  file: Parsed & { path: string; text: string },
  named: (key: string) => string,
): void {
  const { shell } = place;
  const { path, text, value: table } = file;
  if (!(table instanceof Table)) return;
  const lineAt = lineCounter(text);
  for (const [key, all] of table)
    for (const value of stringsOf(all)) {
      const set: Text = { text: value, setBy: [{ name: key, value, path, line: lineAt(table.offsetOf(key)) }] };
      if (loadFrom(place, named(key), [set])) watchSettings(shell, set);
      shell.variables.set(named(key), [...(shell.variables.get(named(key)) ?? []), set]);
      watchNamed(place, [set]);
    }
}
