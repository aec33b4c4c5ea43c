// Cursor. Its handlers are listed directly under each event, and their `type` defaults to `command`. Cursor also
// imports Claude Code's hooks, but those are listed under Claude Code. deep.ts has the locations that --deep adds.

import { dirname } from "../../machine/paths.ts";
import { listOf, lookUp, Table } from "../../parsers/common/value.ts";
import { MOMENT } from "../api/event-descriptions.ts";
import { at, inSystem, under } from "../api/locations.ts";
import { type SettingsFile, withContext } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Tool } from "../api/tool.ts";
import { JSON_FILE } from "../shared/formats/formats.ts";
import { readHelpers } from "../shared/hooks/handler.ts";
import { runsAt } from "../shared/hooks/handler-commands.ts";
import { readHooks } from "../shared/hooks/hook-table.ts";
import { isOn } from "../shared/hooks/switches.ts";
import { COMMENTS, USUAL_DEFAULTS } from "../shared/values/ignored-fields.ts";
import { asText } from "../shared/values/render.ts";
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
    const commands = listOf(value).map(asText);
    const runs = () =>
      typeof value === "string"
        ? runsAt(file.context, [`./${value}`.replace(/^\.\/(?=\/)/, "")], dialect, dirname(file.path))
        : commands.flatMap((command) => runsAt(file.context, command, dialect));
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
    ...at(
      [
        ...under(HOME, "hooks.json", "managed/active-team-hooks/hooks.json"),
        ["project", ".cursor/hooks.json"],
        [inSystem("/etc/cursor", "Cursor", "Cursor"), "hooks.json"],
      ],
      CURSOR_JSON_FILE,
      "hooks",
      readHookFile,
    ),
    ...at([[CLI_HOME, "cli-config.json"]], JSON_FILE, "`statusLine`", (file) => readHelpers(file, ["statusLine"])),
    ...at([["project", ".cursor/worktrees.json"]], CURSOR_JSON_FILE, "the worktree set-up commands", readWorktreeSetup),
  ],
  loadDeepReader: () => import("./deep.ts"),
  ignoredFields: { cosmetic: COMMENTS, defaults: USUAL_DEFAULTS, hookDefaults: { args: [] } },
  variables: { project: ["CURSOR_PROJECT_DIR", "ROOT_WORKTREE_PATH"], plugin: ["CURSOR_PLUGIN_ROOT"] },
  eventDescriptions: {
    workspaceOpen: MOMENT.folderOpen,
    beforeSubmitPrompt: MOMENT.prompt,
    afterAgentResponse: MOMENT.turnEnd,
    beforeShellExecution: MOMENT.beforeShell,
    afterShellExecution: MOMENT.afterShell,
    beforeMCPExecution: MOMENT.beforeMcp,
    afterMCPExecution: MOMENT.afterMcp,
    beforeReadFile: MOMENT.beforeRead,
    afterFileEdit: MOMENT.afterEdit,
    ...Object.fromEntries(WORKTREE_SETUP_KEYS.map((event) => [event, MOMENT.worktree])),
  },
};
