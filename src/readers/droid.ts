// Factory Droid, a coding agent. This reader finds its hooks, status line, MCP servers and plugins. Hooks are in the
// settings or in a hooks.json, where the outer `hooks` key is optional.

import { at, inHome, type Place, under } from "./api/locations.ts";
import type { Root, Tool } from "./api/tool.ts";
import { JSON_FILE } from "./shared/formats/formats.ts";
import { isOn } from "./shared/hooks/switches.ts";
import { enabledInPlace, IN_PLACE, published, readPluginSwitches } from "./shared/plugins/marketplace.ts";
import { cachedPluginsAt, type PluginLayout } from "./shared/plugins/plugin.ts";
import { serversAt } from "./shared/servers/servers.ts";
import { bareHooksAt, type Settings, settingsAt } from "./shared/settings/settings.ts";
import { COMMENTS, USUAL_DEFAULTS } from "./shared/values/ignored-fields.ts";

const HOME = inHome(".factory");
const SYSTEM: Root = {
  linux: "/etc/factory",
  darwin: "/Library/Application Support/Factory",
  win32: "C:/Program Files/Factory",
};

const SETTINGS: Settings = {
  hooks: { start: ["SessionStart"], notEvents: ["hooksDisabled", "showHookOutput"] },
  helpers: ["statusLine"],
  switches: { hooksDisabled: isOn, "hooks.hooksDisabled": isOn },
};

const SETTINGS_LOCATIONS: Place[] = [
  ...under(HOME, "settings.json", "settings.local.json"),
  ...under("project", ".factory/settings.json", ".factory/settings.local.json"),
  [SYSTEM, "settings.json"],
];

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
  ignores: "Every other key.",
  locations: [
    ...settingsAt([...SETTINGS_LOCATIONS, [HOME, "mcp.json"], ["project", ".factory/mcp.json"]], SETTINGS),
    ...bareHooksAt(
      [
        ...under(HOME, "hooks.json", "hooks/hooks.json"),
        ...under("project", ".factory/hooks.json", ".factory/hooks/hooks.json"),
      ],
      SETTINGS,
    ),
    ...at([["parents", ".factory/mcp.json"]], JSON_FILE, "MCP servers", serversAt("mcpServers")),
    ...at(SETTINGS_LOCATIONS, JSON_FILE, "enabled plugins and marketplaces", readPluginSwitches),
    ...at(SETTINGS_LOCATIONS, JSON_FILE, IN_PLACE),
    ...cachedPluginsAt([[HOME, "plugins/cache/*/*/*"]], PLUGINS),
    ...published([MANIFEST], [CATALOGUE], PLUGINS),
  ],
  combine: enabledInPlace({ catalogues: [CATALOGUE, ".claude-plugin/marketplace.json"], plugins: PLUGINS }),
  ignoredFields: { cosmetic: COMMENTS, defaults: USUAL_DEFAULTS },
  variables: { project: ["FACTORY_PROJECT_DIR"], plugin: ["DROID_PLUGIN_ROOT"] },
};
