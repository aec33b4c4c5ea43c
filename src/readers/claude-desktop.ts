// Claude Desktop, Anthropic's chat application. This reader finds the MCP servers that start with the app.

import { appDataRoot, fileLocations } from "./api/locations.ts";
import type { Root, Tool } from "./api/tool.ts";
import { JSON_FILE } from "./shared/formats/formats.ts";
import { createServerReader } from "./shared/servers/servers.ts";
import { COMMENT_KEYS, COMMON_DEFAULTS } from "./shared/values/ignored-fields.ts";

/** Where Windows keeps the data of packaged (MSIX) applications. */
const PACKAGED_APPS: Root = {
  win32: "~/AppData/Local/Packages",
  relocations: [{ variable: "LOCALAPPDATA", append: "Packages", platform: "win32" }],
};

export const tool: Tool = {
  name: "claude-desktop",
  title: "Claude Desktop",
  docs: "https://modelcontextprotocol.io/docs/develop/connect-local-servers",
  ignores: "Preferences, and `.mcpb` bundles, which are installed elsewhere.",
  ignoredFields: { cosmetic: COMMENT_KEYS, defaults: COMMON_DEFAULTS },
  locations: fileLocations(
    [
      [appDataRoot("Claude"), "claude_desktop_config.json"],
      [PACKAGED_APPS, "Claude_*/LocalCache/Roaming/Claude/claude_desktop_config.json"],
    ],
    JSON_FILE,
    "MCP servers",
    createServerReader("mcpServers"),
  ),
};
