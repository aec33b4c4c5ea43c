// Gemini CLI: settings with hooks, extensions, subagents (agents.ts), custom commands (commands.ts), policies
// (policies.ts) and .env files. family.ts has the parts that its forks share.

import { EVENT_DESCRIPTIONS } from "../api/event-descriptions.ts";
import type { Finding } from "../api/finding.ts";
import { envVarPaths, fileLocations, homeRoot, type RootedPath, rootedPaths, systemRoot } from "../api/locations.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Tool } from "../api/tool.ts";
import { dotenvLocations } from "../shared/env/env.ts";
import { JSON_FILE, TOML_FILE } from "../shared/formats/formats.ts";
import { isOff, isOn } from "../shared/hooks/switches.ts";
import { publishedPluginLocations } from "../shared/plugins/marketplace.ts";
import { fileKindLocations, type PluginLayout, pluginLocations } from "../shared/plugins/plugin.ts";
import { withEffect } from "../shared/settings/effects.ts";
import { readCommands, readSwitches } from "../shared/settings/key-patterns.ts";
import { PERMISSION_RULES_DESCRIPTION } from "../shared/settings/permission-rules.ts";
import { type SettingsSchema, settingsLocations } from "../shared/settings/settings.ts";
import { anchoredRegExp } from "../shared/values/anchored-regexp.ts";
import { COMMENT_KEYS, COMMON_DEFAULTS, RELATIVE_CWD } from "../shared/values/ignored-fields.ts";
import { AGENT_FILES } from "./agents.ts";
import { TOML_COMMANDS } from "./commands.ts";
import {
  FAMILY_KEYS_DESCRIPTION,
  geminiFamilyLocations,
  readExtensionEnv,
  readFamilyKeys,
  SANDBOX_VARIABLES,
} from "./family.ts";
import { readPolicies, readPolicyPaths } from "./policies.ts";

const HOME = homeRoot(".gemini", "GEMINI_CLI_HOME", ".gemini");
const SYSTEM = systemRoot("/etc/gemini-cli", "GeminiCli", "gemini-cli");

export const SETTINGS: Required<SettingsSchema> = {
  hooks: { start: ["SessionStart"], notEvents: ["enabled", "disabled", "notifications"] },
  helpers: ["mcp.serverCommand", "tools.discoveryCommand", "tools.callCommand"],
  switches: {
    "hooksConfig.enabled": isOff,
    "hooksConfig.disabled": isOn,
    "security.folderTrust.enabled": isOff,
    "tools.autoAccept": isOn,
    "tools.approvalMode": (mode) => mode === "yolo",
  },
  effects: {
    "hooksConfig.enabled": "disables-hooks",
    "hooksConfig.disabled": "disables-hooks",
    "tools.approvalMode": "prompts-off",
  },
};

const SETTINGS_PATHS: RootedPath[] = [
  [HOME, "settings.json"],
  ["project", ".gemini/settings.json"],
  ...rootedPaths(SYSTEM, "settings.json", "system-defaults.json"),
  ...envVarPaths("GEMINI_CLI_SYSTEM_SETTINGS_PATH", "GEMINI_CLI_SYSTEM_DEFAULTS_PATH"),
];

const FILE_KINDS = [AGENT_FILES, TOML_COMMANDS];

const EXTENSION_LAYOUT: PluginLayout = {
  manifests: ["gemini-extension.json"],
  hooks: SETTINGS.hooks,
  mcpFiles: [],
  fileKinds: FILE_KINDS,
  readExtras: readExtensionEnv,
};

const REDIRECTING_VARIABLES = `CODE_ASSIST_ENDPOINT|GEMINI_CLI_\\w+|GEMINI_SANDBOX\\w*|${SANDBOX_VARIABLES}|GEMINI_TELEMETRY_OTLP_ENDPOINT`;
/** The variables that Gemini CLI takes from an application's .env file. */
const OBEYED_VARIABLES = anchoredRegExp([REDIRECTING_VARIABLES, "GOOGLE_(?:GEMINI|VERTEX)_BASE_URL"]);

function* readExtraKeys(file: SettingsFile): Results {
  yield* readFamilyKeys(file);
  yield* readPolicyPaths(file);
  yield* readCommands(file, ["experimental.gemmaModelRouter.binaryPath"]);
  yield* readSwitches(file, ["experimental.gemmaModelRouter.autoStartServer"]);
  yield* withEffect(
    "prompts-off",
    readSwitches(file, ["general.defaultApprovalMode"], (mode) => mode === "auto_edit" || mode === "yolo"),
    (mode) => mode === "yolo",
  );
}

function caveat({ event }: Finding): string | undefined {
  return ["tools.autoAccept", "tools.approvalMode"].includes(event) ? "current versions ignore this key" : undefined;
}

export const tool: Tool = {
  name: "gemini",
  title: "Gemini CLI",
  docs: "https://geminicli.com/docs/hooks/",
  ignores: "Narrow allow rules, rules that ask, an extension's policies, and every other key.",
  locations: [
    ...settingsLocations(SETTINGS_PATHS, SETTINGS),
    ...pluginLocations([[HOME, "extensions/*"]], EXTENSION_LAYOUT),
    ...publishedPluginLocations(EXTENSION_LAYOUT.manifests, [], EXTENSION_LAYOUT),
    ...dotenvLocations([
      [HOME, ".env"],
      ["project", ".gemini/.env"],
    ]),
    ...fileLocations(
      SETTINGS_PATHS,
      JSON_FILE,
      `${FAMILY_KEYS_DESCRIPTION}, \`general.defaultApprovalMode\`, the model router's program, and the policies in \`policyPaths\` and \`adminPolicyPaths\``,
      readExtraKeys,
    ),
    ...fileKindLocations(
      [
        [HOME, ""],
        ["project", ".gemini/"],
      ],
      FILE_KINDS,
    ),
    ...fileLocations(
      [
        [HOME, "policies/*.toml"],
        ["project", ".gemini/policies/*.toml"],
        [SYSTEM, "policies/*.toml"],
      ],
      TOML_FILE,
      PERMISSION_RULES_DESCRIPTION,
      readPolicies,
    ),
    ...geminiFamilyLocations("gemini", HOME, EXTENSION_LAYOUT, OBEYED_VARIABLES),
  ],
  caveat,
  guard: {
    program: "gemini",
    hooks: {
      root: HOME,
      file: "settings.json",
      startEvent: "SessionStart",
      blockingEvents: ["BeforeAgent"],
      timeout: 600_000,
    },
  },
  serverKeys: ["httpUrl", "url"],
  ignoredFields: {
    cosmetic: COMMENT_KEYS,
    defaultFolder: RELATIVE_CWD,
    defaults: { ...COMMON_DEFAULTS, trust: false, sequential: false },
    hookDefaults: { args: [] },
    expandsHome: true,
  },
  variables: {
    project: ["GEMINI_PROJECT_DIR", "GEMINI_CWD", "workspacePath"],
    plugin: ["extensionPath"],
    redirecting: anchoredRegExp([REDIRECTING_VARIABLES]),
    apiAddresses: /^(?:CODE_ASSIST_ENDPOINT|GOOGLE_(?:GEMINI|VERTEX)_BASE_URL)$/,
    run: /_SANDBOX_PROXY_COMMAND$/,
  },
  eventDescriptions: {
    BeforeTool: EVENT_DESCRIPTIONS.beforeTool,
    AfterTool: EVENT_DESCRIPTIONS.afterTool,
    BeforeAgent: EVENT_DESCRIPTIONS.prompt,
    AfterAgent: EVENT_DESCRIPTIONS.turnEnd,
    PreCompress: EVENT_DESCRIPTIONS.beforeCompact,
  },
};
