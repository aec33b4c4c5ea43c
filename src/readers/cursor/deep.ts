// What --deep adds for Cursor: MCP servers, plugins and permissions (permissions.ts).

import { dirname, resolveWithHome } from "../../machine/paths.ts";
import { Table, toStringList } from "../../parsers/common/value.ts";
import { fileLocations, markUnconfirmed } from "../api/locations.ts";
import { createChildContext, type SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Reader } from "../api/tool.ts";
import { JSON_FILE } from "../shared/formats/formats.ts";
import { readEnabledNames } from "../shared/hooks/switches.ts";
import { publishedPluginLocations } from "../shared/plugins/marketplace.ts";
import {
  cachedPluginLocations,
  PLUGIN_DESCRIPTION,
  type PluginLayout,
  pluginLocations,
  readPlugin,
} from "../shared/plugins/plugin.ts";
import { createServerReader } from "../shared/servers/servers.ts";
import { CURSOR_JSON_FILE, HOME, HOOKS } from "./config.ts";
import { PERMISSION_LOCATIONS } from "./permissions.ts";

const PLUGIN_LAYOUT: PluginLayout = {
  manifests: [".cursor-plugin/plugin.json", ".claude-plugin/plugin.json", "plugin.json"],
  hooks: HOOKS,
  mcpFiles: ["mcp.json", ".mcp.json"],
};

function* readEnabledPlugins(file: SettingsFile): Results {
  yield* readEnabledNames(file, "enabled_plugins");
  const table = file.root.table("enabled_plugins");
  const paths = table
    ? [...table].flatMap(([key, value]) => [key, ...toStringList(value)])
    : toStringList(file.root.get("enabled_plugins"));
  for (const path of paths)
    yield* readPlugin(
      createChildContext(file),
      { root: resolveWithHome(file.context.machine, dirname(file.path), path) },
      PLUGIN_LAYOUT,
    );
}

export const reader: Reader = {
  ignores:
    "Rules for the model, narrow allow rules, single hosts and paths that the sandbox may use, and a plugin's skills.",
  locations: [
    ...fileLocations(
      [
        [HOME, "mcp.json"],
        ["project", ".cursor/mcp.json"],
      ],
      CURSOR_JSON_FILE,
      "MCP servers",
      createServerReader("mcpServers"),
    ),
    ...fileLocations(
      [[HOME, "settings.json"]],
      JSON_FILE,
      `\`enabled_plugins\`; from those folders, ${PLUGIN_DESCRIPTION}`,
      readEnabledPlugins,
    ),
    ...PERMISSION_LOCATIONS,
    ...pluginLocations([[HOME, "plugins/local/*"]], PLUGIN_LAYOUT),
    ...publishedPluginLocations([".cursor-plugin/plugin.json"], [".cursor-plugin/marketplace.json"], PLUGIN_LAYOUT),
    ...cachedPluginLocations([[HOME, "plugins/cache/*/*/*"]], PLUGIN_LAYOUT),
    ...markUnconfirmed(
      fileLocations([["project", ".cursor/settings.json"]], JSON_FILE, "enabled `plugins`", (file) =>
        readEnabledNames(
          file,
          "plugins",
          (plugin) => (plugin instanceof Table ? plugin.get("enabled") : plugin) !== false,
        ),
      ),
    ),
  ],
};
