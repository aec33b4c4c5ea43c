// Claude Desktop, Anthropic's chat application. This reader finds the MCP servers that start with the app.

import { at, inAppData } from "./api/locations.ts";
import type { Root, Tool } from "./api/tool.ts";
import { JSON_FILE } from "./shared/formats/formats.ts";
import { serversAt } from "./shared/servers/servers.ts";
import { COMMENTS, USUAL_DEFAULTS } from "./shared/values/ignored-fields.ts";

/** Where Windows keeps the data of packaged (MSIX) applications. */
const PACKAGED_APPS: Root = {
  win32: "~/AppData/Local/Packages",
  moved: [{ variable: "LOCALAPPDATA", append: "Packages", only: "win32" }],
};

export const tool: Tool = {
  name: "claude-desktop",
  title: "Claude Desktop",
  docs: "https://modelcontextprotocol.io/docs/develop/connect-local-servers",
  ignores: "Preferences, and `.mcpb` bundles, which are installed elsewhere.",
  ignoredFields: { cosmetic: COMMENTS, defaults: USUAL_DEFAULTS },
  locations: at(
    [
      [inAppData("Claude"), "claude_desktop_config.json"],
      [PACKAGED_APPS, "Claude_*/LocalCache/Roaming/Claude/claude_desktop_config.json"],
    ],
    JSON_FILE,
    "MCP servers",
    serversAt("mcpServers"),
  ),
};
