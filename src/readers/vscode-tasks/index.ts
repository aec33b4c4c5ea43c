// Tasks of VS Code and its forks that start by themselves. The editor reads tasks from settings and workspace files
// as well as tasks.json, and runs what it can recover from a file with syntax errors.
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
  // A folder's and its workspace's tasks can depend on each other's and on the user's.
  if (context.project !== undefined)
    return yield* readStartingTasks(groups, () => usersFiles.flatMap(groupsOf), context);
  // A remote's settings join the user scope of whichever editor connects.
  for (const group of groups) {
    const joined = () => groups.filter((other) => other !== group && (group.isRemote || other.isRemote));
    yield* readStartingTasks([group], joined, context);
  }
}

const TASKS = "tasks that start by themselves and those they depend on, but no manual task";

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
    dependsOn: "before a task that depends on it and starts by itself",
  },
};
