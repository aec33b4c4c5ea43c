// What only --deep reads of automatic tasks: more places that define them, the debug configurations that they start,
// and the settings that they take from another level. The default reader's files are read again, because a task in
// one of them can start a task in one of these. What both readers find is one entry.
import { toStringList } from "../../parsers/common/value.ts";
import { fileLocations } from "../api/locations.ts";
import { createChildContext } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Reader } from "../api/tool.ts";
import { addEnvFileReads } from "../shared/env/env-file.ts";
import { defineServerFiles } from "./browser-servers.ts";
import { toDebugFinding } from "./debug-finding.ts";
import type { TaskFollower } from "./dependencies.ts";
import { defineEditorFiles, EDITOR_SETTINGS, WORKSPACE_FILE } from "./editors.ts";
import { readEffectsInFolder, readTaskFiles } from "./scopes.ts";
import { isWorkspaceFile, LEVELS } from "./task-groups.ts";
import { readTaskSettings } from "./task-settings.ts";
import { ALL_WORKSPACE_PATHS, listOtherFolders } from "./workspaces.ts";

function* readConfigurationsAndSettings(follower: TaskFollower): Results {
  for (const { task, when, startedBy, isForeign } of follower.starts) {
    if (!task.isDebug || isForeign) continue;
    const file = follower.toScopedFile(task.file, startedBy);
    const read = (): Results =>
      addEnvFileReads(toDebugFinding(task, file, when, "debugConfiguration"), toStringList(task.table.get("envFile")));
    yield { kind: "part", file, read };
  }
  yield* readTaskSettings(follower);
}

/** An editor command acts on the whole workspace, so one folder's task can start the default build task of another. */
function* readOtherFolders(follower: TaskFollower): Results {
  const starts = follower.starts.filter(({ task, isForeign }) => task.group.level === LEVELS.folder && !isForeign);
  if (starts.length === 0 || !follower.dependsOnFolder) return;
  const files = new Set(follower.groups.flatMap(({ layers }) => layers.map(({ file }) => file)));
  const options = { workspacePaths: [], readDetails: readConfigurationsAndSettings };
  for (const file of [...files].filter(isWorkspaceFile))
    for (const folder of listOtherFolders(file))
      yield* readEffectsInFolder(
        follower,
        starts,
        createChildContext(file, { project: folder, base: folder }),
        options,
      );
}

function* readDetails(follower: TaskFollower): Results {
  yield* readConfigurationsAndSettings(follower);
  yield* readOtherFolders(follower);
}

const DESCRIPTION =
  "tasks, as without `--deep`; each `${config:…}` value that an automatic task takes from another level (user, remote, workspace or folder); and, if such a task starts the debugger, every debug configuration in `.vscode/launch.json` or a `launch` key";

export const reader: Reader = {
  ignores: "Debug configurations, unless an automatic task starts the debugger, and how they are presented.",
  locations: [
    ...["settings.json", "tasks.json"].flatMap((name) => [
      ...defineEditorFiles(name, EDITOR_SETTINGS, DESCRIPTION),
      ...defineServerFiles(name, EDITOR_SETTINGS, DESCRIPTION),
    ]),
    ...fileLocations(ALL_WORKSPACE_PATHS, WORKSPACE_FILE, DESCRIPTION),
  ],
  combine: (files, context, userFiles) =>
    readTaskFiles(files, context, userFiles, { workspacePaths: ALL_WORKSPACE_PATHS, readDetails }),
};
