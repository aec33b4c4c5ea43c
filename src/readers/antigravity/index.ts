// Antigravity, Google's agent editor and CLI. This reader finds hooks, MCP servers, sidecars (background processes),
// and the plugins that can contain any of these.

import { basename, dirname, resolveOn } from "../../machine/paths.ts";
import { lookUp, stringsOf, Table } from "../../parsers/common/value.ts";
import { MOMENT } from "../api/event-descriptions.ts";
import { at, foldersAt, inHome, type Place, unconfirmed, under } from "../api/locations.ts";
import { alsoRunning, asApprovals } from "../api/map-findings.ts";
import { contextNamedBy, type ReadContext, type SettingsFile, withContext } from "../api/read-context.ts";
import { eachFile, eachFolder, type Results } from "../api/results.ts";
import type { Tool } from "../api/tool.ts";
import { handler, readHelpers } from "../shared/hooks/handler.ts";
import { runsAt } from "../shared/hooks/handler-commands.ts";
import { readEnabled, readSwitch } from "../shared/hooks/switches.ts";
import { readServerList } from "../shared/servers/server-list.ts";
import { serversAt } from "../shared/servers/servers.ts";
import { markdownWith } from "../shared/settings/front-matter.ts";
import { readIncluded } from "../shared/settings/includes.ts";
import { matchesOf, renamed } from "../shared/settings/key-patterns.ts";
import { COMMENTS, USUAL_DEFAULTS } from "../shared/values/ignored-fields.ts";
import { CASE_INSENSITIVE_JSON } from "./format.ts";
import { readNamedHooks } from "./hooks.ts";

const HOME = inHome(".gemini");
const PROJECT_FOLDERS = [".agents", ".agent", "_agents", "_agent"];
const AGENT_MARKDOWN = markdownWith(["mcpServers"]);
const SIDECAR_PATTERN = "sidecars/*/sidecar.json";
const AGENT_PATTERN = "agents/**/*.md";

const readMcp = serversAt("mcpServers");

/** Lists a path in the user's config folder, in the editor's or CLI's `appFolders`, and in the project's folders. */
function listLocations(path: string, ...appFolders: string[]): Place[] {
  const inProject = PROJECT_FOLDERS.map((folder) => `${folder}/${path}`);
  return [
    ...under(HOME, ...["config", ...appFolders].map((folder) => `${folder}/${path}`)),
    ...under("project", ...inProject),
    ...under("parents", ...inProject),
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
  const fields = root.has("command") ? root : renamed(root, { builtin: "command" });
  if (!fields.has("command")) return [];
  const finding = handler(
    file,
    { when: "start", event: "sidecar", name: basename(dirname(path)), type: "command" },
    fields,
  );
  const scheduled = root.has("builtin") ? stringsOf(root.get("args")).slice(1) : [];
  return [alsoRunning(finding, () => runsAt(file.context, scheduled))];
}

function readPlugin(baseContext: ReadContext, root: string): Results {
  const read = (context: ReadContext): Results => [
    eachFile(context, root, "hooks.json", CASE_INSENSITIVE_JSON, readNamedHooks),
    eachFile(context, root, "hooks/hooks.json", CASE_INSENSITIVE_JSON, readNamedHooks),
    eachFile(context, root, "mcp_config.json", CASE_INSENSITIVE_JSON, readMcp),
    eachFile(context, root, SIDECAR_PATTERN, CASE_INSENSITIVE_JSON, readSidecar),
    eachFile(context, root, AGENT_PATTERN, AGENT_MARKDOWN, readAgent),
  ];
  return [{ kind: "plugin", context: { ...baseContext, plugin: { root }, cwds: [root, "."] }, root, read }];
}

/** Each item is a plugin or a folder of plugins. A relative path is tried from the project and from the file. */
function* readPluginList(file: SettingsFile): Results {
  const { machine, base, project = base } = file.context;
  const resolveListedPaths = (key: string): Set<string> => {
    const rawPaths = matchesOf(file.root, `${key}.*.path`).flatMap(({ value }) => stringsOf(value));
    const folders = [base, project, dirname(file.path)];
    return new Set(rawPaths.flatMap((path) => folders.map((folder) => resolveOn(machine, folder, path))));
  };
  const context = contextNamedBy(file);
  for (const path of resolveListedPaths("entries")) {
    yield* readPlugin(context, path);
    yield eachFolder(context, path, "*", (root) => readPlugin(context, root));
  }
  for (const path of resolveListedPaths("inherits"))
    yield* readIncluded(file, path, CASE_INSENSITIVE_JSON, readPluginList);
}

function readEnabledSidecars(file: SettingsFile): Results {
  return readEnabled(
    file,
    "sidecars",
    (sidecar) => (sidecar instanceof Table ? sidecar.get("enabled") : sidecar) === true,
  );
}

function* readSettings(file: SettingsFile): Results {
  yield* readHelpers(file, ["statusLine.command", "title.command"]);
  yield* asApprovals(readSwitch(file, "toolPermission", (mode) => mode === "always-proceed"));
}

const PLUGIN_DESCRIPTION = "each plugin's hooks, MCP servers and sidecars";

export const tool: Tool = {
  name: "antigravity",
  title: "Antigravity",
  docs: "https://antigravity.google/docs/hooks",
  ignores: "The names of hooks, whether a plugin is enabled, rules, skills, workflows, and every other setting.",
  locations: unconfirmed(
    at(listLocations("hooks.json", "antigravity-cli"), CASE_INSENSITIVE_JSON, "hooks", readNamedHooks),
    at(
      listLocations("mcp_config.json", "antigravity", "antigravity-cli"),
      CASE_INSENSITIVE_JSON,
      "MCP servers",
      readMcp,
    ),
    at(listLocations(AGENT_PATTERN), AGENT_MARKDOWN, "MCP servers", readAgent),
    foldersAt(listLocations("plugins/*", "antigravity-cli"), PLUGIN_DESCRIPTION, readPlugin),
    at(
      listLocations("plugins.json"),
      CASE_INSENSITIVE_JSON,
      `${PLUGIN_DESCRIPTION}, in the folders that the file lists`,
      readPluginList,
    ),
    at([[HOME, `config/${SIDECAR_PATTERN}`]], CASE_INSENSITIVE_JSON, "the sidecar's command", readSidecar),
    at([[HOME, "config/config.json"]], CASE_INSENSITIVE_JSON, "which sidecars are enabled", readEnabledSidecars),
    at(
      [[HOME, "antigravity-cli/settings.json"]],
      CASE_INSENSITIVE_JSON,
      "the commands of `statusLine` and `title`, and a `toolPermission` of `always-proceed`",
      readSettings,
    ),
  ),
  ignoredFields: {
    cosmetic: [...COMMENTS, "name", "$typeName", "disabledTools", "display_name", "restart_policy"],
    defaults: USUAL_DEFAULTS,
  },
  eventDescriptions: {
    PreInvocation: "before each call to the model",
    PostInvocation: "after each call to the model",
    sidecar: "once it is enabled: when the tool starts, or on its schedule",
    "statusLine.command": MOMENT.statusLine,
    "title.command": "repeatedly, to set the window's title",
  },
};
