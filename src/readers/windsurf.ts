// The agent of the Windsurf editor, and the Devin CLI, which shares its files. This reader finds their hooks and MCP
// servers. Windsurf lists handlers directly under each event, without a `type`.

import { MOMENT } from "./api/event-descriptions.ts";
import { inAppData, inHome, inSystem, unconfirmed, under } from "./api/locations.ts";
import type { Root, Tool } from "./api/tool.ts";
import { bareHooksAt, type Settings, settingsAt } from "./shared/settings/settings.ts";
import { COMMENTS, USUAL_DEFAULTS } from "./shared/values/ignored-fields.ts";

const DEVIN: Root = { ...inAppData("devin"), darwin: "~/.config/devin" };
const SETTINGS: Settings = {
  hooks: { start: ["SessionStart"], defaultType: "command", keys: ["powershell", "command"] },
};

export const tool: Tool = {
  name: "windsurf",
  title: "Windsurf and Devin",
  docs: "https://docs.windsurf.com/windsurf/cascade/hooks",
  ignores: "Every other key.",
  locations: [
    ...settingsAt(
      [
        ...under(inHome(".codeium"), "windsurf/hooks.json", "hooks.json", "windsurf/mcp_config.json"),
        ...under(DEVIN, "config.json", "mcp_config.json"),
        ...under("project", ".windsurf/hooks.json", ".devin/hooks.json", ".devin/config.json"),
        ...under("project", ".devin/config.local.json", ".devin/mcp_config.json", ".devin/mcp_config.local.json"),
        [inSystem("/etc/windsurf", "Windsurf", "Windsurf"), "hooks.json"],
        [inSystem("/etc/devin", "Devin", "Devin"), "hooks.json"],
      ],
      SETTINGS,
    ),
    ...bareHooksAt([["project", ".devin/hooks.v1.json"]], SETTINGS),
    ...unconfirmed(
      settingsAt(under(inHome(".codeium"), "windsurf-*/hooks.json", "windsurf-*/mcp_config.json"), SETTINGS),
    ),
  ],
  ignoredFields: { cosmetic: COMMENTS, defaults: USUAL_DEFAULTS, hookDefaults: { args: [] } },
  variables: { project: ["DEVIN_PROJECT_DIR"] },
  eventDescriptions: {
    pre_user_prompt: MOMENT.prompt,
    post_setup_worktree: MOMENT.worktree,
    pre_run_command: MOMENT.beforeShell,
    post_run_command: MOMENT.afterShell,
    pre_mcp_tool_use: MOMENT.beforeMcp,
    post_mcp_tool_use: MOMENT.afterMcp,
    pre_read_code: MOMENT.beforeRead,
    post_write_code: MOMENT.afterEdit,
  },
};
