// Cursor under --deep: MCP servers and plugins.
import { stringsOf, Table } from "../../formats/value.ts";
import { dirname, resolveOn } from "../../machine/paths.ts";
import { JSON_FILE } from "../kit/formats.ts";
import { published } from "../kit/marketplace.ts";
import { at, unconfirmed } from "../kit/places.ts";
import { cachedPluginsAt, PLUGIN_PARTS, type PluginRules, pluginsAt, readPlugin } from "../kit/plugin.ts";
import type { Results } from "../kit/results.ts";
import { serversAt } from "../kit/servers.ts";
import { onwardFrom, type SettingsFile } from "../kit/site.ts";
import { readEnabled, readSwitch } from "../kit/switches.ts";
import type { Reader } from "../kit/tool.ts";
import { CLI, HOME, HOOKS, STRIPPED_JSON } from "./index.ts";

const PLUGINS: PluginRules = {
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
    yield* readPlugin(onwardFrom(file), { root: resolveOn(file.site.machine, dirname(file.path), path) }, PLUGINS);
}

export const reader: Reader = {
  ignores: "Rules, and a plugin's skills.",
  locations: [
    ...at(
      [
        [HOME, "mcp.json"],
        ["project", ".cursor/mcp.json"],
      ],
      STRIPPED_JSON,
      "MCP servers",
      serversAt("mcpServers"),
    ),
    ...at(
      [[HOME, "settings.json"]],
      JSON_FILE,
      `\`enabled_plugins\`; from those folders, ${PLUGIN_PARTS}`,
      readEnabledPlugins,
    ),
    ...at([[CLI, "cli-config.json"]], JSON_FILE, "an unrestricted `approvalMode`", (file) =>
      readSwitch(file, "approvalMode", (mode) => mode === "unrestricted"),
    ),
    ...pluginsAt([[HOME, "plugins/local/*"]], PLUGINS),
    ...published([".cursor-plugin/plugin.json"], [".cursor-plugin/marketplace.json"], PLUGINS),
    ...cachedPluginsAt([[HOME, "plugins/cache/*/*/*"]], PLUGINS),
    ...unconfirmed(
      at([["project", ".cursor/settings.json"]], JSON_FILE, "enabled `plugins`", (file) =>
        readEnabled(file, "plugins", (plugin) => (plugin instanceof Table ? plugin.get("enabled") : plugin) !== false),
      ),
    ),
  ],
};
