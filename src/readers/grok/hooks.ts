// Reads Grok Build's hooks, and the files that list further hook files or turn hooks off.
import { dirname, isAbsolute, resolve } from "../../machine/paths.ts";
import { decodeAllWays } from "../../parsers/common/decode.ts";
import { Table } from "../../parsers/common/value.ts";
import { mapFindings, withExtraRuns } from "../api/map-findings.ts";
import type { SettingsFile } from "../api/read-context.ts";
import { type Results, requestReferencedFiles } from "../api/results.ts";
import type { Format } from "../api/tool.ts";
import { JSON_FILE } from "../shared/formats/formats.ts";
import { createRuns } from "../shared/hooks/handler-commands.ts";
import { type HookSchema, readHooks } from "../shared/hooks/hook-table.ts";
import { withEffect } from "../shared/settings/effects.ts";
import { createSwitchFinding } from "../shared/settings/key-patterns.ts";

export const HOOKS: HookSchema = { start: ["SessionStart", "sessionStart", "session_start"] };

/** Any other command is the path of a program, and is started without a shell. */
const SHELL_COMMAND = /^~|[ |&;<>$]/;

/** A file with one item on each line. The items are the keys of its table. */
export const LIST_FILE: Format = {
  read: (bytes) =>
    decodeAllWays(bytes).map((text) => {
      const value = new Table();
      for (const { 0: line, index } of text.matchAll(/\S.*/g))
        if (!line.startsWith("#")) value.put(line.trimEnd(), true, index);
      return { text, value, problems: [] };
    }),
};

/** Hooks start in the project, but a command that is only a relative path is looked up beside the hook's file. */
export function readGrokHooks(file: SettingsFile): Results {
  const context = { ...file.context, variables: { ...file.context.variables, THIS_FOLDER: dirname(file.path) } };
  return mapFindings(readHooks(file, HOOKS), (finding) => {
    const command = finding.fields.string("command");
    if (!command || SHELL_COMMAND.test(command) || isAbsolute(command)) return finding;
    return withExtraRuns(finding, () => createRuns(context, [`\${THIS_FOLDER}/${command}`]));
  });
}

/** Each line is the absolute path of a hook file, or of a folder of them. */
export function* readHookPaths(file: SettingsFile): Results {
  const { platform, files } = file.context.machine;
  for (const line of file.root.keys()) {
    const path = resolve(platform, dirname(file.path), line);
    yield requestReferencedFiles(file, path, files.kind(path) === "folder" ? "*.json" : "", JSON_FILE, readGrokHooks);
  }
}

export function* readDisabledHooks(file: SettingsFile): Results {
  for (const name of file.root.keys()) {
    const match = { event: "disabled-hooks", name, value: name, offset: file.root.getKeyOffset(name) };
    yield* withEffect("disables-hooks", [createSwitchFinding(file, match)]);
  }
}
