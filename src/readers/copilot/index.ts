// GitHub Copilot, both the CLI and the editor extension: hooks, servers, agents, extensions and plugins.

import { dirname, resolveWithHome } from "../../machine/paths.ts";
import { EVENT_DESCRIPTIONS } from "../api/event-descriptions.ts";
import {
  envVarPaths,
  fileLocations,
  homeRoot,
  markUnconfirmed,
  type RootedPath,
  rootedPaths,
  systemRoot,
} from "../api/locations.ts";
import { createChildContext, type SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Tool } from "../api/tool.ts";
import { JSON_FILE, partialJsonFormat } from "../shared/formats/formats.ts";
import { createModuleReader, MODULE_FILE } from "../shared/hooks/code-files.ts";
import type { HookSchema } from "../shared/hooks/hook-table.ts";
import { isOn } from "../shared/hooks/switches.ts";
import {
  createLocalPluginCombiner,
  LOCAL_PLUGINS_DESCRIPTION,
  publishedPluginLocations,
  readPluginSwitches,
} from "../shared/plugins/marketplace.ts";
import {
  type FileKind,
  fileKindLocations,
  type PluginLayout,
  pluginLocations,
  readPlugin,
} from "../shared/plugins/plugin.ts";
import { lookUpKeyOrRoot, readServers } from "../shared/servers/servers.ts";
import { withEffect } from "../shared/settings/effects.ts";
import { defineAgentFiles } from "../shared/settings/front-matter.ts";
import { matchKeyPattern, readCommands, readSwitches } from "../shared/settings/key-patterns.ts";
import { readPermissionRules } from "../shared/settings/permission-rules.ts";
import { type SettingsSchema, settingsLocations } from "../shared/settings/settings.ts";
import { COMMENT_KEYS, COMMON_DEFAULTS, RELATIVE_CWD } from "../shared/values/ignored-fields.ts";

const HOME = homeRoot(".copilot", "COPILOT_HOME");
const SYSTEM = systemRoot("/etc/github-copilot", "/etc/github-copilot", "GitHub/Copilot");

export const HOOKS: HookSchema = {
  start: ["sessionStart", "SessionStart"],
  defaultType: "command",
  // The CLI's keys come first. Only the editor uses `windows`, `linux` and `osx`.
  keys: ["bash", "powershell", "exec", "command", "windows", "linux", "osx"],
};

const SETTINGS: SettingsSchema = {
  hooks: HOOKS,
  helpers: ["statusLine"],
  switches: { disableAllHooks: isOn },
  effects: { disableAllHooks: "disables-hooks" },
};

export const AGENT_FILES = defineAgentFiles(HOOKS, "**/*.md");

const EXTENSION_FILES: FileKind = {
  key: "extensions",
  pattern: "*/extension.*",
  format: MODULE_FILE,
  description: "each extension, as code that is loaded at start-up",
  read: createModuleReader("extension"),
};

export const PLUGIN_LAYOUT: PluginLayout = {
  manifests: ["plugin.json", ".github/plugin/plugin.json", ".claude-plugin/plugin.json", ".plugin/plugin.json"],
  hooks: HOOKS,
  hookFiles: ["hooks.json", "hooks/hooks.json"],
  mcpFiles: [".mcp.json", "mcp.json", ".github/mcp.json"],
  lspFiles: [".lsp.json", "lsp.json", ".github/lsp.json"],
  namespace: "com.github.copilot",
  fileKinds: [AGENT_FILES, EXTENSION_FILES],
};

const CATALOGUE_PATHS = ["", ".plugin/", ".github/plugin/", ".claude-plugin/"].map(
  (folder) => `${folder}marketplace.json`,
);

const SETTINGS_PATHS: RootedPath[] = [
  [HOME, "settings.json"],
  ...rootedPaths("project", ".github/copilot/settings.json", ".github/copilot/settings.local.json"),
];

/** config.json also holds credentials, so only its lists of plugins are parsed. */
const CONFIG_FILE = partialJsonFormat("installedPlugins", "installed_plugins");

function* readInstalledPlugins(file: SettingsFile): Results {
  for (const { value } of matchKeyPattern(file.root, "*.*.cache_path")) {
    if (typeof value !== "string" || value === "") continue;
    yield* readPlugin(
      createChildContext(file),
      { root: resolveWithHome(file.context.machine, dirname(file.path), value) },
      PLUGIN_LAYOUT,
    );
  }
}

function* readProviders(file: SettingsFile): Results {
  yield* readCommands(file, ["providers.*.apiKeyCommand"]);
  yield* withEffect("redirect", readSwitches(file, ["providers.*.baseUrl"]));
}

export const tool: Tool = {
  name: "copilot",
  title: "GitHub Copilot",
  docs: "https://docs.github.com/en/copilot/reference/hooks-reference",
  ignores: "Narrow approvals, and every other key.",
  locations: [
    ...settingsLocations(
      [
        ...rootedPaths(HOME, "hooks/*.json", "settings.json", "mcp-config.json", "lsp-config.json"),
        ...rootedPaths("project", ".github/hooks/*.json", ".github/copilot/settings.json"),
        ...rootedPaths("project", ".github/copilot/settings.local.json", ".github/mcp.json"),
        [SYSTEM, "policy.d/*.json"],
      ],
      SETTINGS,
    ),
    ...fileLocations(
      [
        [HOME, "agents/*.md"],
        ["project", ".github/agents/*.md"],
      ],
      AGENT_FILES.format,
      AGENT_FILES.description,
      AGENT_FILES.read,
    ),
    ...pluginLocations([[HOME, "installed-plugins/*/*"]], PLUGIN_LAYOUT),
    ...publishedPluginLocations(
      ["plugin.json", ".github/plugin/plugin.json"],
      [".github/plugin/marketplace.json"],
      PLUGIN_LAYOUT,
    ),
    ...settingsLocations(
      [[HOME, "hooks/*/**/*.json"], ...rootedPaths("project", ".github/hooks/*/**/*.json", ".github/lsp.json")],
      SETTINGS,
    ),
    ...fileLocations(SETTINGS_PATHS, JSON_FILE, "enabled plugins and marketplaces", readPluginSwitches),
    ...fileLocations(
      [...SETTINGS_PATHS, ...rootedPaths("project", ".claude/settings.json", ".claude/settings.local.json")],
      JSON_FILE,
      LOCAL_PLUGINS_DESCRIPTION,
    ),
    ...fileLocations(
      [[HOME, "config.json"]],
      CONFIG_FILE,
      "the folders of installed plugins, and each plugin in them; credentials are skipped",
      readInstalledPlugins,
    ),
    ...fileLocations(
      [[HOME, "permissions-config.json"]],
      JSON_FILE,
      "saved approvals that cover a whole shell or interpreter",
      (file) =>
        readPermissionRules(file, {
          allow: ["locations.*.tool_approvals.*.commandIdentifiers"],
          matching: "word prefix",
        }),
    ),
    ...fileKindLocations(
      [
        [HOME, ""],
        ["project", ".github/"],
      ],
      [{ ...AGENT_FILES, pattern: "*/**/*.md" }, EXTENSION_FILES],
    ),
    ...publishedPluginLocations([".plugin/plugin.json"], [".plugin/marketplace.json"], PLUGIN_LAYOUT),
    ...markUnconfirmed(
      settingsLocations([[SYSTEM, "managed-settings.json"]], SETTINGS),
      fileLocations(
        [["project", ".github/mcp.json"]],
        JSON_FILE,
        "MCP servers at the top level, without an `mcpServers` key",
        (file) => readServers(file, lookUpKeyOrRoot(file, "mcpServers")),
      ),
      fileLocations(
        [[HOME, "providers.json"], ...envVarPaths("COPILOT_PROVIDERS_CONFIG")],
        JSON_FILE,
        "each provider's `apiKeyCommand` and base URL",
        readProviders,
      ),
    ),
  ],
  combine: createLocalPluginCombiner({ catalogues: CATALOGUE_PATHS, plugins: PLUGIN_LAYOUT }),
  ignoredFields: {
    cosmetic: COMMENT_KEYS,
    defaultFolder: RELATIVE_CWD,
    defaults: { ...COMMON_DEFAULTS, type: "local", tools: ["*"] },
    hookDefaults: { args: [] },
  },
  variables: {
    project: ["COPILOT_PROJECT_DIR"],
    plugin: ["COPILOT_PLUGIN_ROOT"],
    apiAddresses: /^COPILOT_PROVIDER_BASE_URL$/,
  },
  eventDescriptions: { userPromptSubmitted: EVENT_DESCRIPTIONS.prompt, agentStop: EVENT_DESCRIPTIONS.turnEnd },
};
