// Reads Zed's settings, including the blocks that override them for a platform, a release channel or a profile.
import { lookUp, Table, toList, toStringList, type Value } from "../../parsers/common/value.ts";
import { mapFindings, markAsPermissions } from "../api/map-findings.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import { readEnv } from "../shared/env/env.ts";
import { createHandlerFinding, type FindingHeader, readCommand, reportUnknownShape } from "../shared/hooks/handler.ts";
import { createRuns } from "../shared/hooks/handler-commands.ts";
import { readEnabledNames } from "../shared/hooks/switches.ts";
import { rateCommandRegExp } from "../shared/settings/command-patterns.ts";
import { withEffect } from "../shared/settings/effects.ts";
import {
  createSwitchFinding,
  matchKeyPattern,
  readCommands,
  readSwitches,
  renameKeys,
} from "../shared/settings/key-patterns.ts";
import { createDenyFinding, type Rule, readAllowRule } from "../shared/settings/permission-rules.ts";
import { valueToText } from "../shared/values/render.ts";
import { readZedServers } from "./servers.ts";
import { parseShellSetting } from "./shell.ts";

const OVERRIDE_BLOCKS = [
  "macos",
  "linux",
  "windows",
  "dev",
  "nightly",
  "preview",
  "stable",
  "profiles.*",
  "profiles.*.settings",
];
/**
 * Keys that should hold an object. Zed also accepts a list of the values in field order, which is not interpreted here.
 * So anything but an object or a boolean is reported as an entry of type `unknown`.
 */
const TABLE_KEYS = [
  ...["lsp", "lsp.*", "lsp.*.binary", "dap", "dap.*", "agent_servers", "agent_servers.*", "node", "agent"],
  ...["languages", "languages.*", "prettier", "languages.*.prettier", "terminal", "terminal.env"],
];
const BUILT_IN_FORMATTERS = ["language_server", "code_action", "code_actions"];
const URL_KEYS = [
  ...["proxy", "server_url", "edit_predictions.*.api_url"],
  ...["language_models.*.api_url", "language_models.*.*.api_url"],
];
const DEFAULT_PERMISSION_KEYS = ["agent.tool_permissions.default", "agent.tool_permissions.tools.*.default"];

function addLanguageVariants(...keys: string[]): string[] {
  return keys.flatMap((key) => [key, `languages.*.${key}`]);
}

function* readMalformedTables(file: SettingsFile, patterns: readonly string[]): Results {
  for (const { event, name, value, offset } of patterns.flatMap((pattern) => matchKeyPattern(file.root, pattern)))
    if (!(value instanceof Table) && typeof value !== "boolean")
      yield* reportUnknownShape(file, { when: "auto", event, name }, { value, offset });
}

function readFormatter(file: SettingsFile, header: FindingHeader, value: Value, offset: number): Results {
  const external = value instanceof Table ? value.table("external") : undefined;
  if (external) {
    const fields = renameKeys(external, { arguments: "args" }).set("args", external.get("arguments") ?? []);
    return [createHandlerFinding(file, { ...header, type: "command" }, fields)];
  }
  const isBuiltIn =
    value instanceof Table ? !value.hasAny((key) => !BUILT_IN_FORMATTERS.includes(key)) : !Array.isArray(value);
  return isBuiltIn ? [] : reportUnknownShape(file, header, { value, offset });
}

function* readFormatters(file: SettingsFile): Results {
  // Older versions also accept a formatter under `format_on_save`.
  for (const pattern of addLanguageVariants("formatter", "format_on_save"))
    for (const { name, value, offset } of matchKeyPattern(file.root, pattern))
      for (const item of toList(value))
        yield* readFormatter(file, { when: "event", event: "formatter", name }, item, offset);
  for (const pattern of addLanguageVariants("prettier.plugins"))
    for (const match of matchKeyPattern(file.root, pattern))
      for (const value of toList(match.value)) {
        const runs = () => createRuns(file.context, ["node", "--import", valueToText(value)]);
        yield { ...createSwitchFinding(file, { ...match, event: "prettier.plugins", value }), runs };
      }
}

function* readTerminal(file: SettingsFile): Results {
  yield* readCommands(file, ["agent.terminal_init_command"]);
  yield* readEnv(file, "terminal.env", lookUp(file.root, ["terminal", "env"]), true);
  const found = lookUp(file.root, ["terminal", "shell"]);
  if (!found || found.value === "system") return;
  const header = { when: "auto", event: "terminal.shell", type: "command" } as const;
  const shell = parseShellSetting(found.value);
  yield* shell ? [createHandlerFinding(file, header, shell)] : reportUnknownShape(file, header, found);
}

/** Each tool has lists of regular expressions for its input, which for `terminal` is the command. */
function* readRules(file: SettingsFile): Results {
  for (const event of ["always_allow", "always_deny"])
    for (const { name, value, offset } of matchKeyPattern(
      file.root,
      `agent.tool_permissions.tools.*.${event}.*.pattern`,
    )) {
      const pattern = valueToText(value);
      const rule: Rule = { event: `tool_permissions.${event}`, text: `${name}(${pattern})`, offset };
      if (event === "always_deny") yield createDenyFinding(file, rule);
      else if (name?.split(".")[0] === "terminal") yield* readAllowRule(file, rule, rateCommandRegExp(pattern));
    }
}

function* readBlock(file: SettingsFile): Results {
  yield* readMalformedTables(file, TABLE_KEYS);
  yield* readZedServers(file);
  yield* readFormatters(file);
  yield* readTerminal(file);
  yield* readRules(file);
  for (const { event, value, offset } of ["node.path", "node.npm_path"].flatMap((key) =>
    matchKeyPattern(file.root, key),
  ))
    yield* readCommand(file, { when: "auto", event }, { value: value && toList(value), offset });
  yield* readEnabledNames(file, "auto_install_extensions");
  yield* withEffect("redirect", readSwitches(file, URL_KEYS));
  yield* readSwitches(file, ["ssh_connections.*.args"], (args) =>
    toStringList(args).some((arg) => /command/i.test(arg)),
  );
  yield* markAsPermissions([
    ...readSwitches(file, ["session.trust_all_worktrees", "agent.sandbox_permissions.allow_unsandboxed"]),
    ...withEffect("prompts-off", readSwitches(file, ["agent.always_allow_tool_actions"])),
    ...withEffect(
      "prompts-off",
      readSwitches(file, DEFAULT_PERMISSION_KEYS, (permission) => permission === "allow"),
      (_permission, { name }) => name === undefined || name === "terminal",
    ),
    ...withEffect(
      "prompts-off",
      readSwitches(file, ["agent_servers.*.default_mode"], (mode) =>
        /bypass|yolo|full-access/i.test(valueToText(mode)),
      ),
    ),
  ]);
}

/** Reads the top level and each override block. A finding in a block gets the block's name as its matcher. */
export function* readZedSettings(file: SettingsFile): Results {
  yield* readBlock(file);
  yield* readMalformedTables(file, OVERRIDE_BLOCKS);
  for (const { event, name, value: root } of OVERRIDE_BLOCKS.flatMap((pattern) =>
    matchKeyPattern(file.root, pattern),
  )) {
    const matcher = name === undefined ? event : `profile ${name}`;
    if (root instanceof Table) yield* mapFindings(readBlock({ ...file, root }), (finding) => ({ ...finding, matcher }));
  }
}
