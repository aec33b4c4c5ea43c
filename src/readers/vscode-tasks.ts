// Tasks of VS Code and its forks that start by themselves. The editor reads tasks from settings and workspace files
// as well as tasks.json, and runs what it can recover from a file with syntax errors.
import type { Reader, SettingsFile, Site } from "./reader.ts";
import { at } from "./roots.ts";
import type { Session } from "./session.ts";
import { addStartingTasks } from "./vscode/dependencies.ts";
import { EDITOR_SETTINGS, editorFiles, REMOTE_SETTINGS, WORKSPACE_FILE, WORKSPACES } from "./vscode/editors.ts";
import { type Group, groupsOf } from "./vscode/group.ts";

const userGroups = new WeakMap<Session, Group[]>();

function combine(files: SettingsFile[], site: Site): void {
  if (files.length === 0) return;
  const groups = groupsOf(files);
  if (site.project !== undefined) {
    // A folder's and its workspace's tasks can depend on each other's and on the user's.
    addStartingTasks(
      groups,
      site.session.userSessions.flatMap((session) => userGroups.get(session) ?? []),
      site,
    );
    return;
  }
  userGroups.set(site.session, groups);
  // A remote's settings join the user scope of whichever editor connects.
  for (const group of groups) {
    addStartingTasks(
      [group],
      groups.filter((other) => other !== group && (group.isRemote || other.isRemote)),
      site,
    );
  }
}

const TASKS = "tasks that start by themselves and those they depend on, but no manual task";

export const vscodeTasks: Reader = {
  tool: "vscode-tasks",
  title: "VS Code and its forks",
  ignores: "Manual tasks that nothing automatic depends on, a task's presentation, and all other settings.",
  locations: [
    ...at(
      [...editorFiles("settings.json"), ...REMOTE_SETTINGS],
      EDITOR_SETTINGS,
      `the \`tasks\` key, read like tasks.json, and any setting that such a task refers to`,
    ),
    ...at(editorFiles("tasks.json"), EDITOR_SETTINGS, TASKS),
    ...at(WORKSPACES, WORKSPACE_FILE, "`tasks` and `settings.tasks`, read like tasks.json"),
  ],
  combine,
};
