// Where Claude Code's settings files are, and how their hooks and helper commands are read.

import { lookUp, toList } from "../../parsers/common/value.ts";
import { homeRoot, programDataRoot, type RootedPath, rootedPaths } from "../api/locations.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Root } from "../api/tool.ts";
import { readCommand, readHelperCommands } from "../shared/hooks/handler.ts";
import { type HookSchema, readHooks } from "../shared/hooks/hook-table.ts";
import { readSwitch } from "../shared/hooks/switches.ts";
import { withEffect } from "../shared/settings/effects.ts";

export const HOME = homeRoot(".claude", "CLAUDE_CONFIG_DIR");

/** The system folders for settings that an administrator manages. */
export const MANAGED_ROOTS: Root[] = [
  {
    linux: "/etc/claude-code",
    darwin: "/Library/Application Support/ClaudeCode",
    win32: "C:/Program Files/ClaudeCode",
  },
  programDataRoot("ClaudeCode"),
];

export const SETTINGS_PATHS: RootedPath[] = [
  ...rootedPaths(HOME, "settings.json", "settings.local.json"),
  ...rootedPaths("project", ".claude/settings.json", ".claude/settings.local.json"),
  ...MANAGED_ROOTS.flatMap((root) => rootedPaths(root, "managed-settings.json", "managed-settings.d/*.json")),

  ["main checkout", ".claude/settings.local.json"],
  [HOME, "cowork_settings.json"],
  ...rootedPaths({ linux: "/mnt/c/Program Files/ClaudeCode" }, "managed-settings.json", "managed-settings.d/*.json"),
];

export const HOOKS: HookSchema = { start: ["SessionStart", "Setup", "InstructionsLoaded"], keys: ["command", "args"] };

const HELPER_KEYS = [
  ...["statusLine", "subagentStatusLine", "fileSuggestion", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh"],
  ...["processWrapper", "sandbox.ripgrep", "sandbox.bwrapPath", "sandbox.socatPath"],
];

export function* readSettings(file: SettingsFile): Results {
  const { root } = file;
  yield* readHooks(file, HOOKS);
  yield* readHelperCommands(file, HELPER_KEYS);
  for (const event of root.keys())
    if (event.endsWith("Helper")) yield* readCommand(file, { when: "auto", event }, lookUp(root, [event]));
  const ssh = lookUp(root, ["sshHostCommands"]);
  for (const value of toList(ssh?.value))
    yield* readCommand(file, { when: "auto", event: "sshHostCommands" }, { value, offset: ssh?.offset ?? 0 });
  yield* withEffect("disables-hooks", readSwitch(file, "disableAllHooks"));
}

export const SETTINGS_DESCRIPTION = "hooks, the status lines, helper commands and `disableAllHooks`";
