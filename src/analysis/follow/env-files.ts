// Follows the variables that a program reads from a file such as .env or .npmrc.

import { createLineCounter } from "../../parsers/common/position.ts";
import { type Parsed, Table, toStringList } from "../../parsers/common/value.ts";
import { listDotenvVariants, parseDotenv } from "../../parsers/dotenv.ts";
import { parseIni } from "../../parsers/ini.ts";
import type { PartialText } from "../base/partial-text.ts";
import type { Leaf } from "../base/sections.ts";
import type { ConfiguredVariable } from "../base/trace.ts";
import type { ShellAndCwd } from "../context/shell-state.ts";
import type { TraceContext } from "../context/trace-context.ts";
import { watchMentionedFiles } from "../fallbacks/mentioned-files.ts";
import { readSettingsText } from "../files/file-queries.ts";
import { watchConfiguredVariables } from "./follow-code.ts";
import { followVariable } from "./follow-variable.ts";

export function followEnvFile(where: ShellAndCwd, path: string): void {
  for (const text of listDotenvVariants(readSettingsText(where.shell.context, path)))
    loadVariables(where, { path, text, ...parseDotenv(text) }, (key) => key);
}

/** npm treats each setting as an environment variable: `script-shell` is the same as `npm_config_script_shell`. */
export function followNpmrc(where: ShellAndCwd, path: string): void {
  const text = readSettingsText(where.shell.context, path);
  loadVariables(where, { path, text, ...parseIni(text) }, (key) => `npm_config_${key.replaceAll("-", "_")}`);
}

/**
 * Sets the file's variables in the shell state. Such a file may hold secrets and changes often, so it is not watched as
 * a whole. Only the code files that it names are watched, along with variables that load code, such as `NODE_OPTIONS`.
 */
function loadVariables(
  where: ShellAndCwd,
  file: Parsed & { path: string; text: string },
  toVariableName: (key: string) => string,
): void {
  const { path, text, value: table } = file;
  if (!(table instanceof Table)) return;
  const lineAt = createLineCounter(text);
  for (const [key, values] of table)
    for (const value of toStringList(values))
      loadVariable(where, toVariableName(key), {
        text: value,
        setBy: [{ name: key, value, path, line: lineAt(table.getKeyOffset(key)) }],
      });
}

export function loadVariable(where: ShellAndCwd, name: string, value: PartialText): void {
  const { shell } = where;
  if (followVariable(where, name, [value])) watchConfiguredVariables(shell, value);
  shell.variables.set(name, [...(shell.variables.get(name) ?? []), value]);
  watchMentionedFiles(where, [value]);
}

/** Describes a value in a settings file as a variable that is set there. */
export function toConfiguredVariable(
  { files }: TraceContext,
  path: string,
  name: string,
  leaf: Leaf,
): ConfiguredVariable {
  return { name, value: leaf.text, path, line: files.readSettings(path).lineAt(leaf.offset) };
}
