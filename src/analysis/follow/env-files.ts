// Follows the variables that a program reads from a file such as .env or .npmrc.

import { createLineCounter } from "../../parsers/common/position.ts";
import { type Parsed, Table, toStringList } from "../../parsers/common/value.ts";
import { listDotenvVariants, parseDotenv } from "../../parsers/dotenv.ts";
import { parseIni } from "../../parsers/ini.ts";
import type { PartialText } from "../base/partial-text.ts";
import type { ShellAndCwd } from "../context/shell-state.ts";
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
  const { shell } = where;
  const { path, text, value: table } = file;
  if (!(table instanceof Table)) return;
  const lineAt = createLineCounter(text);
  for (const [key, values] of table)
    for (const value of toStringList(values)) {
      const variableValue: PartialText = {
        text: value,
        setBy: [{ name: key, value, path, line: lineAt(table.getKeyOffset(key)) }],
      };
      if (followVariable(where, toVariableName(key), [variableValue])) watchConfiguredVariables(shell, variableValue);
      shell.variables.set(toVariableName(key), [...(shell.variables.get(toVariableName(key)) ?? []), variableValue]);
      watchMentionedFiles(where, [variableValue]);
    }
}
