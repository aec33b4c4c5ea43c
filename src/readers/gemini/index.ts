// Gemini CLI: settings with a nested table of hooks, extensions, subagents, commands and .env files.

import { COMMENTS, USUAL_DEFAULTS } from "../kit/cosmetic.ts";
import { dotenvAt } from "../kit/env.ts";
import type { Finding } from "../kit/finding.ts";
import { JSON_FILE } from "../kit/formats.ts";
import { readCommands, readSwitches } from "../kit/keys.ts";
import { published } from "../kit/marketplace.ts";
import { MOMENT } from "../kit/moments.ts";
import { at, inHome, inSystem, namedBy, type Place, under } from "../kit/places.ts";
import { kindsAt, type PluginRules, pluginsAt } from "../kit/plugin.ts";
import type { Results } from "../kit/results.ts";
import { type Settings, settingsAt } from "../kit/settings.ts";
import type { SettingsFile } from "../kit/site.ts";
import { isOff, isOn } from "../kit/switches.ts";
import type { Tool } from "../kit/tool.ts";
import { AGENTS } from "./agents.ts";
import { TOML_COMMANDS } from "./commands.ts";
import { FURTHER_KEYS, familyAt, readExtensionsEnv, readFurtherKeys, SANDBOX_VARIABLES } from "./family.ts";

const HOME = inHome(".gemini", "GEMINI_CLI_HOME", ".gemini");

export const SETTINGS: Required<Settings> = {
  hooks: { start: ["SessionStart"], notEvents: ["enabled", "disabled", "notifications"] },
  helpers: ["mcp.serverCommand", "tools.discoveryCommand", "tools.callCommand"],
  switches: {
    "hooksConfig.enabled": isOff,
    "hooksConfig.disabled": isOn,
    "security.folderTrust.enabled": isOff,
    "tools.autoAccept": isOn,
    "tools.approvalMode": (mode) => mode === "yolo",
  },
};

const PLACES: Place[] = [
  [HOME, "settings.json"],
  ["project", ".gemini/settings.json"],
  ...under(inSystem("/etc/gemini-cli", "GeminiCli", "gemini-cli"), "settings.json", "system-defaults.json"),
  ...namedBy("GEMINI_CLI_SYSTEM_SETTINGS_PATH", "GEMINI_CLI_SYSTEM_DEFAULTS_PATH"),
];

const KINDS = [AGENTS, TOML_COMMANDS];

const EXTENSIONS: PluginRules = {
  manifests: ["gemini-extension.json"],
  hooks: SETTINGS.hooks,
  mcpFiles: [],
  kinds: KINDS,
  more: readExtensionsEnv,
};

const REDIRECTING = `CODE_ASSIST_ENDPOINT|GEMINI_CLI_\\w+|GEMINI_SANDBOX\\w*|${SANDBOX_VARIABLES}|GEMINI_TELEMETRY_OTLP_ENDPOINT`;
const OBEYED = new RegExp(`^(?:${REDIRECTING}|GOOGLE_(?:GEMINI|VERTEX)_BASE_URL)$`);

function* readOwnKeys(file: SettingsFile): Results {
  yield* readFurtherKeys(file);
  yield* readCommands(file, ["experimental.gemmaModelRouter.binaryPath"]);
  yield* readSwitches(file, ["experimental.gemmaModelRouter.autoStartServer"]);
  yield* readSwitches(file, ["general.defaultApprovalMode"], (mode) => mode === "auto_edit" || mode === "yolo");
}

function caveat({ event }: Finding): string | undefined {
  return ["tools.autoAccept", "tools.approvalMode"].includes(event) ? "current versions ignore this key" : undefined;
}

export const tool: Tool = {
  name: "gemini",
  title: "Gemini CLI",
  docs: "https://geminicli.com/docs/hooks/",
  ignores: "Every other key.",
  locations: [
    ...settingsAt(PLACES, SETTINGS),
    ...pluginsAt([[HOME, "extensions/*"]], EXTENSIONS),
    ...published(EXTENSIONS.manifests, [], EXTENSIONS),
    ...dotenvAt([
      [HOME, ".env"],
      ["project", ".gemini/.env"],
    ]),
    ...at(
      PLACES,
      JSON_FILE,
      `${FURTHER_KEYS}, \`general.defaultApprovalMode\` and the model router's program`,
      readOwnKeys,
    ),
    ...kindsAt(
      [
        [HOME, ""],
        ["project", ".gemini/"],
      ],
      KINDS,
    ),
    ...familyAt("gemini", HOME, EXTENSIONS, OBEYED),
  ],
  caveat,
  serverKeys: ["httpUrl", "url"],
  harmless: {
    cosmetic: COMMENTS,
    defaults: { ...USUAL_DEFAULTS, trust: false, sequential: false },
    hookDefaults: { args: [] },
    expandsHome: true,
  },
  variables: {
    project: ["GEMINI_PROJECT_DIR", "GEMINI_CWD", "workspacePath"],
    plugin: ["extensionPath"],
    redirecting: new RegExp(`^(?:${REDIRECTING})$`),
    run: /_SANDBOX_PROXY_COMMAND$/,
  },
  moments: {
    BeforeTool: MOMENT.beforeTool,
    AfterTool: MOMENT.afterTool,
    BeforeAgent: MOMENT.prompt,
    AfterAgent: MOMENT.turnEnd,
    PreCompress: MOMENT.beforeCompact,
  },
};
