// Cursor. Its handlers are listed directly under each event, and their `type` defaults to `command`. Cursor also
// imports Claude Code's hooks, but those are listed under Claude Code. deep.ts has the locations that --deep adds.

import { dirname } from "../../machine/paths.ts";
import { lookUp, Table, toList } from "../../parsers/common/value.ts";
import { EVENT_DESCRIPTIONS } from "../api/event-descriptions.ts";
import { fileLocations, rootedPaths, systemRoot } from "../api/locations.ts";
import { type SettingsFile, withContext } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Tool } from "../api/tool.ts";
import { JSON_FILE } from "../shared/formats/formats.ts";
import { readHelperCommands } from "../shared/hooks/handler.ts";
import { createRuns } from "../shared/hooks/handler-commands.ts";
import { readHooks } from "../shared/hooks/hook-table.ts";
import { isOn } from "../shared/hooks/switches.ts";
import { COMMENT_KEYS, COMMON_DEFAULTS } from "../shared/values/ignored-fields.ts";
import { valueToText } from "../shared/values/render.ts";
import { CLI_HOME, CURSOR_JSON_FILE, HOME, HOOKS } from "./config.ts";

const WORKTREE_SETUP_KEYS = ["setup-worktree", "setup-worktree-unix", "setup-worktree-windows"];

/** User and system hooks start in the folder of their file, and a project's hooks in the project. */
function readHookFile(file: SettingsFile): Results {
  return readHooks(
    file.context.project === undefined ? withContext(file, { cwds: [dirname(file.path)] }) : file,
    HOOKS,
  );
}

/** Each setting is either a list of shell commands, or a string with the path of a script relative to this file. */
function* readWorktreeSetup(file: SettingsFile): Results {
  for (const event of WORKTREE_SETUP_KEYS) {
    const found = lookUp(file.root, [event]);
    if (!found || !isOn(found.value)) continue;
    const { value, offset } = found;
    const dialect = event.endsWith("windows") ? "windows" : undefined;
    const commands = toList(value).map(valueToText);
    const runs = () =>
      typeof value === "string"
        ? createRuns(file.context, [`./${value}`.replace(/^\.\/(?=\/)/, "")], dialect, dirname(file.path))
        : commands.flatMap((command) => createRuns(file.context, command, dialect));
    const [fields, text] = [Table.of({ command: value }), commands.join("; ")];
    yield { kind: "finding", file, offset, when: "auto", event, type: "command", fields, text, runs };
  }
}

export const tool: Tool = {
  name: "cursor",
  title: "Cursor",
  docs: "https://cursor.com/docs/hooks",
  ignores: "The rest of the CLI's configuration. `environment.json`, which runs on Cursor's machines, is not opened.",
  locations: [
    ...fileLocations(
      [
        ...rootedPaths(HOME, "hooks.json", "managed/active-team-hooks/hooks.json"),
        ["project", ".cursor/hooks.json"],
        [systemRoot("/etc/cursor", "Cursor", "Cursor"), "hooks.json"],
      ],
      CURSOR_JSON_FILE,
      "hooks",
      readHookFile,
    ),
    ...fileLocations([[CLI_HOME, "cli-config.json"]], JSON_FILE, "`statusLine`", (file) =>
      readHelperCommands(file, ["statusLine"]),
    ),
    ...fileLocations(
      [["project", ".cursor/worktrees.json"]],
      CURSOR_JSON_FILE,
      "the worktree set-up commands",
      readWorktreeSetup,
    ),
  ],
  guard: { program: "cursor" },
  loadDeepReader: () => import("./deep.ts"),
  ignoredFields: { cosmetic: COMMENT_KEYS, defaults: COMMON_DEFAULTS, hookDefaults: { args: [] } },
  variables: { project: ["CURSOR_PROJECT_DIR", "ROOT_WORKTREE_PATH"], plugin: ["CURSOR_PLUGIN_ROOT"] },
  eventDescriptions: {
    workspaceOpen: EVENT_DESCRIPTIONS.folderOpen,
    beforeSubmitPrompt: EVENT_DESCRIPTIONS.prompt,
    afterAgentResponse: EVENT_DESCRIPTIONS.turnEnd,
    beforeShellExecution: EVENT_DESCRIPTIONS.beforeShell,
    afterShellExecution: EVENT_DESCRIPTIONS.afterShell,
    beforeMCPExecution: EVENT_DESCRIPTIONS.beforeMcp,
    afterMCPExecution: EVENT_DESCRIPTIONS.afterMcp,
    beforeReadFile: EVENT_DESCRIPTIONS.beforeRead,
    afterFileEdit: EVENT_DESCRIPTIONS.afterEdit,
    ...Object.fromEntries(WORKTREE_SETUP_KEYS.map((event) => [event, EVENT_DESCRIPTIONS.worktree])),
  },
};
