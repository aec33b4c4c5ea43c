// OpenCode, a coding agent for the terminal. This reader finds the code that it loads (plugins and custom tools), the
// servers and formatters in its settings, and inline shell in commands and skills.
// locations.ts lists the files and is shared with the Kilo fork. config.ts reads opencode.json.

import { EVENT_DESCRIPTIONS } from "../api/event-descriptions.ts";
import { fileLocations, homeRoot, rootedPaths } from "../api/locations.ts";
import type { Tool } from "../api/tool.ts";
import { MARKDOWN_FILE, readInlineShell } from "../shared/settings/front-matter.ts";
import { COMMENT_KEYS, COMMON_DEFAULTS, RELATIVE_CWD } from "../shared/values/ignored-fields.ts";
import { defineOpenCodeLocations } from "./locations.ts";

const SHARED_SKILLS = [".agents/skills/**/SKILL.md", ".claude/skills/**/SKILL.md"];

export const tool: Tool = {
  name: "opencode",
  title: "OpenCode",
  docs: "https://opencode.ai/docs/plugins/",
  ignores:
    "Narrow permissions, and the order of permissions; the rest of agents, models and preferences; a server's `oauth`; a referenced file that holds only an API key; the version of OpenCode's own plugin library; lock files and the code of installed packages; and `OPENCODE_CONFIG_CONTENT`.",
  locations: [
    ...defineOpenCodeLocations({ name: "opencode", folders: [".opencode"] }),
    ...fileLocations(
      [homeRoot(""), "project" as const, "parents" as const].flatMap((root) => rootedPaths(root, ...SHARED_SKILLS)),
      MARKDOWN_FILE,
      "inline shell, unless it directly follows a word",
      readInlineShell,
    ),
  ],
  ignoredFields: {
    cosmetic: COMMENT_KEYS,
    defaultFolder: RELATIVE_CWD,
    defaults: { ...COMMON_DEFAULTS, environment: COMMON_DEFAULTS.env },
  },
  variables: { redirecting: /^OPENCODE_(?:CONFIG(?:_DIR|_CONTENT)?|TUI_CONFIG)$/ },
  eventDescriptions: {
    plugin: EVENT_DESCRIPTIONS.sessionStart,
    tool: EVENT_DESCRIPTIONS.sessionStart,
    dependency: "when a plugin or a tool imports it; it is installed at startup",
    git: "when a package is installed from a git repository",
    formatter: EVENT_DESCRIPTIONS.afterEdit,
    shell: "each time the agent runs a shell command",
    provider: "when one of the provider's models is used",
  },
};
