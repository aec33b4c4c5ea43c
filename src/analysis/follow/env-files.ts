// Follows the variables that a program reads from a file such as .env or .npmrc.

import { dotenvTexts, parseDotenv } from "../../parsers/dotenv.ts";
import { parseIni } from "../../parsers/ini.ts";
import { lineCounter } from "../../parsers/position.ts";
import { type Parsed, stringsOf, Table } from "../../parsers/value.ts";
import type { Text } from "../base/partial-text.ts";
import type { Place } from "../context/shell-state.ts";
import { watchNamed } from "../fallbacks/mentioned-files.ts";
import { settingsAt } from "../files/file-queries.ts";
import { watchSettings } from "./follow-code.ts";
import { loadFrom } from "./follow-variable.ts";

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
