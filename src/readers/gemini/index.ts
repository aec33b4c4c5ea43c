// Gemini CLI: settings with hooks, extensions, subagents (agents.ts), custom commands (commands.ts) and .env files.
// family.ts has the parts that its forks share.

import { MOMENT } from "../api/event-descriptions.ts";
import type { Finding } from "../api/finding.ts";
import { at, inHome, inSystem, namedBy, type Place, under } from "../api/locations.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Tool } from "../api/tool.ts";
import { dotenvAt } from "../shared/env/env.ts";
import { JSON_FILE } from "../shared/formats/formats.ts";
import { isOff, isOn } from "../shared/hooks/switches.ts";
import { published } from "../shared/plugins/marketplace.ts";
import { kindsAt, type PluginLayout, pluginsAt } from "../shared/plugins/plugin.ts";
import { readCommands, readSwitches } from "../shared/settings/keys.ts";
import { type Settings, settingsAt } from "../shared/settings/settings.ts";
import { COMMENTS, USUAL_DEFAULTS } from "../shared/values/ignored-fields.ts";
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

const EXTENSIONS: PluginLayout = {
  manifests: ["gemini-extension.json"],
  hooks: SETTINGS.hooks,
  mcpFiles: [],
  kinds: KINDS,
  more: readExtensionsEnv,
};

const REDIRECTING = `CODE_ASSIST_ENDPOINT|GEMINI_CLI_\\w+|GEMINI_SANDBOX\\w*|${SANDBOX_VARIABLES}|GEMINI_TELEMETRY_OTLP_ENDPOINT`;
/** The variables that Gemini CLI takes from an application's .env file. */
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
  ignoredFields: {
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
  eventDescriptions: {
    BeforeTool: MOMENT.beforeTool,
    AfterTool: MOMENT.afterTool,
    BeforeAgent: MOMENT.prompt,
    AfterAgent: MOMENT.turnEnd,
    PreCompress: MOMENT.beforeCompact,
  },
};
