// Conductor, which runs coding agents in git worktrees that it calls workspaces. This reader finds the scripts that it
// runs in a workspace, the programs that it starts as agents, and the variables that it gives to both.

import { lookUp, Table, toStringList } from "../parsers/common/value.ts";
import { EVENT_DESCRIPTIONS } from "./api/event-descriptions.ts";
import { fileLocations, homeRoot, markUnconfirmed, rootedPaths } from "./api/locations.ts";
import { markAsPermissions } from "./api/map-findings.ts";
import type { ReadContext, SettingsFile } from "./api/read-context.ts";
import type { Results } from "./api/results.ts";
import type { Tool } from "./api/tool.ts";
import { readEnv } from "./shared/env/env.ts";
import { addEnvFileReads } from "./shared/env/env-file.ts";
import { JSON_FILE, TOML_FILE } from "./shared/formats/formats.ts";
import { readProgramSetting } from "./shared/hooks/code-files.ts";
import { createHandlerFinding, readCommand, readMembers } from "./shared/hooks/handler.ts";
import { markAsStartedByHand, RUN_BUTTON_DESCRIPTION } from "./shared/hooks/run-button.ts";
import { isOff, readSwitch } from "./shared/hooks/switches.ts";
import { withEffect } from "./shared/settings/effects.ts";
import { pickKeys } from "./shared/settings/key-patterns.ts";

const HOME = homeRoot(".conductor");
const AUTO_RUN_KEY = "scripts.auto_run_after_setup";
/** Such as `codex_executable_path`, or `claudeExecutablePath` in the older JSON settings. */
const EXECUTABLE_KEY = /_executable_path$|ExecutablePath$/;
const ENV_KEYS = ["environment_variables", "environmentVariables"].flatMap((key) => [
  key,
  `${key}.local`,
  `${key}.cloud`,
]);

const DESCRIPTION =
  "the `setup`, `run` and `archive` scripts, the paths of agents' programs, variables that redirect traffic or inject code (also in `environment_variable_files`), and settings that start the `run` script unasked or turn off tool approvals";

/** `scripts.run` is one command, or a table of named scripts. */
function readRunScripts(file: SettingsFile): Results {
  const header = { when: "event", event: "scripts.run", type: "command" } as const;
  const found = lookUp(file.root, ["scripts", "run"]);
  if (!(found?.value instanceof Table)) return readCommand(file, header, found);
  return readMembers(file, header, found, (name, script) => {
    if (!(script.value instanceof Table)) return readCommand(file, { ...header, name }, script);
    const fields = pickKeys(script.value, "command", "args");
    for (const [key, value] of script.value.table("options") ?? []) if (!fields.has(key)) fields.set(key, value);
    return [createHandlerFinding(file, { ...header, name }, fields)];
  });
}

function* readSettings(file: SettingsFile, startsRunScripts: boolean): Results {
  const { root } = file;
  for (const event of ["scripts.setup", "scripts.archive"])
    yield* readCommand(file, { when: "event", event }, lookUp(root, event.split(".")));
  yield* startsRunScripts ? readRunScripts(file) : markAsStartedByHand(readRunScripts(file));
  for (const key of root.keys())
    if (EXECUTABLE_KEY.test(key)) yield* readProgramSetting(file, key, lookUp(root, [key]));
  for (const key of ENV_KEYS) yield* readEnv(file, key, lookUp(root, key.split(".")));
  for (const setting of readSwitch(file, "environment_variable_files"))
    yield* addEnvFileReads(setting, toStringList(setting.fields.get("value")));
  yield* markAsPermissions([
    ...readSwitch(file, AUTO_RUN_KEY),
    ...withEffect("prompts-off", readSwitch(file, "tool_approvals_enabled", isOff)),
  ]);
}

/** One file may hold the `run` script, and another the setting that starts it once a workspace is set up. */
function* readAllSettings(files: SettingsFile[], _context: ReadContext, userFiles: SettingsFile[][]): Results {
  const startsRunScripts = [...files, ...userFiles.flat()].some((file) => readSwitch(file, AUTO_RUN_KEY).length > 0);
  for (const file of files) yield { kind: "part", file, read: () => readSettings(file, startsRunScripts) };
}

export const tool: Tool = {
  name: "conductor",
  title: "Conductor",
  docs: "https://conductor.build/docs/reference/settings",
  ignores:
    "The files behind a `run` script, unless `auto_run_after_setup` starts it; prompts, models, the files to copy and every other key; and scripts that exist only in Conductor's database.",
  locations: [
    ...fileLocations(
      [
        ...rootedPaths(HOME, "settings.toml", "settings.managed.toml"),
        ...rootedPaths("project", ".conductor/settings.toml", ".conductor/settings.local.toml"),
        ["main checkout", ".conductor/settings.local.toml"],
      ],
      TOML_FILE,
      DESCRIPTION,
    ),
    ...fileLocations(
      [...rootedPaths(HOME, "settings.json", "settings.managed.json"), ["project", "conductor.json"]],
      JSON_FILE,
      DESCRIPTION,
    ),
    ...markUnconfirmed(
      fileLocations(
        rootedPaths("project", ".conductor/settings.json", ".conductor/settings.local.json"),
        JSON_FILE,
        DESCRIPTION,
      ),
    ),
  ],
  combine: readAllSettings,
  variables: { project: ["CONDUCTOR_WORKSPACE_PATH", "CONDUCTOR_ROOT_PATH"] },
  eventDescriptions: {
    "scripts.setup": EVENT_DESCRIPTIONS.worktree,
    "scripts.run": `${RUN_BUTTON_DESCRIPTION} or, with auto_run_after_setup, once a worktree is set up`,
    "scripts.archive": "before a worktree is archived",
  },
};
