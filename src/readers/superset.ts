// Superset, which runs coding agents in git worktrees. This reader finds the commands that it runs when it creates or
// deletes a worktree, and those behind its Run button.

import { join } from "../machine/paths.ts";
import { type LocatedValue, lookUp, Table, toStringList } from "../parsers/common/value.ts";
import { EVENT_DESCRIPTIONS } from "./api/event-descriptions.ts";
import { fileLocations, folderLocations, homeRoot, rootedPaths } from "./api/locations.ts";
import { type ReadContext, type SettingsFile, withContext } from "./api/read-context.ts";
import { type Results, requestFiles } from "./api/results.ts";
import type { Tool } from "./api/tool.ts";
import { JSON_FILE } from "./shared/formats/formats.ts";
import { ANY_CODE_FILE, createCodeFinding } from "./shared/hooks/code-files.ts";
import { createHandlerFinding, type FindingHeader, readMembers, reportUnknownShape } from "./shared/hooks/handler.ts";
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
  const fields = Table.at(offset).set("command", commands.join(" && "));
  const cwd = file.root.string("cwd");
  return commands.length > 0 ? [createHandlerFinding(file, header, cwd ? fields.set("cwd", cwd) : fields)] : [];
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

/** The files are merged key by key, so the `cwd` of one applies to the commands of another. */
function* readProjectConfigs(files: SettingsFile[]): Results {
  const cwds = [...new Set([".", ...files.flatMap(({ root }) => root.string("cwd") ?? [])])];
  for (const file of files) yield* readConfig(file.root.has("cwd") ? file : withContext(file, { cwds }));
}

/** A project's override is at the project's own absolute path below `folder`. Looking it up avoids a deep search. */
function readUserOverrides(context: ReadContext, folder: string): Results {
  const read = (projectContext: ReadContext, project: string): Results => [
    requestFiles(projectContext, join(folder, project.replace(/^\//, "")), "config.json", JSON_FILE, readConfig),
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
    ...AUTOMATIC_EVENTS.flatMap((event) =>
      fileLocations(
        [["project", `.superset/${event}.sh`]],
        ANY_CODE_FILE,
        "the script, which runs if no commands are set for its event",
        (file) => [createCodeFinding(file, { when: "event", event }, "bash")],
      ),
    ),
    ...fileLocations([[HOME, "projects/*/config.json"]], JSON_FILE, DESCRIPTION, readConfig),
    ...folderLocations(
      [[HOME, "projects"]],
      `${DESCRIPTION}, in the \`config.json\` at each project's absolute path below this folder`,
      readUserOverrides,
    ),
  ],
  combine: readProjectConfigs,
  variables: { project: ["SUPERSET_WORKSPACE_PATH", "SUPERSET_ROOT_PATH"] },
  eventDescriptions: {
    setup: EVENT_DESCRIPTIONS.worktree,
    teardown: "before a worktree is deleted",
    run: RUN_BUTTON_DESCRIPTION,
  },
};
