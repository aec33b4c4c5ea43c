// The agent of the Windsurf editor, and the Devin CLI, which shares its files. This reader finds their hooks and MCP
// servers. Windsurf lists handlers directly under each event, without a `type`.

import { EVENT_DESCRIPTIONS } from "./api/event-descriptions.ts";
import { appDataRoot, fileLocations, homeRoot, markUnconfirmed, rootedPaths, systemRoot } from "./api/locations.ts";
import type { Root, Tool } from "./api/tool.ts";
import { JSON_FILE } from "./shared/formats/formats.ts";
import {
  PERMISSION_RULES_DESCRIPTION,
  type RuleLists,
  readPermissionRules,
} from "./shared/settings/permission-rules.ts";
import { bareHookLocations, type SettingsSchema, settingsLocations } from "./shared/settings/settings.ts";
import { COMMENT_KEYS, COMMON_DEFAULTS } from "./shared/values/ignored-fields.ts";

const DEVIN: Root = { ...appDataRoot("devin"), darwin: "~/.config/devin" };
const SETTINGS: SettingsSchema = {
  hooks: { start: ["SessionStart"], defaultType: "command", keys: ["powershell", "command"] },
};
const PERMISSION_RULES: RuleLists = {
  allow: ["permissions.allow"],
  deny: ["permissions.deny"],
  shellTools: ["Exec"],
  matching: "word prefix",
};

export const tool: Tool = {
  name: "windsurf",
  title: "Windsurf and Devin",
  docs: "https://docs.windsurf.com/windsurf/cascade/hooks",
  ignores: "Narrow allow rules, `ask` rules, and every other key.",
  locations: [
    ...settingsLocations(
      [
        ...rootedPaths(homeRoot(".codeium"), "windsurf/hooks.json", "hooks.json", "windsurf/mcp_config.json"),
        ...rootedPaths(DEVIN, "config.json", "mcp_config.json"),
        ...rootedPaths("project", ".windsurf/hooks.json", ".devin/hooks.json", ".devin/config.json"),
        ...rootedPaths("project", ".devin/config.local.json", ".devin/mcp_config.json", ".devin/mcp_config.local.json"),
        [systemRoot("/etc/windsurf", "Windsurf", "Windsurf"), "hooks.json"],
        [systemRoot("/etc/devin", "Devin", "Devin"), "hooks.json"],
      ],
      SETTINGS,
    ),
    ...bareHookLocations([["project", ".devin/hooks.v1.json"]], SETTINGS),
    ...fileLocations(
      [[DEVIN, "config.json"], ...rootedPaths("project", ".devin/config.json", ".devin/config.local.json")],
      JSON_FILE,
      PERMISSION_RULES_DESCRIPTION,
      (file) => readPermissionRules(file, PERMISSION_RULES),
    ),
    ...markUnconfirmed(
      settingsLocations(
        rootedPaths(homeRoot(".codeium"), "windsurf-*/hooks.json", "windsurf-*/mcp_config.json"),
        SETTINGS,
      ),
    ),
  ],
  ignoredFields: {
    cosmetic: COMMENT_KEYS,
    defaultFolder: { key: "working_directory", values: ["."] },
    defaults: COMMON_DEFAULTS,
    hookDefaults: { args: [] },
  },
  variables: { project: ["DEVIN_PROJECT_DIR"] },
  eventDescriptions: {
    pre_user_prompt: EVENT_DESCRIPTIONS.prompt,
    post_setup_worktree: EVENT_DESCRIPTIONS.worktree,
    pre_run_command: EVENT_DESCRIPTIONS.beforeShell,
    post_run_command: EVENT_DESCRIPTIONS.afterShell,
    pre_mcp_tool_use: EVENT_DESCRIPTIONS.beforeMcp,
    post_mcp_tool_use: EVENT_DESCRIPTIONS.afterMcp,
    pre_read_code: EVENT_DESCRIPTIONS.beforeRead,
    post_write_code: EVENT_DESCRIPTIONS.afterEdit,
  },
};
