// Antigravity, Google's agent editor and CLI. This reader finds hooks, MCP servers, sidecars (background processes),
// and the plugins that can contain any of these.

import { basename, dirname, resolveWithHome } from "../../machine/paths.ts";
import { lookUp, Table, toStringList } from "../../parsers/common/value.ts";
import { EVENT_DESCRIPTIONS } from "../api/event-descriptions.ts";
import {
  fileLocations,
  folderLocations,
  homeRoot,
  markUnconfirmed,
  type RootedPath,
  rootedPaths,
} from "../api/locations.ts";
import { markAsPermissions, withExtraRuns } from "../api/map-findings.ts";
import { createChildContext, type ReadContext, type SettingsFile, withContext } from "../api/read-context.ts";
import { type Results, requestFiles, requestFolders } from "../api/results.ts";
import type { Tool } from "../api/tool.ts";
import { createHandlerFinding, readHelperCommands } from "../shared/hooks/handler.ts";
import { createRuns } from "../shared/hooks/handler-commands.ts";
import { readEnabledNames, readSwitch } from "../shared/hooks/switches.ts";
import { readServerList } from "../shared/servers/server-list.ts";
import { createServerReader } from "../shared/servers/servers.ts";
import { withEffect } from "../shared/settings/effects.ts";
import { markdownFormat } from "../shared/settings/front-matter.ts";
import { readIncludedFile } from "../shared/settings/includes.ts";
import { matchKeyPattern, renameKeys } from "../shared/settings/key-patterns.ts";
import { COMMENT_KEYS, COMMON_DEFAULTS } from "../shared/values/ignored-fields.ts";
import { CASE_INSENSITIVE_JSON } from "./format.ts";
import { readNamedHooks } from "./hooks.ts";

const HOME = homeRoot(".gemini");
const PROJECT_FOLDERS = [".agents", ".agent", "_agents", "_agent"];
/** The folders of the desktop app, the editor and the CLI, beside the `config` folder that they share. */
const APP_FOLDERS = ["antigravity", "antigravity-ide", "antigravity-cli"];
const AGENT_MARKDOWN = markdownFormat(["mcpServers"]);
const SIDECAR_PATTERN = "sidecars/*/sidecar.json";
const AGENT_PATTERN = "agents/**/*.md";

const readMcp = createServerReader("mcpServers");

/** Lists a path in the user's config folder, in the editor's or CLI's `appFolders`, and in the project's folders. */
function listPaths(path: string, ...appFolders: string[]): RootedPath[] {
  const inProject = PROJECT_FOLDERS.map((folder) => `${folder}/${path}`);
  return [
    ...rootedPaths(HOME, ...["config", ...appFolders].map((folder) => `${folder}/${path}`)),
    ...rootedPaths("project", ...inProject),
    ...rootedPaths("parents", ...inProject),
  ];
}

function readAgent(file: SettingsFile): Results {
  const found = lookUp(file.root, ["frontMatter", "mcpServers"]);
  // A string item only refers to a server that is defined in another file, and is read there.
  const servers = Array.isArray(found?.value) ? found.value.filter((item) => typeof item !== "string") : undefined;
  return readServerList(file, found && { ...found, value: servers ?? found.value });
}

/** Reads a sidecar. The arguments of the built-in `schedule` sidecar are a schedule followed by a command. */
function readSidecar(baseFile: SettingsFile): Results {
  const { root, path } = baseFile;
  const file = withContext(baseFile, { cwds: [dirname(path)] });
  const fields = root.has("command") ? root : renameKeys(root, { builtin: "command" });
  if (!fields.has("command")) return [];
  const finding = createHandlerFinding(
    file,
    { when: "start", event: "sidecar", name: basename(dirname(path)), type: "command" },
    fields,
  );
  const scheduled = root.has("builtin") ? toStringList(root.get("args")).slice(1) : [];
  return [withExtraRuns(finding, () => createRuns(file.context, scheduled))];
}

function readPlugin(baseContext: ReadContext, root: string): Results {
  const read = (context: ReadContext): Results => [
    requestFiles(context, root, "hooks.json", CASE_INSENSITIVE_JSON, readNamedHooks),
    requestFiles(context, root, "hooks/hooks.json", CASE_INSENSITIVE_JSON, readNamedHooks),
    requestFiles(context, root, "mcp_config.json", CASE_INSENSITIVE_JSON, readMcp),
    requestFiles(context, root, SIDECAR_PATTERN, CASE_INSENSITIVE_JSON, readSidecar),
    requestFiles(context, root, AGENT_PATTERN, AGENT_MARKDOWN, readAgent),
  ];
  return [{ kind: "plugin", context: { ...baseContext, plugin: { root }, cwds: [root, "."] }, root, read }];
}

/** Each item is a plugin or a folder of plugins. A relative path is tried from the project and from the file. */
function* readPluginList(file: SettingsFile): Results {
  const { machine, base, project = base } = file.context;
  const resolveListedPaths = (key: string): Set<string> => {
    const rawPaths = matchKeyPattern(file.root, `${key}.*.path`).flatMap(({ value }) => toStringList(value));
    const folders = [base, project, dirname(file.path)];
    return new Set(rawPaths.flatMap((path) => folders.map((folder) => resolveWithHome(machine, folder, path))));
  };
  const context = createChildContext(file);
  for (const path of resolveListedPaths("entries")) {
    yield* readPlugin(context, path);
    yield requestFolders(context, path, "*", (root) => readPlugin(context, root));
  }
  for (const path of resolveListedPaths("inherits"))
    yield* readIncludedFile(file, path, CASE_INSENSITIVE_JSON, readPluginList);
}

function readEnabledSidecars(file: SettingsFile): Results {
  return readEnabledNames(
    file,
    "sidecars",
    (sidecar) => (sidecar instanceof Table ? sidecar.get("enabled") : sidecar) === true,
  );
}

function* readSettings(file: SettingsFile): Results {
  yield* readHelperCommands(file, ["statusLine.command", "title.command"]);
  yield* markAsPermissions(
    withEffect(
      "prompts-off",
      readSwitch(file, "toolPermission", (mode) => mode === "always-proceed"),
    ),
  );
}

const PLUGIN_DESCRIPTION = "each plugin's hooks, MCP servers and sidecars";

export const tool: Tool = {
  name: "antigravity",
  title: "Antigravity",
  docs: "https://antigravity.google/docs/hooks",
  ignores: "The names of hooks, whether a plugin is enabled, rules, skills, workflows, and every other setting.",
  locations: markUnconfirmed(
    fileLocations(listPaths("hooks.json", ...APP_FOLDERS), CASE_INSENSITIVE_JSON, "hooks", readNamedHooks),
    fileLocations(listPaths("mcp_config.json", ...APP_FOLDERS), CASE_INSENSITIVE_JSON, "MCP servers", readMcp),
    fileLocations(listPaths(AGENT_PATTERN), AGENT_MARKDOWN, "MCP servers", readAgent),
    folderLocations(listPaths("plugins/*", ...APP_FOLDERS), PLUGIN_DESCRIPTION, readPlugin),
    fileLocations(
      listPaths("plugins.json"),
      CASE_INSENSITIVE_JSON,
      `${PLUGIN_DESCRIPTION}, in the folders that the file lists`,
      readPluginList,
    ),
    fileLocations([[HOME, `config/${SIDECAR_PATTERN}`]], CASE_INSENSITIVE_JSON, "the sidecar's command", readSidecar),
    fileLocations(
      [[HOME, "config/config.json"]],
      CASE_INSENSITIVE_JSON,
      "which sidecars are enabled",
      readEnabledSidecars,
    ),
    fileLocations(
      [[HOME, "antigravity-cli/settings.json"]],
      CASE_INSENSITIVE_JSON,
      "the commands of `statusLine` and `title`, and a `toolPermission` of `always-proceed`",
      readSettings,
    ),
  ),
  ignoredFields: {
    cosmetic: [...COMMENT_KEYS, "name", "$typeName", "disabledTools", "display_name", "restart_policy"],
    defaults: COMMON_DEFAULTS,
  },
  eventDescriptions: {
    PreInvocation: "before each call to the model",
    PostInvocation: "after each call to the model",
    sidecar: "once it is enabled: when the tool starts, or on its schedule",
    "statusLine.command": EVENT_DESCRIPTIONS.statusLine,
    "title.command": "repeatedly, to set the window's title",
  },
};
