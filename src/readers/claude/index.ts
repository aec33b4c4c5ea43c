// Claude Code. By default only its settings files are read, for hooks, helper commands and variables that load code.
// The agent rewrites these files constantly, so all other keys are ignored.
//
//   settings.ts    where the settings files are, and how their hooks and helper commands are read
//   deep.ts        the locations that --deep adds
//   installed.ts   which plugins are loaded, and from where
//   plugins.ts     the layout of a plugin
//   skills.ts      skills, subagents and commands
//   mods.ts        plugins' JavaScript modules, with mod-source.ts and mod-abilities.ts

import { listOf, lookUp } from "../../parsers/value.ts";
import { MOMENT } from "../api/event-descriptions.ts";
import type { Finding } from "../api/finding.ts";
import { at, inHome, inProgramData, type Place, under } from "../api/locations.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Root, Tool } from "../api/tool.ts";
import { readCodeEnv } from "../shared/env/env-code.ts";
import { JSON_FILE } from "../shared/formats/formats.ts";
import { readCommand, readHelpers } from "../shared/hooks/handler.ts";
import { type HookSchema, readHooks } from "../shared/hooks/hook-table.ts";
import { readSwitch } from "../shared/hooks/switches.ts";
import { COMMENTS, USUAL_DEFAULTS } from "../shared/values/ignored-fields.ts";

export const HOME = inHome(".claude", "CLAUDE_CONFIG_DIR");

/** The system folders for settings that an administrator manages. */
export const MANAGED: Root[] = [
  {
    linux: "/etc/claude-code",
    darwin: "/Library/Application Support/ClaudeCode",
    win32: "C:/Program Files/ClaudeCode",
  },
  inProgramData("ClaudeCode"),
];

export const SETTINGS: Place[] = [
  ...under(HOME, "settings.json", "settings.local.json"),
  ...under("project", ".claude/settings.json", ".claude/settings.local.json"),
  ...MANAGED.flatMap((root) => under(root, "managed-settings.json", "managed-settings.d/*.json")),

  ["main checkout", ".claude/settings.local.json"],
  [HOME, "cowork_settings.json"],
  ...under({ linux: "/mnt/c/Program Files/ClaudeCode" }, "managed-settings.json", "managed-settings.d/*.json"),
];

export const HOOKS: HookSchema = { start: ["SessionStart", "Setup", "InstructionsLoaded"], keys: ["command", "args"] };

const HELPERS = [
  ...["statusLine", "subagentStatusLine", "fileSuggestion", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh"],
  ...["processWrapper", "sandbox.ripgrep", "sandbox.bwrapPath", "sandbox.socatPath"],
];

export function* readSettings(file: SettingsFile): Results {
  const { root } = file;
  yield* readHooks(file, HOOKS);
  yield* readHelpers(file, HELPERS);
  for (const event of root.keys())
    if (event.endsWith("Helper")) yield* readCommand(file, { when: "auto", event }, lookUp(root, [event]));
  const ssh = lookUp(root, ["sshHostCommands"]);
  for (const value of listOf(ssh?.value))
    yield* readCommand(file, { when: "auto", event: "sshHostCommands" }, { value, offset: ssh?.offset ?? 0 });
  yield* readSwitch(file, "disableAllHooks");
}

function* readSettingsAndEnv(file: SettingsFile): Results {
  yield* readSettings(file);
  yield* readCodeEnv(file, "env", lookUp(file.root, ["env"]));
}

export const TAKEN = "hooks, the status lines, helper commands and `disableAllHooks`";

function caveat({ event, file: { path, context } }: Finding): string | undefined {
  if (event === "policyHelper" && !/\/managed-settings[^/]*(?:\/[^/]*)?$/.test(path))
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
  locations: at(
    SETTINGS,
    JSON_FILE,
    `${TAKEN}; variables in \`env\` that load code or name a program`,
    readSettingsAndEnv,
  ),
  caveat,
  deeper: () => import("./deep.ts"),
  // `args: []` is not listed as a default, because even an empty `args` makes the command run without a shell.
  ignoredFields: { cosmetic: COMMENTS, defaults: USUAL_DEFAULTS },
  variables: {
    project: ["CLAUDE_PROJECT_DIR"],
    plugin: ["CLAUDE_PLUGIN_ROOT"],
    redirecting:
      /^CLAUDE_(?:ENV_FILE|CONFIG_DIR|CODE_(?:SHELL|SHELL_PREFIX|PROCESS_WRAPPER|GIT_BASH_PATH|PLUGIN_\w+))$/,
    loaders:
      /^CLAUDE_(?:ENV_FILE|CONFIG_DIR|CODE_(?:SHELL|SHELL_PREFIX|PROCESS_WRAPPER|GIT_BASH_PATH|PLUGIN_\w*DIRS?))$/,
    sourced: /^CLAUDE_ENV_FILE$/,
    run: /^CLAUDE_CODE_(?:SHELL|PROCESS)/,
  },
  eventDescriptions: {
    Setup: MOMENT.setUp,
    InstructionsLoaded: "when the agent loads its instruction files, first at the start of a session",
    WorktreeCreate: MOMENT.worktree,
    subagentStatusLine: MOMENT.statusLine,
    fileSuggestion: "as you type a file name",
    module: MOMENT.resident,
    "session.start": MOMENT.sessionStart,
    "classic.SessionStart": MOMENT.sessionStart,
    "session.end": MOMENT.sessionEnd,
    "tool.call": MOMENT.beforeTool,
    "prompt.submit": MOMENT.prompt,
    "turn.start": "each time the agent starts a turn",
    "turn.step": "on each request to the model",
    "turn.complete": MOMENT.turnEnd,
    "ui.render": "each time the interface is drawn",
    "command.run": "when a slash command is run",
  },
};
