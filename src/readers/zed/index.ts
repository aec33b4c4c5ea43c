// The Zed editor. This reader finds the programs that its settings name (settings.ts, servers.ts) and the tasks that
// it runs automatically as hooks (tasks.ts).

import { EVENT_DESCRIPTIONS } from "../api/event-descriptions.ts";
import { fileLocations, markUnconfirmed, type RootedPath, rootedPaths } from "../api/locations.ts";
import type { Root, Tool } from "../api/tool.ts";
import { JSON_FILE, jsonListFormat } from "../shared/formats/formats.ts";
import { COMMENT_KEYS, COMMON_DEFAULTS } from "../shared/values/ignored-fields.ts";
import { readZedSettings } from "./settings.ts";
import { readZedTasks } from "./tasks.ts";

const USER_FOLDER: Root = {
  linux: "~/.config/zed",
  darwin: "~/.config/zed",
  win32: "~/AppData/Roaming/Zed",
  relocations: [
    { variable: "XDG_CONFIG_HOME", append: "zed", platform: "linux" },
    { variable: "FLATPAK_XDG_CONFIG_HOME", append: "zed", platform: "linux" },
    { variable: "APPDATA", append: "Zed", platform: "win32" },
  ],
};
const FLATPAK_FOLDER: Root = { linux: "~/.var/app/dev.zed.Zed/config/zed" };

const TASKS_FILE = jsonListFormat("tasks");
const SETTINGS_DESCRIPTION =
  "MCP, language, debug and agent servers; language server options that name a program; external formatters and Prettier's plugins; the terminal's shell and variables, and the command that starts a terminal thread; the paths of Node and npm; automatically installed extensions; proxy, server and API URLs; `always_deny` rules, and `always_allow` rules that cover a whole shell or interpreter; and settings that turn off a permission prompt or the sandbox. These are also read in the blocks for a platform, a release channel or a profile";
const TASKS_DESCRIPTION = "tasks that have `hooks`";

function listUserFiles(...names: string[]): RootedPath[] {
  return [USER_FOLDER, FLATPAK_FOLDER].flatMap((root) => rootedPaths(root, ...names));
}

export const tool: Tool = {
  name: "zed",
  title: "Zed",
  docs: "https://zed.dev/docs/tasks",
  ignores:
    "Tasks and debug sessions that you start yourself, installed extensions, the credentials in an extension's `settings`, narrow allow rules, and every other setting.",
  locations: [
    ...fileLocations(
      [...listUserFiles("settings.json", "global_settings.json"), ["project", ".zed/settings.json"]],
      JSON_FILE,
      SETTINGS_DESCRIPTION,
      readZedSettings,
    ),
    ...fileLocations(
      [...listUserFiles("tasks.json"), ["project", ".zed/tasks.json"]],
      TASKS_FILE,
      TASKS_DESCRIPTION,
      readZedTasks,
    ),
    ...markUnconfirmed(
      fileLocations([["subfolders", ".zed/settings.json"]], JSON_FILE, SETTINGS_DESCRIPTION, readZedSettings),
      fileLocations([["subfolders", ".zed/tasks.json"]], TASKS_FILE, TASKS_DESCRIPTION, readZedTasks),
    ),
  ],
  ignoredFields: {
    cosmetic: COMMENT_KEYS,
    defaultFolder: { key: "cwd", values: ["$ZED_WORKTREE_ROOT", "${ZED_WORKTREE_ROOT}"] },
    defaults: { ...COMMON_DEFAULTS, remote: false },
  },
  variables: { project: ["ZED_WORKTREE_ROOT", "ZED_MAIN_GIT_WORKTREE"] },
  eventDescriptions: {
    create_worktree: EVENT_DESCRIPTIONS.worktree,
    lspServer: "when a file in its language is opened, and it stays running",
    formatter: "when a file is saved or formatted",
    "prettier.plugins": "when a file is saved or formatted",
    "terminal.shell": "when a terminal opens or a task runs",
    "agent.terminal_init_command": "when a terminal thread opens in the agent panel",
    dap: "when a debug session starts",
    agentServer: "when a thread with that agent is opened",
  },
};
