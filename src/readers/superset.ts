// Superset, which runs coding agents in git worktrees. This reader finds the commands that it runs when it creates or
// deletes a worktree, and those behind its Run button.

import { basename, extension, join } from "../machine/paths.ts";
import { type LocatedValue, lookUp, Table, toStringList } from "../parsers/common/value.ts";
import { EVENT_DESCRIPTIONS } from "./api/event-descriptions.ts";
import { fileLocations, folderLocations, homeRoot, rootedPaths } from "./api/locations.ts";
import { type ReadContext, type SettingsFile, withContext } from "./api/read-context.ts";
import { type FilesRequest, type Results, requestFiles } from "./api/results.ts";
import type { Tool } from "./api/tool.ts";
import { JSON_FILE } from "./shared/formats/formats.ts";
import { ANY_CODE_FILE, createCodeFinding } from "./shared/hooks/code-files.ts";
import { createHandlerFinding, type FindingHeader, readMembers, reportUnknownShape } from "./shared/hooks/handler.ts";
import { createRuns } from "./shared/hooks/handler-commands.ts";
import { markAsStartedByHand, RUN_BUTTON_DESCRIPTION } from "./shared/hooks/run-button.ts";

const HOME = homeRoot(".superset");
const AUTOMATIC_EVENTS = ["setup", "teardown"];
const DESCRIPTION = "the `setup`, `teardown` and `run` commands, and their `cwd`";

/** The commands of a list run in one shell, so they are one entry, and a `cd` applies to those after it. */
function readCommandList(file: SettingsFile, header: FindingHeader, found: LocatedValue): Results {
  const { value, offset } = found;
  if (!Array.isArray(value) || value.some((item) => typeof item !== "string"))
    return reportUnknownShape(file, header, found);
  const commands = toStringList(value).filter((command) => command.trim() !== "");
  if (commands.length === 0) return [];
  const [command, cwd] = [commands.join(" && "), file.root.string("cwd")];
  const fields = Table.at(offset).set("command", command);
  const finding = createHandlerFinding(file, header, cwd ? fields.set("cwd", cwd) : fields);
  // Another file's `cwd` replaces this one's, and is not a folder for it to start from.
  const cwds = [...new Set([cwd || ".", ...(file.context.cwds ?? [])])];
  return [{ ...finding, runs: () => createRuns({ ...file.context, cwds }, command) }];
}

/** In config.local.json, an event may have `before` and `after` lists that wrap the shared commands. */
function readEvent(file: SettingsFile, event: string): Results {
  const header = { when: "event", event } as const;
  const found = lookUp(file.root, [event]);
  if (found?.value instanceof Table)
    return readMembers(file, header, found, (name, list) => readCommandList(file, { ...header, name }, list));
  return found ? readCommandList(file, header, found) : [];
}

function* readConfig(file: SettingsFile): Results {
  for (const event of AUTOMATIC_EVENTS) yield* readEvent(file, event);
  yield* markAsStartedByHand(readEvent(file, "run"));
}

function listFolders(files: SettingsFile[]): string[] {
  return [...new Set(files.flatMap(({ root }) => root.string("cwd") || []))];
}

/** The files are merged key by key, so the `cwd` of one applies to the commands of another, and to the scripts. */
function* readMergedFiles(files: SettingsFile[], context: ReadContext, overrides: SettingsFile[]): Results {
  const cwds = listFolders([...files, ...overrides]);
  for (const file of files) {
    if (extension(file.path) === "sh") {
      const header = { when: "event", event: basename(file.path).slice(0, -".sh".length).toLowerCase() } as const;
      yield createCodeFinding(withContext(file, { cwds: [".", ...cwds] }), header, "bash");
    } else yield* readConfig(withContext(file, { cwds }));
  }
  // An override is listed by itself, and once more for the project if that gives it a folder.
  for (const cwd of listFolders(files))
    for (const file of overrides.filter(({ root }) => !root.has("cwd")))
      yield* readConfig({ ...file, context, root: file.root.copy().set("cwd", cwd) });
}

/** A project's override is at the project's own absolute path below `folder`. Looking it up avoids a deep search. */
function requestOverride(context: ReadContext, folder: string, project: string): FilesRequest {
  return requestFiles(context, join(folder, project.replace(/^\//, "")), "config.json", JSON_FILE, readConfig);
}

/** The user's files are overrides that are named by a project's id. Each of them may be any project's. */
function readFiles(files: SettingsFile[], context: ReadContext, userFiles: SettingsFile[][]): Results {
  const { machine, project } = context;
  if (project === undefined) return files.flatMap((file) => [...readConfig(file)]);
  const read = (overrides: SettingsFile[]): Results =>
    readMergedFiles(files, context, [...overrides, ...userFiles.flat()]);
  const request = requestOverride(context, join(machine.home, ".superset/projects"), project);
  return [{ ...request, isReadSeparately: false, read }];
}

function readUserOverrides(context: ReadContext, folder: string): Results {
  const read = (projectContext: ReadContext, project: string): Results => [
    requestOverride(projectContext, folder, project),
  ];
  return [{ kind: "each project", context, read }];
}

export const tool: Tool = {
  name: "superset",
  title: "Superset",
  docs: "https://docs.superset.sh/setup-teardown-scripts",
  ignores:
    "The files behind the Run button, such as `run.sh`; ports; the agent wrappers and shell files that Superset generates; and terminal presets and automations, which are not kept in settings files.",
  locations: [
    ...fileLocations(
      [
        ...rootedPaths("project", ".superset/config.json", ".superset/config.local.json"),
        ["main checkout", ".superset/config.local.json"],
      ],
      JSON_FILE,
      DESCRIPTION,
    ),
    ...fileLocations(
      rootedPaths("project", ...AUTOMATIC_EVENTS.map((event) => `.superset/${event}.sh`)),
      ANY_CODE_FILE,
      "the script, which runs if no commands are set for its event",
    ),
    ...fileLocations([[HOME, "projects/*/config.json"]], JSON_FILE, DESCRIPTION),
    ...folderLocations(
      [[HOME, "projects"]],
      `${DESCRIPTION}, in the \`config.json\` at each project's absolute path below this folder`,
      readUserOverrides,
    ),
  ],
  combine: readFiles,
  variables: { project: ["SUPERSET_WORKSPACE_PATH", "SUPERSET_ROOT_PATH"] },
  eventDescriptions: {
    setup: EVENT_DESCRIPTIONS.worktree,
    teardown: "before a worktree is deleted",
    run: RUN_BUTTON_DESCRIPTION,
  },
};
