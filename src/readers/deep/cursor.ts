// Cursor under --deep: MCP servers and plugins.
import { stringsOf } from "../../formats/value.ts";
import { dirname, resolveOn } from "../../machine/paths.ts";
import { CURSOR_CLI, CURSOR_HOME, CURSOR_HOOKS } from "../cursor.ts";
import { CURSOR_FILE, JSON_FILE } from "../formats.ts";
import { addSwitch } from "../handler.ts";
import type { Reader, SettingsFile } from "../reader.ts";
import { at } from "../roots.ts";
import { onwardFrom } from "../session.ts";
import { type PluginRules, readPlugin } from "./plugin.ts";
import { cachedLabel, folders, PLUGIN_PARTS, pluginsAt } from "./plugin-folders.ts";
import { serversAt } from "./servers.ts";
import { addEnabled } from "./switches.ts";

const PLUGINS: PluginRules = {
  manifests: [".cursor-plugin/plugin.json", ".claude-plugin/plugin.json", "plugin.json"],
  hooks: CURSOR_HOOKS,
  mcpFiles: ["mcp.json", ".mcp.json"],
};

function readEnabled(file: SettingsFile): void {
  const { machine } = file.site.session;
  addEnabled(file, "enabled_plugins");
  const table = file.root.table("enabled_plugins");
  const paths = table
    ? [...table].flatMap(([key, value]) => [key, ...stringsOf(value)])
    : stringsOf(file.root.get("enabled_plugins"));
  for (const path of paths) readPlugin(onwardFrom(file), resolveOn(machine, dirname(file.path), path), PLUGINS);
}

export const cursorDeep: Reader = {
  tool: "cursor",
  title: "Cursor",
  ignores: "Rules, a plugin's skills, and the contents of a server's `envFile`.",
  locations: [
    ...at(
      [
        [CURSOR_HOME, "mcp.json"],
        ["project", ".cursor/mcp.json"],
      ],
      CURSOR_FILE,
      "MCP servers",
      serversAt("mcpServers"),
    ),
    ...at(
      [[CURSOR_HOME, "settings.json"]],
      JSON_FILE,
      `\`enabled_plugins\`; from those folders, ${PLUGIN_PARTS}`,
      readEnabled,
    ),
    ...at([[CURSOR_CLI, "cli-config.json"]], JSON_FILE, "an unrestricted `approvalMode`", (file) =>
      addSwitch(file, "approvalMode", (mode) => mode === "unrestricted"),
    ),
    ...pluginsAt([[CURSOR_HOME, "plugins/local/*"]], PLUGINS),
    // Nothing on disk says which revision is live, so all are read, and what they share counts once.
    ...folders([[CURSOR_HOME, "plugins/cache/*/*/*"]], PLUGIN_PARTS, (site, folder) =>
      readPlugin(site, folder, PLUGINS, cachedLabel("cursor", dirname(folder))),
    ),
  ],
};
