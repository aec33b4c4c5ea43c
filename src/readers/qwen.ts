// Qwen Code, a fork of Gemini CLI. It has its own folders, and its skills and subagents resemble Claude Code's.

import { basename, dirname, resolveWithHome } from "../machine/paths.ts";
import { lookUp, toStringList } from "../parsers/common/value.ts";
import { EVENT_DESCRIPTIONS } from "./api/event-descriptions.ts";
import type { Finding } from "./api/finding.ts";
import { envVarPaths, fileLocations, homeRoot, type RootedPath, rootedPaths, systemRoot } from "./api/locations.ts";
import { createChildContext, type SettingsFile, withContext } from "./api/read-context.ts";
import type { Results } from "./api/results.ts";
import type { Tool } from "./api/tool.ts";
import { MARKDOWN_COMMANDS, TOML_COMMANDS } from "./gemini/commands.ts";
import {
  FAMILY_KEYS_DESCRIPTION,
  geminiFamilyLocations,
  readExtensionEnv,
  readFamilyKeys,
  SANDBOX_VARIABLES,
  SHELL_TOOLS,
} from "./gemini/family.ts";
import { SETTINGS as GEMINI, tool as gemini } from "./gemini/index.ts";
import { dotenvLocations, readEnv, SHARED_DOTENV_FILE } from "./shared/env/env.ts";
import { JSON_FILE } from "./shared/formats/formats.ts";
import { readCommand } from "./shared/hooks/handler.ts";
import { isOn } from "./shared/hooks/switches.ts";
import { publishedPluginLocations } from "./shared/plugins/marketplace.ts";
import {
  AGENT_PLUGIN_FILES,
  type FileKind,
  fileKindLocations,
  type PluginLayout,
  pluginLocations,
} from "./shared/plugins/plugin.ts";
import { lookUpKeyOrRoot, readServers } from "./shared/servers/servers.ts";
import { withEffect } from "./shared/settings/effects.ts";
import {
  FRONT_MATTER_DESCRIPTION,
  MARKDOWN_FILE,
  markdownFormat,
  readFrontMatter,
} from "./shared/settings/front-matter.ts";
import { readSwitches } from "./shared/settings/key-patterns.ts";
import { type RuleLists, readPermissionRules } from "./shared/settings/permission-rules.ts";
import { settingsLocations } from "./shared/settings/settings.ts";
import { anchoredRegExp } from "./shared/values/anchored-regexp.ts";

const HOME = homeRoot(".qwen", "QWEN_HOME");
const { hooks, helpers, switches, effects } = GEMINI;

const SETTINGS_PATHS: RootedPath[] = [
  [HOME, "settings.json"],
  ["project", ".qwen/settings.json"],
  ...rootedPaths(systemRoot("/etc/qwen-code", "QwenCode", "qwen-code"), "settings.json", "system-defaults.json"),
  ...envVarPaths("QWEN_CODE_SYSTEM_SETTINGS_PATH", "QWEN_CODE_SYSTEM_DEFAULTS_PATH"),
];

const SKILL_FILES: FileKind = {
  key: "skills",
  pattern: "*/SKILL.md",
  format: MARKDOWN_FILE,
  description: `${FRONT_MATTER_DESCRIPTION}, but no prose`,
  read(file) {
    const variables = { ...file.context.variables, QWEN_SKILL_ROOT: dirname(file.path) };
    return readFrontMatter(withContext(file, { variables }), hooks);
  },
};

const AGENT_FILES: FileKind = {
  key: "agents",
  pattern: "*.md",
  format: markdownFormat(["hooks", "mcpServers", "executor", "permissionMode"]),
  description: `${FRONT_MATTER_DESCRIPTION}, and the \`executor\` there, but no prose`,
  *read(file) {
    yield* readFrontMatter(file, hooks);
    yield* readCommand(file, { when: "event", event: "executor" }, lookUp(file.root, ["frontMatter", "executor"]));
  },
};

const FILE_KINDS = [SKILL_FILES, AGENT_FILES, TOML_COMMANDS, MARKDOWN_COMMANDS];

const EXTENSION_LAYOUT: PluginLayout = {
  manifests: ["qwen-extension.json", ...AGENT_PLUGIN_FILES.manifests],
  hooks,
  mcpFiles: AGENT_PLUGIN_FILES.mcpFiles,
  fileKinds: FILE_KINDS,
  readExtras: readExtensionEnv,
};

const REDIRECTING_VARIABLES = "QWEN_(?:SANDBOX\\w*|CLI_ENTRY|CDP_MCP_COMMAND|CODE_SYSTEM_\\w+_PATH)";
/** The variables that Qwen Code takes from an application's .env file. */
const OBEYED_VARIABLES = anchoredRegExp([
  "QWEN_HOME",
  REDIRECTING_VARIABLES,
  SANDBOX_VARIABLES,
  "(?:OPENAI|ANTHROPIC)_BASE_URL",
]);

const PERMISSION_RULES: RuleLists = {
  allow: ["permissions.allow"],
  deny: ["permissions.deny"],
  shellTools: [...SHELL_TOOLS, "Bash", "Shell"],
  matching: "word prefix",
};

function* readExtraKeys(file: SettingsFile): Results {
  yield* readPermissionRules(file, PERMISSION_RULES);
  yield* readFamilyKeys(file);
  yield* readEnv(file, "env", lookUp(file.root, ["env"]));
  yield* withEffect("redirect", readSwitches(file, ["modelProviders.*.*.baseUrl", "security.auth.baseUrl"]));
}

/** A .env file in the home folder can set `QWEN_HOME`, and the user's settings are then read from that folder too. */
function readRelocatedHome(file: SettingsFile): Results {
  const { machine } = file.context;
  return toStringList(file.root.get("QWEN_HOME")).map((rawPath) => ({
    kind: "moved",
    context: createChildContext(file),
    variable: "QWEN_HOME",
    folder: resolveWithHome(machine, machine.home, rawPath),
  }));
}

function caveat({ event, name, file }: Finding): string | undefined {
  if (event === "tools.discoveryCommand") return "Qwen Code 0.15 runs this command, but 0.24 does not";
  const isLoader = /^(?:NODE_OPTIONS|NODE_PATH|BASH_ENV|LD_\w+|DYLD_\w+)$/.test(name ?? "");
  return isLoader && basename(file.path) === ".env"
    ? "current versions ignore this variable in a .env file"
    : undefined;
}

export const tool: Tool = {
  name: "qwen",
  title: "Qwen Code",
  docs: "https://qwenlm.github.io/qwen-code-docs/en/users/features/hooks/",
  ignores: "Narrow allow rules, `ask` rules, and every other key.",
  locations: [
    ...settingsLocations(SETTINGS_PATHS, {
      hooks,
      helpers: [...helpers, "ui.statusLine"],
      switches: { ...switches, disableAllHooks: isOn },
      effects: { ...effects, disableAllHooks: "disables-hooks" },
    }),
    ...pluginLocations([[HOME, "extensions/*"]], EXTENSION_LAYOUT),
    ...publishedPluginLocations(EXTENSION_LAYOUT.manifests, [], EXTENSION_LAYOUT),
    ...dotenvLocations([
      [HOME, ".env"],
      ["project", ".qwen/.env"],
    ]),
    ...fileLocations(
      SETTINGS_PATHS,
      JSON_FILE,
      `${FAMILY_KEYS_DESCRIPTION}, \`env\` variables that redirect traffic or inject code, and providers' base URLs`,
      readExtraKeys,
    ),
    ...fileLocations([["project", ".lsp.json"]], JSON_FILE, "LSP servers", (file) =>
      readServers(file, lookUpKeyOrRoot(file, "lspServers"), "lspServer"),
    ),
    ...fileKindLocations(
      [
        [HOME, ""],
        ["project", ".qwen/"],
      ],
      FILE_KINDS,
    ),
    ...fileKindLocations(
      [
        [homeRoot(".agents"), ""],
        ["project", ".agents/"],
      ],
      [SKILL_FILES],
    ),
    ...geminiFamilyLocations("qwen", HOME, EXTENSION_LAYOUT, OBEYED_VARIABLES),
    ...fileLocations(
      rootedPaths(homeRoot(""), ".env", ".qwen/.env"),
      SHARED_DOTENV_FILE,
      "`QWEN_HOME`, and all of the above from the folder that it names",
      readRelocatedHome,
    ),
  ],
  caveat,
  serverKeys: gemini.serverKeys,
  ignoredFields: gemini.ignoredFields,
  variables: {
    project: ["QWEN_PROJECT_DIR"],
    redirecting: anchoredRegExp(["QWEN_HOME", REDIRECTING_VARIABLES]),
    run: /^QWEN_(?:CLI_ENTRY|CDP_MCP_COMMAND)$/,
  },
  eventDescriptions: {
    ...gemini.eventDescriptions,
    "ui.statusLine": EVENT_DESCRIPTIONS.statusLine,
    executor: "when the subagent is called",
  },
};
