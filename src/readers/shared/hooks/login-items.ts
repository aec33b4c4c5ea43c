// What the readers of services and login items share. These start in the user's session, and not in a project.
//
// Their locations are read on every OS. Their commands are followed like a hook's, from the folder in which they start.
import { Table } from "../../../parsers/common/value.ts";
import type { Finding } from "../../api/finding.ts";
import { type SettingsFile, withContext } from "../../api/read-context.ts";
import { createCodeFinding } from "./code-files.ts";

export const AT_LOGIN = "when you log in";

/** Makes a file's commands start in `cwd`. The home folder stands in for the project, so no real one is searched. */
export function inUserSession(file: SettingsFile, cwd = file.context.machine.home): SettingsFile {
  return withContext(file, { project: file.context.machine.home, cwds: [cwd] });
}

/** Quotes a word for a POSIX shell, for a command that is given to the analysis as shell text. */
export function quoteWord(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Sets a key. A repeated key keeps all its values, so that one which the tool ignores cannot mask another. */
export function addSetting(settings: Table, key: string, value: string): void {
  const earlier = settings.get(key);
  if (Array.isArray(earlier)) earlier.push(value);
  else settings.set(key, earlier === undefined ? value : [earlier, value]);
}

export interface LoginItem extends Pick<Finding, "offset" | "event" | "name" | "text" | "isArgv" | "runs"> {
  /** The fields that `text` shows. */
  shown: Table;
  /** The further settings that decide what runs, and when. Variables belong in a table under `env`. */
  settings?: Table;
}

export function createLoginFinding(file: SettingsFile, { shown, settings, ...item }: LoginItem): Finding<SettingsFile> {
  const fields = (settings ?? new Table()).copy();
  // A setting may have the name of a shown field. Both values are then hashed, so that neither masks the other.
  for (const [key, value] of shown) fields.set(key, fields.has(key) ? [value, fields.get(key) ?? null] : value);
  const otherFields = settings?.size ? settings : undefined;
  return { kind: "finding", file, when: "start", type: "command", fields, otherFields, ...item };
}

/** Returns a read function for files that are themselves run in the user's session. */
export function createLoginScriptReader(
  event: string,
  ...runner: string[]
): (file: SettingsFile) => Finding<SettingsFile>[] {
  return (file) => [createCodeFinding(inUserSession(file), { when: "start", event }, ...runner)];
}
