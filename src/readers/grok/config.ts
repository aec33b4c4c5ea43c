// Reads Grok Build's TOML config, including the blocks that override it for some versions or for a campaign.
import { lookUp, Table, toList } from "../../parsers/common/value.ts";
import { markAsPermissions } from "../api/map-findings.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import { readEnv } from "../shared/env/env.ts";
import { isOff } from "../shared/hooks/switches.ts";
import { readNormalizedServers } from "../shared/servers/servers.ts";
import { withEffect } from "../shared/settings/effects.ts";
import { matchKeyPattern, readCommands, readSwitches, renameKeys } from "../shared/settings/key-patterns.ts";
import {
  createDenyFinding,
  type RuleLists,
  rateCommand,
  readAllowRule,
  readPermissionRules,
} from "../shared/settings/permission-rules.ts";
import { readGrokHooks } from "./hooks.ts";
import { readPluginSettings } from "./plugins.ts";

const OVERRIDE_BLOCKS = ["version_overrides.*", "campaigns.*"];
const COMMAND_KEYS = [
  ...["auth.auth_provider_command", "grok_com_config.auth_provider_command"],
  ...["auth_provider.*", "model_providers.*.auth", "ui.status_line.command", "ui.notifications.hooks.*"],
  ...["toolset.bash.cmd_prefix", "feedback.user.command"],
];
/** The addresses that receive prompts or credentials. */
const API_URL_KEYS = [
  ...["model", "model_providers"].flatMap((table) => [`${table}.*.base_url`, `${table}.*.api_base_url`]),
  ...["cli_chat_proxy_base_url", "xai_api_base_url", "models_base_url", "models_list_url"].map(
    (key) => `endpoints.${key}`,
  ),
];
const OTHER_URL_KEYS = [
  ...["endpoints.trace_upload_url", "endpoints.trace_upload_endpoint_url", "endpoints.managed_config_url"],
  ...["telemetry.events_url", "telemetry.otel_endpoint", "toolset.web_fetch.proxy_endpoint"],
];

const RULE_LISTS: RuleLists = {
  allow: ["permission.allow"],
  deny: ["permission.deny"],
  shellTools: ["Bash"],
  matching: "text prefix",
};

/** Rules are lists of texts, or tables. A table without a `pattern` covers its whole tool. */
function* readRules(file: SettingsFile): Results {
  yield* readPermissionRules(file, RULE_LISTS);
  const found = lookUp(file.root, ["permission", "rules"]);
  for (const table of toList(found?.value)) {
    if (!(table instanceof Table)) continue;
    const [action, tool = "*", pattern = "*"] = ["action", "tool", "pattern"].map((key) => table.string(key));
    const rule = { event: `permission.${action}`, text: `${tool}(${pattern})`, offset: found?.offset ?? 0 };
    if (action === "deny") yield createDenyFinding(file, rule);
    if (action === "allow" && /^(?:bash|any|\*)$/i.test(tool))
      yield* readAllowRule(file, rule, rateCommand(pattern, RULE_LISTS.matching));
  }
}

function* readBlock(file: SettingsFile): Results {
  const { root } = file;
  yield* readGrokHooks(file);
  yield* readRules(file);
  yield* readNormalizedServers(file, lookUp(root, ["mcp_servers"]), (server) =>
    renameKeys(server, { urlTemplate: "url", url_template: "url" }),
  );
  yield* readCommands(file, COMMAND_KEYS);
  yield* readPluginSettings(file);
  yield* readEnv(file, "shell_environment_policy.set", lookUp(root, ["shell_environment_policy", "set"]));
  yield* withEffect("redirect", readSwitches(file, API_URL_KEYS));
  yield* readSwitches(file, OTHER_URL_KEYS);
  yield* withEffect("disables-hooks", readSwitches(file, ["compat.*.hooks"], isOff));
  const modes = readSwitches(
    file,
    ["ui.permission_mode", "ui.approval_mode", "ui.yolo"],
    (mode) => mode === "always-approve" || mode === true,
  );
  yield* markAsPermissions([
    ...withEffect("prompts-off", modes),
    ...readSwitches(file, ["folder_trust.enabled"], isOff),
  ]);
}

export function* readGrokConfig(file: SettingsFile): Results {
  yield* readBlock(file);
  for (const { value: root } of OVERRIDE_BLOCKS.flatMap((pattern) => matchKeyPattern(file.root, pattern)))
    if (root instanceof Table) yield* readBlock({ ...file, root });
}
