// Claude Code. By default only its settings files are read, for hooks, helper commands and variables that load code.
// The agent rewrites these files constantly, so all other keys are ignored.
//
//   settings.ts    where the settings files are, and how their hooks and helper commands are read
//   deep.ts        the locations that --deep adds
//   installed.ts   which plugins are loaded, and from where
//   plugins.ts     the layout of a plugin
//   skills.ts      skills, subagents and commands
//   mods.ts        plugins' JavaScript modules, with mod-source.ts and mod-abilities.ts

import { lookUp } from "../../parsers/common/value.ts";
import { EVENT_DESCRIPTIONS } from "../api/event-descriptions.ts";
import type { Finding } from "../api/finding.ts";
import { fileLocations } from "../api/locations.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Tool } from "../api/tool.ts";
import { readLoaderVariables } from "../shared/env/loader-findings.ts";
import { JSON_FILE } from "../shared/formats/formats.ts";
import { COMMENT_KEYS, COMMON_DEFAULTS, RELATIVE_CWD } from "../shared/values/ignored-fields.ts";
import { HOME, readSettings, SETTINGS_DESCRIPTION, SETTINGS_PATHS } from "./settings.ts";

function* readSettingsAndEnv(file: SettingsFile): Results {
  yield* readSettings(file);
  yield* readLoaderVariables(file, "env", lookUp(file.root, ["env"]));
}

function caveat({ event, file: { path, context } }: Finding): string | undefined {
  if (event.startsWith("policyHelper") && !/\/managed-settings[^/]*(?:\/[^/]*)?$/.test(path))
    return "Claude Code reads this key from managed settings only, and ignores it here";
  if (event === "pluginConfigs" && context.project !== undefined)
    return "current versions ignore this key in a project";
  return event === "sshHostCommands" ? "only the desktop app runs this, when it connects to that host" : undefined;
}

export const tool: Tool = {
  name: "claude",
  title: "Claude Code",
  docs: "https://code.claude.com/docs/en/hooks",
  ignores: "Every other key, including `permissions` and the rest of `env`. `~/.claude.json` is not opened.",
  locations: fileLocations(
    SETTINGS_PATHS,
    JSON_FILE,
    `${SETTINGS_DESCRIPTION}; variables in \`env\` that load code or name a program`,
    readSettingsAndEnv,
  ),
  caveat,
  guard: {
    program: "claude",
    hooks: {
      root: HOME,
      file: "settings.json",
      startEvent: "SessionStart",
      // Blocking ConfigChange keeps a settings file that is edited during a session from being loaded.
      blockingEvents: ["UserPromptSubmit", "ConfigChange"],
      timeout: 600,
      projectVariable: "CLAUDE_PROJECT_DIR",
    },
  },
  loadDeepReader: () => import("./deep.ts"),
  // `args: []` is not listed as a default, because even an empty `args` makes the command run without a shell.
  ignoredFields: { cosmetic: COMMENT_KEYS, defaultFolder: RELATIVE_CWD, defaults: COMMON_DEFAULTS },
  variables: {
    project: ["CLAUDE_PROJECT_DIR"],
    plugin: ["CLAUDE_PLUGIN_ROOT"],
    redirecting:
      /^CLAUDE_(?:ENV_FILE|CONFIG_DIR|CODE_(?:SHELL|SHELL_PREFIX|PROCESS_WRAPPER|GIT_BASH_PATH|PLUGIN_\w+))$/,
    loaders:
      /^CLAUDE_(?:ENV_FILE|CONFIG_DIR|CODE_(?:SHELL|SHELL_PREFIX|PROCESS_WRAPPER|GIT_BASH_PATH|PLUGIN_\w*DIRS?))$/,
    apiAddresses: /^(?:ANTHROPIC_(?:\w+_)?|CLAUDE_CODE_API_)BASE_URL$/,
    sourced: /^CLAUDE_ENV_FILE$/,
    run: /^CLAUDE_CODE_(?:SHELL|PROCESS)/,
  },
  eventDescriptions: {
    Setup: EVENT_DESCRIPTIONS.setUp,
    InstructionsLoaded: "when the agent loads its instruction files, first at the start of a session",
    WorktreeCreate: EVENT_DESCRIPTIONS.worktree,
    subagentStatusLine: EVENT_DESCRIPTIONS.statusLine,
    fileSuggestion: "as you type a file name",
    module: EVENT_DESCRIPTIONS.resident,
    "session.start": EVENT_DESCRIPTIONS.sessionStart,
    "classic.SessionStart": EVENT_DESCRIPTIONS.sessionStart,
    "session.end": EVENT_DESCRIPTIONS.sessionEnd,
    "tool.call": EVENT_DESCRIPTIONS.beforeTool,
    "prompt.submit": EVENT_DESCRIPTIONS.prompt,
    "turn.start": "each time the agent starts a turn",
    "turn.step": "on each request to the model",
    "turn.complete": EVENT_DESCRIPTIONS.turnEnd,
    "ui.render": "each time the interface is drawn",
    "command.run": "when a slash command is run",
  },
};
