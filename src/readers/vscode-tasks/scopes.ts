// Decides which files' tasks are followed together: a folder's with its workspaces' and the user's, and one editor's
// user settings with those of a remote server.
import type { RootedPath } from "../api/locations.ts";
import type { ReadContext, SettingsFile } from "../api/read-context.ts";
import { type FilePattern, type Results, requestTogether } from "../api/results.ts";
import { type Start, TaskFollower } from "./dependencies.ts";
import { EDITOR_SETTINGS, WORKSPACE_FILE } from "./editors.ts";
import { readMalformedTasks } from "./malformed-tasks.ts";
import { groupTaskFiles, LEVELS } from "./task-groups.ts";

/** What differs between the default reader and the deep one. */
export interface TaskReadOptions {
  /** Where a folder's workspace files are. */
  workspacePaths: readonly RootedPath[];
  /** Reports more about what has started. */
  readDetails?(follower: TaskFollower): Results;
}

/** Implements `Reader.combine`. */
export function* readTaskFiles(
  files: SettingsFile[],
  context: ReadContext,
  userFiles: SettingsFile[][],
  options: TaskReadOptions,
): Results {
  const groups = groupTaskFiles(files);
  for (const group of groups) yield* readMalformedTasks(group);
  if (context.project !== undefined) {
    const follower = new TaskFollower(groups, () => userFiles.flatMap(groupTaskFiles), context);
    return yield* follower.readAutomaticTasks(() => options.readDetails?.(follower) ?? []);
  }
  // A remote server's settings are merged with the user settings of whichever editor connects to it.
  for (const group of groups) {
    const getJoinedGroups = () =>
      groups.filter((other) => other !== group && [group.level, other.level].includes(LEVELS.remote));
    const follower = new TaskFollower([group], getJoinedGroups, context);
    yield* follower.readAutomaticTasks(function* () {
      yield* options.readDetails?.(follower) ?? [];
      // The user's tasks run in every folder, where they can start its tasks and use its settings.
      const read = (projectContext: ReadContext, project: string): Results =>
        readEffectsInFolder(follower, follower.starts, { ...projectContext, base: project }, options);
      if (follower.dependsOnFolder) yield { kind: "each project", context, read };
    });
  }
}

/** Reports what `starts`, which `origin` found, start in the folder `context.base`. */
export function readEffectsInFolder(
  origin: TaskFollower,
  starts: readonly Start[],
  context: ReadContext,
  options: TaskReadOptions,
): Results {
  const patterns: FilePattern[] = [
    [".vscode/settings.json", EDITOR_SETTINGS],
    [".vscode/tasks.json", EDITOR_SETTINGS],
    ...options.workspacePaths.map(([, path]): FilePattern => [path, WORKSPACE_FILE]),
  ];
  return requestTogether(context, context.base, patterns, (files) => {
    const getSharedGroups = () => origin.listAllGroups().filter(({ level }) => level !== LEVELS.folder);
    const follower = new TaskFollower(groupTaskFiles(files), getSharedGroups, context);
    return follower.readForeignStarts(starts, () => options.readDetails?.(follower) ?? []);
  });
}
