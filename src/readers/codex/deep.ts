// What --deep adds for Codex: MCP servers, plugins, subagents, and settings that decide what runs.

import { basename, join } from "../../machine/paths.ts";
import { lookUp, Table } from "../../parsers/common/value.ts";
import { fileLocations, folderLocations } from "../api/locations.ts";
import type { ReadContext, SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Reader } from "../api/tool.ts";
import { readDefaultAwsFiles } from "../shared/env/config-variables.ts";
import { dotenvLocations, readEnv } from "../shared/env/env.ts";
import { TOML_FILE } from "../shared/formats/formats.ts";
import { isOff, readEnabledNames, readSwitch } from "../shared/hooks/switches.ts";
import { publishedPluginLocations } from "../shared/plugins/marketplace.ts";
import {
  AGENT_PLUGIN_FILES,
  formatCacheLabel,
  PLUGIN_DESCRIPTION,
  type PluginLayout,
  readPlugin,
} from "../shared/plugins/plugin.ts";
import { createServerReader } from "../shared/servers/servers.ts";
import { withEffect } from "../shared/settings/effects.ts";
import { readSwitches } from "../shared/settings/key-patterns.ts";
import { valueToText } from "../shared/values/render.ts";
import {
  CONFIG_PATHS,
  ENV_KEY_PATH,
  HOME,
  HOOKS,
  readConfigCommands,
  SUBAGENT_PATHS,
  SYSTEM,
  withSubagentFiles,
} from "./config.ts";
import { readDisabledHooks } from "./hook-state.ts";
import { RULES_FILE, readRules } from "./rules.ts";
import { findActiveVersions } from "./versions.ts";

const PLUGIN_LAYOUT: PluginLayout = {
  manifests: [".codex-plugin/plugin.json", ".claude-plugin/plugin.json", ".cursor-plugin/plugin.json", "plugin.json"],
  hooks: HOOKS,
  mcpFiles: [".mcp.json", ...AGENT_PLUGIN_FILES.mcpFiles],
  namespace: "com.openai",
};

/** Any command runs unasked only if approvals and the sandbox are both off. */
function readPermissions(file: SettingsFile): Results {
  const neverAsks = readSwitch(file, "approval_policy", (policy) => policy === "never");
  const fullAccess = [
    ...readSwitch(file, "sandbox_mode", (mode) => mode === "danger-full-access"),
    ...readSwitch(file, "default_permissions", (profile) => valueToText(profile).includes("danger")),
  ];
  return withEffect("prompts-off", [...neverAsks, ...fullAccess], () => neverAsks.length > 0 && fullAccess.length > 0);
}

function* readDeepConfig(file: SettingsFile): Results {
  yield* createServerReader("mcp_servers")(file);
  yield* readEnv(file, "env", lookUp(file.root, ENV_KEY_PATH));
  yield* readEnabledNames(
    file,
    "plugins",
    (plugin) => (plugin instanceof Table ? plugin.get("enabled") : plugin) !== false,
  );
  if (file.root.string("model_provider")?.startsWith("amazon-bedrock")) yield* readDefaultAwsFiles(file);
  yield* readPermissions(file);
  yield* withEffect("disables-hooks", [
    ...readSwitch(file, "allow_managed_hooks_only"),
    ...readSwitches(file, ["features.hooks", "features.codex_hooks"], isOff),
    ...readDisabledHooks(file),
  ]);
  yield* withEffect(
    "redirect",
    readSwitches(file, ["openai_base_url", "chatgpt_base_url", "model_providers.*.base_url"]),
  );
  yield* readSwitches(file, ["otel.*.*.endpoint"]);
}

/** Reads the active version of a plugin. `base` is its cache folder, which has a subfolder for each version. */
function readCachedPlugin(context: ReadContext, base: string): Results {
  const { real } = context.machine.files;
  function* read(folders: string[]): Results {
    const names = folders.map(basename);
    const isLink = (name: string): boolean => real(join(base, name)) !== join(real(base) ?? base, name);
    for (const version of findActiveVersions(names, isLink))
      yield* readPlugin(context, { root: join(base, version), label: formatCacheLabel(context, base) }, PLUGIN_LAYOUT);
  }
  return [{ kind: "folders", context, base, pattern: "*", read }];
}

export const reader: Reader = {
  ignores:
    "Project trust, other variables, narrow allow rules, rules that prompt, and cached plugin versions that Codex does not load.",
  locations: [
    ...fileLocations(
      CONFIG_PATHS,
      TOML_FILE,
      "MCP servers, enabled plugins, variables and base URLs that redirect traffic, the config files that variables name, `credential_process` in `~/.aws` if the provider is Bedrock, settings that turn off permission prompts, the sandbox or hooks, and each record in `hooks.state` that turns off a blocking hook",
      withSubagentFiles(readDeepConfig),
    ),
    ...fileLocations(
      [
        [HOME, "rules/*.rules"],
        ["project", ".codex/rules/*.rules"],
        [SYSTEM, "rules/*.rules"],
      ],
      RULES_FILE,
      "each `prefix_rule` that forbids a command or allows a whole shell or interpreter, and any code that computes rules",
      readRules,
    ),
    ...dotenvLocations([[HOME, ".env"]]),
    ...folderLocations(
      [[HOME, "plugins/cache/*/*"]],
      `from the version that Codex loads, ${PLUGIN_DESCRIPTION}`,
      readCachedPlugin,
    ),
    ...publishedPluginLocations([".codex-plugin/plugin.json"], [".agents/plugins/marketplace.json"], PLUGIN_LAYOUT),
    ...fileLocations(SUBAGENT_PATHS, TOML_FILE, "the same as from `config.toml`", (file) => [
      ...readConfigCommands(file),
      ...readDeepConfig(file),
    ]),
  ],
};
