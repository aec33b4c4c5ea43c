// The editor VS Code and its forks: the tasks that start automatically, and the tasks that those depend on. The editor
// reads tasks from settings and workspace files as well as tasks.json, and runs what it can recover from a file with
// syntax errors. Its other settings are read in ../vscode/.
//
// editors.ts has the file locations, scopes.ts and task-groups.ts merge the files, dependencies.ts selects the tasks to
// report, and task.ts converts each one to a finding. deep.ts is the reader for --deep.
import { Table } from "../../parsers/common/value.ts";
import { EVENT_DESCRIPTIONS } from "../api/event-descriptions.ts";
import { fileLocations } from "../api/locations.ts";
import type { ReadContext, SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Tool } from "../api/tool.ts";
import { COMMENT_KEYS } from "../shared/values/ignored-fields.ts";
import { defineEditorFiles, EDITOR_SETTINGS, WORKSPACE_FILE, WORKSPACE_PATHS } from "./editors.ts";
import { readTaskFiles } from "./scopes.ts";
import { readTerminalEnv, TERMINAL_ENV_DESCRIPTION } from "./terminal-env.ts";

function* combine(files: SettingsFile[], context: ReadContext, userFiles: SettingsFile[][]): Results {
  for (const file of files) yield* readTerminalEnv(file);
  yield* readTaskFiles(files, context, userFiles, { workspacePaths: WORKSPACE_PATHS });
}

const TASKS_DESCRIPTION =
  "tasks that start automatically, and the tasks that they depend on or start with an editor command. If one starts the debugger, the tasks named by the debug configurations in `.vscode/launch.json` or a `launch` key are read too";

export const tool: Tool = {
  name: "vscode-tasks",
  title: "VS Code and its forks",
  docs: "https://code.visualstudio.com/docs/debugtest/tasks",
  noun: "task",
  ignores: "Manual tasks that nothing automatic starts, a task's presentation, and all other settings.",
  locations: [
    ...defineEditorFiles(
      "settings.json",
      EDITOR_SETTINGS,
      `the \`tasks\` key, read like tasks.json, any setting that such a task refers to, and ${TERMINAL_ENV_DESCRIPTION}`,
    ),
    ...defineEditorFiles("tasks.json", EDITOR_SETTINGS, TASKS_DESCRIPTION),
    ...fileLocations(
      WORKSPACE_PATHS,
      WORKSPACE_FILE,
      `\`tasks\` and \`settings.tasks\`, read like tasks.json, and ${TERMINAL_ENV_DESCRIPTION}`,
    ),
  ],
  combine,
  guard: { program: "code" },
  loadDeepReader: () => import("./deep.ts"),
  ignoredFields: { cosmetic: COMMENT_KEYS, defaults: { args: [], options: new Table() } },
  variables: { project: ["workspaceFolder", "workspaceRoot", "cwd"] },
  eventDescriptions: {
    folderOpen: EVENT_DESCRIPTIONS.folderOpen,
    worktreeCreated: EVENT_DESCRIPTIONS.worktree,
    dependsOn: "when an automatic task depends on it or starts it",
    debugConfiguration: "when an automatic task starts the debugger",
    taskSetting: "when the automatic task that refers to this setting runs",
  },
};
