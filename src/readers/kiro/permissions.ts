// Reads the permissions that let Kiro run any command without asking.
// Permissions for single commands and tools accumulate in daily use, so they are ignored.

import { matchesPattern } from "../../machine/paths.ts";
import { isEmpty, Table, toStringList, type Value } from "../../parsers/common/value.ts";
import { markAsPermissions } from "../api/map-findings.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import { type Coverage, rateCommandPattern } from "../shared/settings/command-patterns.ts";
import { withEffect } from "../shared/settings/effects.ts";
import { readSwitches } from "../shared/settings/key-patterns.ts";

const SHELL_TOOLS = ["shell", "execute_bash", "execute_cmd", "@builtin", "@builtin/shell", "@builtin/execute_bash"];

function hasWildcard(patterns: Value | undefined): boolean {
  return toStringList(patterns).some((pattern) => /^\*+$/.test(pattern));
}

/** Whether a rule allows shell commands with this coverage. A rule without `match` allows all of them. */
function allowsCommands(permission: Value, coverage: Coverage): boolean {
  if (!(permission instanceof Table) || permission.get("effect") !== "allow") return false;
  const coversShell = toStringList(permission.get("capability")).some((name) =>
    ["all", "builtin", "shell"].includes(name),
  );
  const patterns = isEmpty(permission.get("match")) ? ["*"] : toStringList(permission.get("match"));
  const coverages = patterns.map(rateCommandPattern);
  return coversShell && (coverages.includes("shell") ? coverage === "shell" : coverages.includes(coverage));
}

function matchesShellTool(pattern: Value): boolean {
  return typeof pattern === "string" && SHELL_TOOLS.some((name) => matchesPattern(pattern, name));
}

export function readKiroPermissions(file: SettingsFile): Results {
  const readRules = (coverage: Coverage): Results =>
    readSwitches(file, ["rules.*", "permissions.rules.*"], (rule) => allowsCommands(rule, coverage));
  return markAsPermissions([
    ...withEffect("prompts-off", readRules("shell")),
    ...withEffect("allows-any-code", readRules("interpreter")),
    ...withEffect("prompts-off", readSwitches(file, ["allowedTools.*"], matchesShellTool)),
    ...readSwitches(file, ["mcpServers.*.autoApprove", "powers.mcpServers.*.autoApprove"], hasWildcard),
  ]);
}
