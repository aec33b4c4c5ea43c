// GitHub Copilot, both the CLI and the editor extension: hooks, servers, agents, extensions and plugins.
import { dirname, resolveOn } from "../../machine/paths.ts";
import { MOMENT } from "../api/event-descriptions.ts";
import { at, inHome, inSystem, namedBy, type Place, unconfirmed, under } from "../api/locations.ts";
import { contextNamedBy, type SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Tool } from "../api/tool.ts";
import { JSON_FILE, partOfJson } from "../shared/formats/formats.ts";
import { asModule, MODULE_FILE } from "../shared/hooks/code-files.ts";
import type { HookSchema } from "../shared/hooks/hook-table.ts";
import { isOn } from "../shared/hooks/switches.ts";
import { enabledInPlace, IN_PLACE, published, readPluginSwitches } from "../shared/plugins/marketplace.ts";
import {
  type FileKind,
  fileKindLocations,
  type PluginLayout,
  pluginsAt,
  readPlugin,
} from "../shared/plugins/plugin.ts";
import { lookUpKeyOrRoot, readServers } from "../shared/servers/servers.ts";
import { MARKDOWN_FILE, readFrontMatter } from "../shared/settings/front-matter.ts";
import { matchesOf, readCommands, readSwitches } from "../shared/settings/key-patterns.ts";
import { type Settings, settingsAt } from "../shared/settings/settings.ts";
import { COMMENTS, USUAL_DEFAULTS } from "../shared/values/ignored-fields.ts";

const HOME = inHome(".copilot", "COPILOT_HOME");
const SYSTEM = inSystem("/etc/github-copilot", "/etc/github-copilot", "GitHub/Copilot");

export const HOOKS: HookSchema = {
  start: ["sessionStart", "SessionStart"],
  defaultType: "command",
  // The CLI's keys come first. Only the editor uses `windows`, `linux` and `osx`.
  keys: ["bash", "powershell", "exec", "command", "windows", "linux", "osx"],
};

const SETTINGS: Settings = { hooks: HOOKS, helpers: ["statusLine"], switches: { disableAllHooks: isOn } };

export const AGENTS: FileKind = {
  key: "agents",
  pattern: "**/*.md",
  format: MARKDOWN_FILE,
  takes: "hooks and MCP servers in front matter, but no prose",
  read: (file) => readFrontMatter(file, HOOKS),
};

const EXTENSION_FILES: FileKind = {
  key: "extensions",
  pattern: "*/extension.*",
  format: MODULE_FILE,
  takes: "each extension, as code that is loaded at start-up",
  read: asModule("extension"),
};

export const PLUGINS: PluginLayout = {
  manifests: ["plugin.json", ".github/plugin/plugin.json", ".claude-plugin/plugin.json", ".plugin/plugin.json"],
  hooks: HOOKS,
  hookFiles: ["hooks.json", "hooks/hooks.json"],
  mcpFiles: [".mcp.json", "mcp.json", ".github/mcp.json"],
  lspFiles: [".lsp.json", "lsp.json", ".github/lsp.json"],
  namespace: "com.github.copilot",
  fileKinds: [AGENTS, EXTENSION_FILES],
};

const CATALOGUE_PATHS = ["", ".plugin/", ".github/plugin/", ".claude-plugin/"].map(
  (folder) => `${folder}marketplace.json`,
);

const SETTINGS_PATHS: Place[] = [
  [HOME, "settings.json"],
  ...under("project", ".github/copilot/settings.json", ".github/copilot/settings.local.json"),
];

/** config.json also holds credentials, so only its lists of plugins are parsed. */
const CONFIG_FILE = partOfJson("installedPlugins", "installed_plugins");

function* readInstalledPlugins(file: SettingsFile): Results {
  for (const { value } of matchesOf(file.root, "*.*.cache_path")) {
    if (typeof value !== "string" || value === "") continue;
    yield* readPlugin(
      contextNamedBy(file),
      { root: resolveOn(file.context.machine, dirname(file.path), value) },
      PLUGINS,
    );
  }
}

function* readProviders(file: SettingsFile): Results {
  yield* readCommands(file, ["providers.*.apiKeyCommand"]);
  yield* readSwitches(file, ["providers.*.baseUrl"]);
}

export const tool: Tool = {
  name: "copilot",
  title: "GitHub Copilot",
  docs: "https://docs.github.com/en/copilot/reference/hooks-reference",
  ignores: "Every other key.",
  locations: [
    ...settingsAt(
      [
        ...under(HOME, "hooks/*.json", "settings.json", "mcp-config.json", "lsp-config.json"),
        ...under("project", ".github/hooks/*.json", ".github/copilot/settings.json"),
        ...under("project", ".github/copilot/settings.local.json", ".github/mcp.json"),
        [SYSTEM, "policy.d/*.json"],
      ],
      SETTINGS,
    ),
    ...at(
      [
        [HOME, "agents/*.md"],
        ["project", ".github/agents/*.md"],
      ],
      AGENTS.format,
      AGENTS.takes,
      AGENTS.read,
    ),
    ...pluginsAt([[HOME, "installed-plugins/*/*"]], PLUGINS),
    ...published(["plugin.json", ".github/plugin/plugin.json"], [".github/plugin/marketplace.json"], PLUGINS),
    ...settingsAt(
      [[HOME, "hooks/*/**/*.json"], ...under("project", ".github/hooks/*/**/*.json", ".github/lsp.json")],
      SETTINGS,
    ),
    ...at(SETTINGS_PATHS, JSON_FILE, "enabled plugins and marketplaces", readPluginSwitches),
    ...at(
      [...SETTINGS_PATHS, ...under("project", ".claude/settings.json", ".claude/settings.local.json")],
      JSON_FILE,
      IN_PLACE,
    ),
    ...at(
      [[HOME, "config.json"]],
      CONFIG_FILE,
      "the folders of installed plugins, and each plugin in them; credentials are skipped",
      readInstalledPlugins,
    ),
    ...fileKindLocations(
      [
        [HOME, ""],
        ["project", ".github/"],
      ],
      [{ ...AGENTS, pattern: "*/**/*.md" }, EXTENSION_FILES],
    ),
    ...published([".plugin/plugin.json"], [".plugin/marketplace.json"], PLUGINS),
    ...unconfirmed(
      settingsAt([[SYSTEM, "managed-settings.json"]], SETTINGS),
      at(
        [["project", ".github/mcp.json"]],
        JSON_FILE,
        "MCP servers at the top level, without an `mcpServers` key",
        (file) => readServers(file, lookUpKeyOrRoot(file, "mcpServers")),
      ),
      at(
        [[HOME, "providers.json"], ...namedBy("COPILOT_PROVIDERS_CONFIG")],
        JSON_FILE,
        "each provider's `apiKeyCommand` and base URL",
        readProviders,
      ),
    ),
  ],
  combine: enabledInPlace({ catalogues: CATALOGUE_PATHS, plugins: PLUGINS }),
  ignoredFields: {
    cosmetic: COMMENTS,
    defaults: { ...USUAL_DEFAULTS, type: "local", tools: ["*"] },
    hookDefaults: { args: [] },
  },
  variables: { project: ["COPILOT_PROJECT_DIR"], plugin: ["COPILOT_PLUGIN_ROOT"] },
  eventDescriptions: { userPromptSubmitted: MOMENT.prompt, agentStop: MOMENT.turnEnd },
};
