// Grok Build, xAI's coding agent. This reader finds its hooks (hooks.ts), the servers and commands in its config
// (config.ts), its plugins (plugins.ts), subagents and language servers, and the .envrc that it runs.

import { extension } from "../../machine/paths.ts";
import { EVENT_DESCRIPTIONS } from "../api/event-descriptions.ts";
import type { Finding } from "../api/finding.ts";
import { anyPathLocations, fileLocations, homeRoot, type RootedPath, rootedPaths } from "../api/locations.ts";
import type { ReadContext } from "../api/read-context.ts";
import { type Results, requestFiles } from "../api/results.ts";
import type { Root, Tool } from "../api/tool.ts";
import { JSON_FILE, TOML_FILE } from "../shared/formats/formats.ts";
import { ANY_CODE_FILE, createCodeFinding } from "../shared/hooks/code-files.ts";
import { publishedPluginLocations, readPluginSwitches } from "../shared/plugins/marketplace.ts";
import { fileKindLocations, PLUGIN_DESCRIPTION, pluginLocations } from "../shared/plugins/plugin.ts";
import { lookUpKeyOrRoot, readServers } from "../shared/servers/servers.ts";
import { COMMENT_KEYS, COMMON_DEFAULTS } from "../shared/values/ignored-fields.ts";
import { readGrokConfig } from "./config.ts";
import { LIST_FILE, readDisabledHooks, readGrokHooks, readHookPaths } from "./hooks.ts";
import { AGENT_FILES, MANIFEST, PLUGINS, readInstalledPlugins } from "./plugins.ts";

const HOME = homeRoot(".grok", "GROK_HOME");
const SYSTEM: Root = { linux: "/etc/grok", darwin: "/etc/grok" };
const MANAGED_FILES = ["managed_config.toml", "requirements.toml"];
/** The events that come from the only tables that a project's config may have. */
const PROJECT_EVENTS = /^(?:mcpServer|plugins|permission|unreadable)/;

/** Grok Build looks in each folder from the current one up to the root of the git work tree. */
function listProjectPaths(path: string): RootedPath[] {
  return [
    ["project", path],
    ["parents", path],
  ];
}

/**
 * Grok Build sources a trusted project's .envrc, with or without direnv. The file is read only if the user has a list of
 * trusted folders, so that it raises no alarm for people who do not use Grok Build.
 */
function readEnvrcIfTrusting(context: ReadContext, trustFile: string): Results {
  const read = (projectContext: ReadContext, project: string): Results => [
    requestFiles(projectContext, project, ".envrc", ANY_CODE_FILE, (file) => [
      createCodeFinding(file, { when: "start", event: "envrc" }, "."),
    ]),
  ];
  return context.machine.files.kind(trustFile) === "file" ? [{ kind: "each project", context, read }] : [];
}

function caveat({ event, file: { path, context } }: Finding): string | undefined {
  return context.project !== undefined && extension(path) === "toml" && !PROJECT_EVENTS.test(event)
    ? "Grok Build ignores this key in a project's config"
    : undefined;
}

export const tool: Tool = {
  name: "grok",
  title: "Grok Build",
  docs: "https://github.com/xai-org/grok-build/tree/main/crates/codegen/xai-grok-pager/docs/user-guide",
  ignores:
    "Skills, rules and workflows, API keys, remembered approvals, which folders and plugins are trusted, and every other key. The files of Claude Code and Cursor that it also loads are listed under those tools.",
  locations: [
    ...fileLocations(
      [[HOME, "hooks/*.json"], ...listProjectPaths(".grok/hooks/*.json")],
      JSON_FILE,
      "hooks",
      readGrokHooks,
    ),
    ...fileLocations(
      [[HOME, "hooks-paths"]],
      LIST_FILE,
      "hooks, in the files and folders that it lists",
      readHookPaths,
    ),
    ...fileLocations([[HOME, "disabled-hooks"]], LIST_FILE, "each hook that is turned off", readDisabledHooks),
    ...fileLocations(
      [
        ...rootedPaths(HOME, "config.toml", ...MANAGED_FILES),
        ...rootedPaths(SYSTEM, ...MANAGED_FILES),
        ...listProjectPaths(".grok/config.toml"),
      ],
      TOML_FILE,
      "hooks; MCP servers; the commands for credentials, notifications, the status line and the shell prefix; marketplaces, enabled plugins and the plugins that `[plugins]` names; API and telemetry URLs; variables that redirect traffic or inject code; deny rules, and allow rules that cover a whole shell or interpreter; and settings that turn off hooks or a permission prompt. These are also read in `version_overrides` and `campaigns`",
      readGrokConfig,
    ),
    ...fileLocations([[HOME, "settings.json"]], JSON_FILE, "enabled plugins and marketplaces", readPluginSwitches),
    ...fileLocations(
      [
        [HOME, "lsp.json"],
        ["project", ".grok/lsp.json"],
      ],
      JSON_FILE,
      "LSP servers",
      (file) => readServers(file, lookUpKeyOrRoot(file, "lspServers"), "lspServer"),
    ),
    ...fileKindLocations([[HOME, ""], ...listProjectPaths(".grok/")], [AGENT_FILES]),
    ...pluginLocations(
      [
        [HOME, "plugins/*"],
        [homeRoot(".claude"), "plugins/*"],
        ...[".grok", ".claude"].flatMap((folder) => listProjectPaths(`${folder}/plugins/*`)),
      ],
      PLUGINS,
    ),
    ...fileLocations(
      [[HOME, "installed-plugins/registry.json"]],
      JSON_FILE,
      `the folders of installed plugins, and those that they were copied from; from those, ${PLUGIN_DESCRIPTION}, and subagents`,
      readInstalledPlugins,
    ),
    ...publishedPluginLocations([MANIFEST], [".grok-plugin/marketplace.json"], PLUGINS),
    ...anyPathLocations(
      [[HOME, "trusted_folders.toml"]],
      "whether it exists; if so, each project's `.envrc`, which a session runs in a trusted folder",
      readEnvrcIfTrusting,
    ),
  ],
  caveat,
  ignoredFields: {
    cosmetic: [...COMMENT_KEYS, "tool_timeouts", "token_ttl_secs", "only_unfocused"],
    defaults: COMMON_DEFAULTS,
  },
  variables: {
    project: ["GROK_WORKSPACE_ROOT"],
    plugin: ["GROK_PLUGIN_ROOT"],
    redirecting: /^GROK_(?:HOME|CONFIG(?:_PATH)?|FOLDER_TRUST|AUTH_PROVIDER_COMMAND)$/,
    apiAddresses: /^GROK_(?:(?:CLI_CHAT_PROXY|XAI_API|MODELS)_BASE|MODELS_LIST)_URL$/,
    run: /^GROK_AUTH_PROVIDER_COMMAND$/,
  },
  eventDescriptions: {
    envrc: EVENT_DESCRIPTIONS.sessionStart,
    "ui.status_line.command": EVENT_DESCRIPTIONS.statusLine,
    "ui.notifications.hooks": "when the agent sends a notification",
    "toolset.bash.cmd_prefix": EVENT_DESCRIPTIONS.beforeShell,
  },
};
