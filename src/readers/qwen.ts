// Qwen Code, a fork of Gemini CLI. It has its own folders, and its skills and subagents resemble Claude Code's.

import { basename, dirname, resolveOn } from "../machine/paths.ts";
import { lookUp, stringsOf } from "../parsers/common/value.ts";
import { MOMENT } from "./api/event-descriptions.ts";
import type { Finding } from "./api/finding.ts";
import { at, inHome, inSystem, namedBy, type Place, under } from "./api/locations.ts";
import { contextNamedBy, type SettingsFile, withContext } from "./api/read-context.ts";
import type { Results } from "./api/results.ts";
import type { Tool } from "./api/tool.ts";
import { MARKDOWN_COMMANDS, TOML_COMMANDS } from "./gemini/commands.ts";
import {
  FAMILY_KEYS_DESCRIPTION,
  geminiFamilyLocations,
  readExtensionEnv,
  readFamilyKeys,
  SANDBOX_VARIABLES,
} from "./gemini/family.ts";
import { SETTINGS as GEMINI, tool as gemini } from "./gemini/index.ts";
import { dotenvLocations, readEnv, SHARED_DOTENV_FILE } from "./shared/env/env.ts";
import { JSON_FILE } from "./shared/formats/formats.ts";
import { readCommand } from "./shared/hooks/handler.ts";
import { isOn } from "./shared/hooks/switches.ts";
import { published } from "./shared/plugins/marketplace.ts";
import {
  AGENT_PLUGIN,
  type FileKind,
  fileKindLocations,
  type PluginLayout,
  pluginsAt,
} from "./shared/plugins/plugin.ts";
import { lookUpKeyOrRoot, readServers } from "./shared/servers/servers.ts";
import { MARKDOWN_FILE, markdownWith, readFrontMatter } from "./shared/settings/front-matter.ts";
import { readSwitches } from "./shared/settings/key-patterns.ts";
import { settingsAt } from "./shared/settings/settings.ts";

const HOME = inHome(".qwen", "QWEN_HOME");
const { hooks, helpers, switches } = GEMINI;

const SETTINGS_PATHS: Place[] = [
  [HOME, "settings.json"],
  ["project", ".qwen/settings.json"],
  ...under(inSystem("/etc/qwen-code", "QwenCode", "qwen-code"), "settings.json", "system-defaults.json"),
  ...namedBy("QWEN_CODE_SYSTEM_SETTINGS_PATH", "QWEN_CODE_SYSTEM_DEFAULTS_PATH"),
];

const SKILL_FILES: FileKind = {
  key: "skills",
  pattern: "*/SKILL.md",
  format: MARKDOWN_FILE,
  takes: "hooks and MCP servers in front matter, but no prose",
  read(file) {
    const variables = { ...file.context.variables, QWEN_SKILL_ROOT: dirname(file.path) };
    return readFrontMatter(withContext(file, { variables }), hooks);
  },
};

const AGENT_FILES: FileKind = {
  key: "agents",
  pattern: "*.md",
  format: markdownWith(["hooks", "mcpServers", "executor", "permissionMode"]),
  takes: "hooks, MCP servers and the `executor` in front matter, but no prose",
  *read(file) {
    yield* readFrontMatter(file, hooks);
    yield* readCommand(file, { when: "event", event: "executor" }, lookUp(file.root, ["frontMatter", "executor"]));
  },
};

const FILE_KINDS = [SKILL_FILES, AGENT_FILES, TOML_COMMANDS, MARKDOWN_COMMANDS];

const EXTENSION_LAYOUT: PluginLayout = {
  manifests: ["qwen-extension.json", ...AGENT_PLUGIN.manifests],
  hooks,
  mcpFiles: AGENT_PLUGIN.mcpFiles,
  fileKinds: FILE_KINDS,
  readExtras: readExtensionEnv,
};

const REDIRECTING_VARIABLES = "QWEN_(?:SANDBOX\\w*|CLI_ENTRY|CDP_MCP_COMMAND|CODE_SYSTEM_\\w+_PATH)";
/** The variables that Qwen Code takes from an application's .env file. */
const OBEYED_VARIABLES = new RegExp(
  `^(?:QWEN_HOME|${REDIRECTING_VARIABLES}|${SANDBOX_VARIABLES}|(?:OPENAI|ANTHROPIC)_BASE_URL)$`,
);

function* readExtraKeys(file: SettingsFile): Results {
  yield* readFamilyKeys(file);
  yield* readEnv(file, "env", lookUp(file.root, ["env"]));
  yield* readSwitches(file, ["modelProviders.*.*.baseUrl", "security.auth.baseUrl"]);
}

/** A .env file in the home folder can set `QWEN_HOME`, and the user's settings are then read from that folder too. */
function readRelocatedHome(file: SettingsFile): Results {
  const { machine } = file.context;
  return stringsOf(file.root.get("QWEN_HOME")).map((rawPath) => ({
    kind: "moved",
    context: contextNamedBy(file),
    variable: "QWEN_HOME",
    folder: resolveOn(machine, machine.home, rawPath),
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
  ignores: "Every other key.",
  locations: [
    ...settingsAt(SETTINGS_PATHS, {
      hooks,
      helpers: [...helpers, "ui.statusLine"],
      switches: { ...switches, disableAllHooks: isOn },
    }),
    ...pluginsAt([[HOME, "extensions/*"]], EXTENSION_LAYOUT),
    ...published(EXTENSION_LAYOUT.manifests, [], EXTENSION_LAYOUT),
    ...dotenvLocations([
      [HOME, ".env"],
      ["project", ".qwen/.env"],
    ]),
    ...at(
      SETTINGS_PATHS,
      JSON_FILE,
      `${FAMILY_KEYS_DESCRIPTION}, \`env\` variables that redirect traffic or inject code, and providers' base URLs`,
      readExtraKeys,
    ),
    ...at([["project", ".lsp.json"]], JSON_FILE, "LSP servers", (file) =>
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
        [inHome(".agents"), ""],
        ["project", ".agents/"],
      ],
      [SKILL_FILES],
    ),
    ...geminiFamilyLocations("qwen", HOME, EXTENSION_LAYOUT, OBEYED_VARIABLES),
    ...at(
      under(inHome(""), ".env", ".qwen/.env"),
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
    redirecting: new RegExp(`^(?:QWEN_HOME|${REDIRECTING_VARIABLES})$`),
    run: /^QWEN_(?:CLI_ENTRY|CDP_MCP_COMMAND)$/,
  },
  eventDescriptions: {
    ...gemini.eventDescriptions,
    "ui.statusLine": MOMENT.statusLine,
    executor: "when the subagent is called",
  },
};
