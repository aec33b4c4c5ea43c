// Kiro, Amazon's agent editor and CLI. This reader finds hooks (hooks.ts), custom agents, MCP and language servers,
// and the permissions that allow any command (permissions.ts).

import { dirname } from "../../machine/paths.ts";
import { lookUp, type Table } from "../../parsers/common/value.ts";
import { MOMENT } from "../api/event-descriptions.ts";
import { at, inBothOf, inHome, unconfirmed, under } from "../api/locations.ts";
import { type SettingsFile, withContext } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Tool } from "../api/tool.ts";
import { JSON_FILE } from "../shared/formats/formats.ts";
import { YAML_FILE } from "../shared/formats/yaml.ts";
import { readServerList } from "../shared/servers/server-list.ts";
import { readRespelled, serversAt } from "../shared/servers/servers.ts";
import { markdownWith } from "../shared/settings/front-matter.ts";
import { COMMENTS, USUAL_DEFAULTS } from "../shared/values/ignored-fields.ts";
import { readKiroHooks } from "./hooks.ts";
import { readKiroPermissions } from "./permissions.ts";

const HOME = inHome(".kiro", "KIRO_HOME");
const AGENT_MARKDOWN = markdownWith(["hooks", "mcpServers", "allowedTools", "permissions"]);
const IGNORED_LANGUAGE_KEYS = [
  ...["name", "file_extensions", "file_patterns", "project_patterns", "exclude_patterns"],
  ...["multi_workspace", "request_timeout_secs"],
];

const HOOKS_DESCRIPTION = "hooks that run a command or send a prompt";
const SERVERS_DESCRIPTION = "MCP servers, and an `autoApprove` of all their tools";
const AGENT_DESCRIPTION =
  "an agent's hooks and MCP servers, and the permissions that let it run any command without asking";

const listInHomeAndProject = inBothOf(HOME, ".kiro");

function* readMcp(file: SettingsFile): Results {
  yield* readServerList(file, lookUp(file.root, ["mcpServers"]));
  yield* serversAt("powers.mcpServers")(file);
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
  return readRespelled(file, lookUp(file.root, ["languages"]), normalize, "lspServer");
}

export const tool: Tool = {
  name: "kiro",
  title: "Kiro",
  docs: "https://kiro.dev/docs/hooks/",
  ignores:
    "Hooks that you start by hand, permissions for single commands and tools, steering files, and every other key.",
  locations: [
    ...at([["project", ".kiro/hooks/*.json"]], JSON_FILE, HOOKS_DESCRIPTION, readKiroHooks),
    ...at(
      under(HOME, "settings/permissions.yaml", "workspace-roots/*/permissions.yaml"),
      YAML_FILE,
      "rules that allow any command",
      readKiroPermissions,
    ),
    ...unconfirmed(
      at(
        [[HOME, "hooks/*.json"], ...listInHomeAndProject("hooks/*.kiro.hook")],
        JSON_FILE,
        HOOKS_DESCRIPTION,
        readKiroHooks,
      ),
      at(listInHomeAndProject("agents/**/*.json"), JSON_FILE, AGENT_DESCRIPTION, readAgent),
      at(listInHomeAndProject("agents/**/*.md"), AGENT_MARKDOWN, AGENT_DESCRIPTION, readMarkdownAgent),
      at(listInHomeAndProject("settings/mcp.json"), JSON_FILE, SERVERS_DESCRIPTION, readMcp),
      at([[HOME, "powers/installed/*/mcp.json"]], JSON_FILE, SERVERS_DESCRIPTION, readPower),
      at([["project", ".kiro/settings/lsp.json"]], JSON_FILE, "language servers", readLanguageServers),
    ),
  ],
  ignoredFields: {
    cosmetic: [...COMMENTS, "cache_ttl_seconds", "max_output_size", "autoApprove", "disabledTools"],
    defaults: USUAL_DEFAULTS,
  },
  eventDescriptions: {
    agentSpawn: MOMENT.sessionStart,
    promptSubmit: MOMENT.prompt,
    agentStop: MOMENT.turnEnd,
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
