// OpenCode: plugins and tools that are code, and settings that name servers, formatters and more code.

import { MOMENT } from "../api/event-descriptions.ts";
import { at, inHome, under } from "../api/locations.ts";
import type { Tool } from "../api/tool.ts";
import { MARKDOWN_FILE, readInlineShell } from "../shared/settings/front-matter.ts";
import { COMMENTS, USUAL_DEFAULTS } from "../shared/values/ignored-fields.ts";
import { locationsOf } from "./places.ts";

const SHARED_SKILLS = [".agents/skills/**/SKILL.md", ".claude/skills/**/SKILL.md"];

export const tool: Tool = {
  name: "opencode",
  title: "OpenCode",
  docs: "https://opencode.ai/docs/plugins/",
  ignores:
    "Permissions, which allow by default; agents, models and preferences; a server's `oauth`; a file that only gives a key; the version of its own plugin library; lock files and the code of installed packages; and `OPENCODE_CONFIG_CONTENT`.",
  locations: [
    ...locationsOf({ name: "opencode", folders: [".opencode"] }),
    ...at(
      [inHome(""), "project" as const, "parents" as const].flatMap((root) => under(root, ...SHARED_SKILLS)),
      MARKDOWN_FILE,
      "inline shell, unless it stands straight after a word",
      readInlineShell,
    ),
  ],
  ignoredFields: { cosmetic: COMMENTS, defaults: { ...USUAL_DEFAULTS, environment: USUAL_DEFAULTS.env } },
  variables: { redirecting: /^OPENCODE_(?:CONFIG(?:_DIR|_CONTENT)?|TUI_CONFIG)$/ },
  eventDescriptions: {
    plugin: MOMENT.sessionStart,
    tool: MOMENT.sessionStart,
    dependency: "when a plugin or a tool imports it; it is installed at the start",
    git: "when a package is installed from a git repository",
    formatter: MOMENT.afterEdit,
    shell: "each time the agent runs a shell command",
    provider: "when one of the provider's models is used",
  },
};
