// The editor VS Code and its forks: the tasks that start automatically, and the tasks that those depend on. The editor
// reads tasks from settings and workspace files as well as tasks.json, and runs what it can recover from a file with
// syntax errors. Its other settings are read in ../vscode/.
//
// editors.ts has the file locations, task-groups.ts merges the files, dependencies.ts selects the tasks to report, and
// task.ts converts each one to a finding.
import { Table } from "../../parsers/common/value.ts";
import { EVENT_DESCRIPTIONS } from "../api/event-descriptions.ts";
import { fileLocations } from "../api/locations.ts";
import type { ReadContext, SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Tool } from "../api/tool.ts";
import { COMMENT_KEYS } from "../shared/values/ignored-fields.ts";
import { readAutomaticTasks } from "./dependencies.ts";
import { defineEditorFiles, EDITOR_SETTINGS, WORKSPACE_FILE, WORKSPACE_PATHS } from "./editors.ts";
import { readMalformedTasks } from "./malformed-tasks.ts";
import { groupTaskFiles } from "./task-groups.ts";
import { readTerminalEnv, TERMINAL_ENV_DESCRIPTION } from "./terminal-env.ts";

function* combine(files: SettingsFile[], context: ReadContext, userFiles: SettingsFile[][]): Results {
  for (const file of files) yield* readTerminalEnv(file);
  const groups = groupTaskFiles(files);
  for (const group of groups) yield* readMalformedTasks(group);
  // The tasks of a folder and of its workspace can depend on each other, and on the user's tasks.
  if (context.project !== undefined)
    return yield* readAutomaticTasks(groups, () => userFiles.flatMap(groupTaskFiles), context);
  // A remote server's settings are merged with the user settings of whichever editor connects to it.
  for (const group of groups) {
    const getJoinedGroups = () => groups.filter((other) => other !== group && (group.isRemote || other.isRemote));
    yield* readAutomaticTasks([group], getJoinedGroups, context);
  }
}

const TASKS_DESCRIPTION = "tasks that start automatically and the tasks they depend on; other manual tasks are ignored";

export const tool: Tool = {
  name: "vscode-tasks",
  title: "VS Code and its forks",
  docs: "https://code.visualstudio.com/docs/debugtest/tasks",
  noun: "task",
  ignores: "Manual tasks that nothing automatic depends on, a task's presentation, and all other settings.",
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
  ignoredFields: { cosmetic: COMMENT_KEYS, defaults: { args: [], options: new Table() } },
  variables: { project: ["workspaceFolder", "workspaceRoot", "cwd"] },
  eventDescriptions: {
    folderOpen: EVENT_DESCRIPTIONS.folderOpen,
    worktreeCreated: EVENT_DESCRIPTIONS.worktree,
    dependsOn: "before an automatic task that depends on it",
  },
};
