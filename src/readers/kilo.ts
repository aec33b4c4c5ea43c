// Kilo Code, a coding agent forked from OpenCode. This reader finds the same things as opencode/, in Kilo's own
// folders, and also the script that sets up a new worktree.

import { EVENT_DESCRIPTIONS } from "./api/event-descriptions.ts";
import { fileLocations, markUnconfirmed, rootedPaths } from "./api/locations.ts";
import type { Tool } from "./api/tool.ts";
import { tool as opencode } from "./opencode/index.ts";
import { defineOpenCodeLocations } from "./opencode/locations.ts";
import { JSON_FILE } from "./shared/formats/formats.ts";
import { ANY_CODE_FILE, createCodeFinding } from "./shared/hooks/code-files.ts";
import { createServerReader } from "./shared/servers/servers.ts";

const FOLDERS = [".kilo", ".kilocode"];
const SETUP_SCRIPTS = ["", ".sh", ".ps1", ".cmd", ".bat"].map((suffix) => `.kilo/setup-script${suffix}`);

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
    ...markUnconfirmed(
      fileLocations(
        rootedPaths("project", ...FOLDERS.map((folder) => `${folder}/mcp.json`)),
        JSON_FILE,
        "MCP servers",
        createServerReader("mcpServers"),
      ),
    ),
  ],
  ignoredFields: opencode.ignoredFields,
  variables: { redirecting: /^KILO_(?:CONFIG(?:_DIR|_CONTENT)?|TUI_CONFIG)$/ },
  eventDescriptions: { ...opencode.eventDescriptions, "setup-script": EVENT_DESCRIPTIONS.worktree },
};
