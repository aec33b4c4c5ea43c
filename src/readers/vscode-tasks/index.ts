// The editor VS Code and its forks: the tasks that start automatically, and the tasks that those depend on. The editor
// reads tasks from settings and workspace files as well as tasks.json, and runs what it can recover from a file with
// syntax errors. Its other settings are read in ../vscode/.
//
// editors.ts has the file locations, task-groups.ts merges the files, dependencies.ts selects the tasks to report, and
// task.ts converts each one to a finding.
import { Table } from "../../parsers/value.ts";
import { MOMENT } from "../api/event-descriptions.ts";
import { at } from "../api/locations.ts";
import type { ReadContext, SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Tool } from "../api/tool.ts";
import { COMMENTS } from "../shared/values/ignored-fields.ts";
import { readStartingTasks } from "./dependencies.ts";
import { EDITOR_SETTINGS, editorFilesAt, WORKSPACE_FILE, WORKSPACES } from "./editors.ts";
import { groupsOf } from "./group.ts";
import { readOddities } from "./oddities.ts";
import { readTerminalEnv, TERMINAL_ENV } from "./terminal-env.ts";

function* combine(files: SettingsFile[], context: ReadContext, usersFiles: SettingsFile[][]): Results {
  for (const file of files) yield* readTerminalEnv(file);
  const groups = groupsOf(files);
  for (const group of groups) yield* readOddities(group);
  // The tasks of a folder and of its workspace can depend on each other, and on the user's tasks.
  if (context.project !== undefined)
    return yield* readStartingTasks(groups, () => usersFiles.flatMap(groupsOf), context);
  // A remote server's settings are merged with the user settings of whichever editor connects to it.
  for (const group of groups) {
    const joined = () => groups.filter((other) => other !== group && (group.isRemote || other.isRemote));
    yield* readStartingTasks([group], joined, context);
  }
}

const TASKS = "tasks that start automatically and the tasks they depend on; other manual tasks are ignored";

export const tool: Tool = {
  name: "vscode-tasks",
  title: "VS Code and its forks",
  docs: "https://code.visualstudio.com/docs/debugtest/tasks",
  noun: "task",
  ignores: "Manual tasks that nothing automatic depends on, a task's presentation, and all other settings.",
  locations: [
    ...editorFilesAt(
      "settings.json",
      EDITOR_SETTINGS,
      `the \`tasks\` key, read like tasks.json, any setting that such a task refers to, and ${TERMINAL_ENV}`,
    ),
    ...editorFilesAt("tasks.json", EDITOR_SETTINGS, TASKS),
    ...at(WORKSPACES, WORKSPACE_FILE, `\`tasks\` and \`settings.tasks\`, read like tasks.json, and ${TERMINAL_ENV}`),
  ],
  combine,
  ignoredFields: { cosmetic: COMMENTS, defaults: { args: [], options: new Table() } },
  variables: { project: ["workspaceFolder", "workspaceRoot", "cwd"] },
  eventDescriptions: {
    folderOpen: MOMENT.folderOpen,
    worktreeCreated: MOMENT.worktree,
    dependsOn: "before an automatic task that depends on it",
  },
};
