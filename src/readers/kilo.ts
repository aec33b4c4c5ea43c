// Kilo Code, a coding agent forked from OpenCode. This reader finds the same things as opencode/, in Kilo's own
// folders, and also the script that sets up a new worktree and the MCP files of the older editor extension.

import { lookUp } from "../parsers/common/value.ts";
import { EVENT_DESCRIPTIONS } from "./api/event-descriptions.ts";
import { appDataRoot, fileLocations, markUnconfirmed, rootedPaths } from "./api/locations.ts";
import type { SettingsFile } from "./api/read-context.ts";
import type { Results } from "./api/results.ts";
import type { Tool } from "./api/tool.ts";
import { tool as opencode } from "./opencode/index.ts";
import { defineOpenCodeLocations } from "./opencode/locations.ts";
import { JSON_FILE } from "./shared/formats/formats.ts";
import { ANY_CODE_FILE, createCodeFinding } from "./shared/hooks/code-files.ts";
import { readNormalizedServers } from "./shared/servers/servers.ts";
import { EDITOR_USER_FOLDERS, listRemoteServerPaths } from "./vscode-tasks/editors.ts";

const FOLDERS = [".kilo", ".kilocode"];
const SETUP_SCRIPTS = ["", ".sh", ".ps1", ".cmd", ".bat"].map((suffix) => `.kilo/setup-script${suffix}`);
const EDITOR_MCP_PATH = "globalStorage/kilocode.kilo-code/settings/mcp_settings.json";
/** The lists of a server's tools that the older extension keeps. Current versions ignore them. */
const TOOL_LIST_KEYS = ["alwaysAllow", "disabledTools"];

function readLegacyServers(file: SettingsFile): Results {
  return readNormalizedServers(file, lookUp(file.root, ["mcpServers"]), (server) =>
    server.without((key) => TOOL_LIST_KEYS.includes(key)),
  );
}

export const tool: Tool = {
  name: "kilo",
  title: "Kilo Code",
  docs: "https://kilo.ai/docs/automate/extending/plugins",
  ignores:
    "Everything that is ignored for OpenCode, and `KILO_CONFIG_CONTENT`. Files that both tools load, such as a project's `opencode.json`, are listed under OpenCode.",
  locations: [
    ...defineOpenCodeLocations({
      name: "kilo",
      folders: FOLDERS,
      alsoReads: ["opencode"],
      switches: ["dangerously_disable_file_safety_guards"],
    }),
    ...fileLocations(rootedPaths("project", ...SETUP_SCRIPTS), ANY_CODE_FILE, "the worktree setup script", (file) => [
      createCodeFinding(file, { when: "event", event: "setup-script" }),
    ]),
    ...fileLocations(
      [
        ...rootedPaths("project", ...FOLDERS.map((folder) => `${folder}/mcp.json`)),
        [appDataRoot("Code/User"), EDITOR_MCP_PATH],
      ],
      JSON_FILE,
      "MCP servers",
      readLegacyServers,
    ),
    ...markUnconfirmed(
      fileLocations(
        [
          ...EDITOR_USER_FOLDERS.flatMap((root) => rootedPaths(root, EDITOR_MCP_PATH)),
          ...listRemoteServerPaths(`User/${EDITOR_MCP_PATH}`),
        ],
        JSON_FILE,
        "MCP servers",
        readLegacyServers,
      ),
    ),
  ],
  ignoredFields: opencode.ignoredFields,
  variables: { redirecting: /^KILO_(?:CONFIG(?:_DIR|_CONTENT)?|TUI_CONFIG)$/ },
  eventDescriptions: { ...opencode.eventDescriptions, "setup-script": EVENT_DESCRIPTIONS.worktree },
};
