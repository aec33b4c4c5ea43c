// Kiro, Amazon's agent editor and CLI. This reader finds hooks (hooks.ts), custom agents, MCP and language servers,
// the permissions that allow any command (permissions.ts), and what Kiro Crew runs (crew.ts).

import { dirname } from "../../machine/paths.ts";
import { lookUp, type Table } from "../../parsers/common/value.ts";
import { EVENT_DESCRIPTIONS } from "../api/event-descriptions.ts";
import {
  fileLocations,
  folderLocations,
  homeAndProjectPaths,
  homeRoot,
  markUnconfirmed,
  type RootedPath,
  rootedPaths,
} from "../api/locations.ts";
import { type SettingsFile, withContext } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Tool } from "../api/tool.ts";
import { JSON_FILE } from "../shared/formats/formats.ts";
import { YAML_FILE } from "../shared/formats/yaml.ts";
import { readServerList } from "../shared/servers/server-list.ts";
import { createServerReader, readNormalizedServers } from "../shared/servers/servers.ts";
import { markdownFormat } from "../shared/settings/front-matter.ts";
import { COMMENT_KEYS, COMMON_DEFAULTS } from "../shared/values/ignored-fields.ts";
import { readCrewConfig, readCrewHooks, readCrewJobs, readDefaultHookScripts } from "./crew.ts";
import { readKiroHooks } from "./hooks.ts";
import { readKiroPermissions } from "./permissions.ts";

const HOME = homeRoot(".kiro", "KIRO_HOME");
/** Kiro Crew's folder, and the one that its first releases used. */
const CREW_HOMES = [homeRoot(".kiro/crew", "KIROCREW_HOME"), homeRoot(".kirocrew")];
const AGENT_MARKDOWN = markdownFormat(["hooks", "mcpServers", "allowedTools", "permissions"]);
const IGNORED_LANGUAGE_KEYS = [
  ...["name", "file_extensions", "file_patterns", "project_patterns", "exclude_patterns"],
  ...["multi_workspace", "request_timeout_secs"],
];

const HOOKS_DESCRIPTION = "hooks that run a command or send a prompt";
const SERVERS_DESCRIPTION = "MCP servers, and an `autoApprove` of all their tools";
const AGENT_DESCRIPTION =
  "an agent's hooks and MCP servers, and the permissions that let it run any command without asking";

const listInHomeAndProject = homeAndProjectPaths(HOME, ".kiro");

function listCrewPaths(...paths: string[]): RootedPath[] {
  return CREW_HOMES.flatMap((root) => rootedPaths(root, ...paths));
}

function* readMcp(file: SettingsFile): Results {
  yield* readServerList(file, lookUp(file.root, ["mcpServers"]));
  yield* createServerReader("powers.mcpServers")(file);
  yield* readKiroPermissions(file);
}

function* readAgent(file: SettingsFile): Results {
  yield* readKiroHooks(file);
  yield* readMcp(file);
}

function readMarkdownAgent(file: SettingsFile): Results {
  const root = file.root.table("frontMatter");
  return root ? readAgent({ ...file, root }) : [];
}

function readPower(file: SettingsFile): Results {
  const root = dirname(file.path);
  return readMcp(withContext(file, { plugin: { root }, cwds: [root, "."] }));
}

function readLanguageServers(file: SettingsFile): Results {
  const normalize = (server: Table): Table => server.without((key) => IGNORED_LANGUAGE_KEYS.includes(key));
  return readNormalizedServers(file, lookUp(file.root, ["languages"]), normalize, "lspServer");
}

export const tool: Tool = {
  name: "kiro",
  title: "Kiro",
  docs: "https://kiro.dev/docs/hooks/",
  ignores:
    "Hooks that you start by hand, permissions for single commands and tools, steering files, Kiro Crew's apps and scheduled prompts, and every other key.",
  locations: [
    ...fileLocations([["project", ".kiro/hooks/*.json"]], JSON_FILE, HOOKS_DESCRIPTION, readKiroHooks),
    ...fileLocations(
      rootedPaths(HOME, "settings/permissions.yaml", "workspace-roots/*/permissions.yaml"),
      YAML_FILE,
      "rules that allow any command",
      readKiroPermissions,
    ),
    ...fileLocations(listCrewPaths("hooks.json"), JSON_FILE, "Kiro Crew's hooks", readCrewHooks),
    ...fileLocations(listCrewPaths("crons.json"), JSON_FILE, "scheduled commands and scripts", readCrewJobs),
    ...fileLocations(listCrewPaths("mcp.json"), JSON_FILE, SERVERS_DESCRIPTION, readMcp),
    ...fileLocations(
      listCrewPaths("config.json", "config.local.json"),
      JSON_FILE,
      "`agent.kiro_hooks`, and the scripts in `agent.kiro_hooks_dir`",
      readCrewConfig,
    ),
    ...folderLocations(
      listCrewPaths(""),
      "whether it exists; if so, each executable `*.sh` in `~/.kiro/hooks`, which Kiro Crew takes as a hook",
      readDefaultHookScripts,
    ),
    ...markUnconfirmed(
      fileLocations(
        [[HOME, "hooks/*.json"], ...listInHomeAndProject("hooks/*.kiro.hook")],
        JSON_FILE,
        HOOKS_DESCRIPTION,
        readKiroHooks,
      ),
      fileLocations(listInHomeAndProject("agents/**/*.json"), JSON_FILE, AGENT_DESCRIPTION, readAgent),
      fileLocations(listInHomeAndProject("agents/**/*.md"), AGENT_MARKDOWN, AGENT_DESCRIPTION, readMarkdownAgent),
      fileLocations(listInHomeAndProject("settings/mcp.json"), JSON_FILE, SERVERS_DESCRIPTION, readMcp),
      fileLocations([[HOME, "powers/installed/*/mcp.json"]], JSON_FILE, SERVERS_DESCRIPTION, readPower),
      fileLocations([["project", ".kiro/settings/lsp.json"]], JSON_FILE, "language servers", readLanguageServers),
    ),
  ],
  ignoredFields: {
    cosmetic: [...COMMENT_KEYS, "cache_ttl_seconds", "max_output_size", "autoApprove", "disabledTools"],
    defaults: COMMON_DEFAULTS,
  },
  eventDescriptions: {
    agentSpawn: EVENT_DESCRIPTIONS.sessionStart,
    promptSubmit: EVENT_DESCRIPTIONS.prompt,
    agentStop: EVENT_DESCRIPTIONS.turnEnd,
    hookScript: "on the event that its first lines or its name give, or else before the agent uses a tool",
    scheduledTask: "at the times that its schedule specifies",
    PostFileSave: "when a file is saved",
    fileEdited: "when a file is saved",
    PostFileCreate: "when a file is created",
    fileCreated: "when a file is created",
    PostFileDelete: "when a file is deleted",
    fileDeleted: "when a file is deleted",
    PreTaskExec: "before the agent starts a task of a spec",
    PostTaskExec: "after the agent has finished a task of a spec",
  },
};
