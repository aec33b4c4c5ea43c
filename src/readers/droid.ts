// Factory Droid, a coding agent. This reader finds its hooks, status line, MCP servers and plugins. Hooks are in the
// settings or in a hooks.json, where the outer `hooks` key is optional.

import { fileLocations, homeRoot, type RootedPath, rootedPaths } from "./api/locations.ts";
import type { Root, Tool } from "./api/tool.ts";
import { JSON_FILE } from "./shared/formats/formats.ts";
import { isOn } from "./shared/hooks/switches.ts";
import {
  createLocalPluginCombiner,
  LOCAL_PLUGINS_DESCRIPTION,
  publishedPluginLocations,
  readPluginSwitches,
} from "./shared/plugins/marketplace.ts";
import { cachedPluginLocations, type PluginLayout } from "./shared/plugins/plugin.ts";
import { createServerReader } from "./shared/servers/servers.ts";
import {
  PERMISSION_RULES_DESCRIPTION,
  type RuleLists,
  readPermissionRules,
} from "./shared/settings/permission-rules.ts";
import { bareHookLocations, type SettingsSchema, settingsLocations } from "./shared/settings/settings.ts";
import { COMMENT_KEYS, COMMON_DEFAULTS } from "./shared/values/ignored-fields.ts";

const HOME = homeRoot(".factory");
const SYSTEM: Root = {
  linux: "/etc/factory",
  darwin: "/Library/Application Support/Factory",
  win32: "C:/Program Files/Factory",
};

const SETTINGS: SettingsSchema = {
  hooks: { start: ["SessionStart"], notEvents: ["hooksDisabled", "showHookOutput"] },
  helpers: ["statusLine"],
  switches: { hooksDisabled: isOn, "hooks.hooksDisabled": isOn },
  effects: { hooksDisabled: "disables-hooks", "hooks.hooksDisabled": "disables-hooks" },
};

const SETTINGS_PATHS: RootedPath[] = [
  ...rootedPaths(HOME, "settings.json", "settings.local.json"),
  ...rootedPaths("project", ".factory/settings.json", ".factory/settings.local.json"),
  [SYSTEM, "settings.json"],
];

const PERMISSION_RULES: RuleLists = {
  allow: ["commandAllowlist"],
  deny: ["commandDenylist", "commandBlocklist"],
  matching: "word prefix",
};

const MANIFEST = ".factory-plugin/plugin.json";
const CATALOGUE = ".factory-plugin/marketplace.json";

const PLUGINS: PluginLayout = {
  manifests: [MANIFEST, ".claude-plugin/plugin.json"],
  hooks: SETTINGS.hooks,
  mcpFiles: ["mcp.json", ".mcp.json"],
};

export const tool: Tool = {
  name: "droid",
  title: "Factory Droid",
  docs: "https://docs.factory.ai/reference/hooks-reference",
  ignores: "Narrow allow rules, and every other key.",
  locations: [
    ...settingsLocations([...SETTINGS_PATHS, [HOME, "mcp.json"], ["project", ".factory/mcp.json"]], SETTINGS),
    ...bareHookLocations(
      [
        ...rootedPaths(HOME, "hooks.json", "hooks/hooks.json"),
        ...rootedPaths("project", ".factory/hooks.json", ".factory/hooks/hooks.json"),
      ],
      SETTINGS,
    ),
    ...fileLocations([["parents", ".factory/mcp.json"]], JSON_FILE, "MCP servers", createServerReader("mcpServers")),
    ...fileLocations(
      SETTINGS_PATHS,
      JSON_FILE,
      `enabled plugins, marketplaces, ${PERMISSION_RULES_DESCRIPTION}`,
      (file) => [...readPluginSwitches(file), ...readPermissionRules(file, PERMISSION_RULES)],
    ),
    ...fileLocations(SETTINGS_PATHS, JSON_FILE, LOCAL_PLUGINS_DESCRIPTION),
    ...cachedPluginLocations([[HOME, "plugins/cache/*/*/*"]], PLUGINS),
    ...publishedPluginLocations([MANIFEST], [CATALOGUE], PLUGINS),
  ],
  combine: createLocalPluginCombiner({ catalogues: [CATALOGUE, ".claude-plugin/marketplace.json"], plugins: PLUGINS }),
  ignoredFields: { cosmetic: COMMENT_KEYS, defaults: COMMON_DEFAULTS },
  variables: { project: ["FACTORY_PROJECT_DIR"], plugin: ["DROID_PLUGIN_ROOT"] },
};
