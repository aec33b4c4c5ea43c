// Claude Code's settings: `hooks.<Event>[] = { matcher, hooks: [handler] }`, and keys that name a helper program.
// The agent rewrites these files all day, so nothing else in them is looked at.
import { listOf, lookUp } from "../formats/value.ts";
import { JSON_FILE } from "./formats.ts";
import { addCommand, addHelpers, addSwitch } from "./handler.ts";
import { type HookRules, readHooks } from "./hook-table.ts";
import type { Reader, Root, SettingsFile } from "./reader.ts";
import { at, inHome, inProgramData, type Place } from "./roots.ts";

export const CLAUDE_HOME = inHome(".claude", "CLAUDE_CONFIG_DIR");

export const CLAUDE_MANAGED: Root[] = [
  {
    linux: "/etc/claude-code",
    darwin: "/Library/Application Support/ClaudeCode",
    win32: "C:/Program Files/ClaudeCode",
  },
  inProgramData("ClaudeCode"),
];

export const CLAUDE_SETTINGS: Place[] = [
  [CLAUDE_HOME, "settings.json"],
  [CLAUDE_HOME, "settings.local.json"],
  ["project", ".claude/settings.json"],
  ["project", ".claude/settings.local.json"],
  ...CLAUDE_MANAGED.flatMap((root): Place[] => [
    [root, "managed-settings.json"],
    [root, "managed-settings.d/*.json"],
  ]),
];

export const CLAUDE_HOOKS: HookRules = { start: ["SessionStart", "Setup", "InstructionsLoaded"] };

const HELPERS = [
  ...["statusLine", "subagentStatusLine", "fileSuggestion", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh"],
  ...["processWrapper", "sandbox.ripgrep", "sandbox.bwrapPath", "sandbox.socatPath"],
];

export function readClaudeSettings(file: SettingsFile): void {
  const { root } = file;
  readHooks(file, CLAUDE_HOOKS);
  addHelpers(file, HELPERS);
  for (const [event, value] of root) {
    if (event.endsWith("Helper")) addCommand(file, { when: "auto", event }, { value, offset: root.offsetOf(event) });
  }
  const ssh = lookUp(root, ["sshHostCommands"]);
  for (const value of listOf(ssh?.value)) {
    addCommand(file, { when: "auto", event: "sshHostCommands" }, { value, offset: ssh?.offset ?? 0 });
  }
  addSwitch(file, "disableAllHooks");
}

export const claude: Reader = {
  tool: "claude",
  title: "Claude Code",
  ignores: "Every other key, `permissions` and `env` among them. `~/.claude.json` is not opened.",
  locations: at(
    CLAUDE_SETTINGS,
    JSON_FILE,
    "hooks, the status lines, helper commands and `disableAllHooks`",
    readClaudeSettings,
  ),
};
