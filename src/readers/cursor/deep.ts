// What --deep adds for Cursor: MCP servers, plugins and the CLI's approval mode.

import { dirname, resolveOn } from "../../machine/paths.ts";
import { stringsOf, Table } from "../../parsers/common/value.ts";
import { at, unconfirmed } from "../api/locations.ts";
import { contextNamedBy, type SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Reader } from "../api/tool.ts";
import { JSON_FILE } from "../shared/formats/formats.ts";
import { readEnabled, readSwitch } from "../shared/hooks/switches.ts";
import { published } from "../shared/plugins/marketplace.ts";
import { cachedPluginsAt, PLUGIN_PARTS, type PluginLayout, pluginsAt, readPlugin } from "../shared/plugins/plugin.ts";
import { serversAt } from "../shared/servers/servers.ts";
import { CLI_HOME, CURSOR_JSON_FILE, HOME, HOOKS } from "./config.ts";

const PLUGIN_LAYOUT: PluginLayout = {
  manifests: [".cursor-plugin/plugin.json", ".claude-plugin/plugin.json", "plugin.json"],
  hooks: HOOKS,
  mcpFiles: ["mcp.json", ".mcp.json"],
};

function* readEnabledPlugins(file: SettingsFile): Results {
  yield* readEnabled(file, "enabled_plugins");
  const table = file.root.table("enabled_plugins");
  const paths = table
    ? [...table].flatMap(([key, value]) => [key, ...stringsOf(value)])
    : stringsOf(file.root.get("enabled_plugins"));
  for (const path of paths)
    yield* readPlugin(
      contextNamedBy(file),
      { root: resolveOn(file.context.machine, dirname(file.path), path) },
      PLUGIN_LAYOUT,
    );
}

export const reader: Reader = {
  ignores: "Rules, and a plugin's skills.",
  locations: [
    ...at(
      [
        [HOME, "mcp.json"],
        ["project", ".cursor/mcp.json"],
      ],
      CURSOR_JSON_FILE,
      "MCP servers",
      serversAt("mcpServers"),
    ),
    ...at(
      [[HOME, "settings.json"]],
      JSON_FILE,
      `\`enabled_plugins\`; from those folders, ${PLUGIN_PARTS}`,
      readEnabledPlugins,
    ),
    ...at([[CLI_HOME, "cli-config.json"]], JSON_FILE, "an unrestricted `approvalMode`", (file) =>
      readSwitch(file, "approvalMode", (mode) => mode === "unrestricted"),
    ),
    ...pluginsAt([[HOME, "plugins/local/*"]], PLUGIN_LAYOUT),
    ...published([".cursor-plugin/plugin.json"], [".cursor-plugin/marketplace.json"], PLUGIN_LAYOUT),
    ...cachedPluginsAt([[HOME, "plugins/cache/*/*/*"]], PLUGIN_LAYOUT),
    ...unconfirmed(
      at([["project", ".cursor/settings.json"]], JSON_FILE, "enabled `plugins`", (file) =>
        readEnabled(file, "plugins", (plugin) => (plugin instanceof Table ? plugin.get("enabled") : plugin) !== false),
      ),
    ),
  ],
};
