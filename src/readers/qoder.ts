// Qoder, a coding agent that comes as a CLI and as an editor. This reader finds its hooks, MCP servers, plugins, skills,
// subagents, scheduled prompts and variables. The Chinese edition has the same layout in a user folder of its own.

import { dirname, resolveWithHome } from "../machine/paths.ts";
import { lookUp, Table, toList, toStringList } from "../parsers/common/value.ts";
import { EVENT_DESCRIPTIONS } from "./api/event-descriptions.ts";
import {
  appDataRoot,
  fileLocations,
  homeRoot,
  markUnconfirmed,
  type RootedPath,
  rootedPaths,
} from "./api/locations.ts";
import { markAsPermissions } from "./api/map-findings.ts";
import { createChildContext, type SettingsFile } from "./api/read-context.ts";
import type { Results } from "./api/results.ts";
import type { Root, Tool } from "./api/tool.ts";
import { dotenvLocations, readEnv } from "./shared/env/env.ts";
import { JSON_FILE, partialJsonFormat } from "./shared/formats/formats.ts";
import { ANY_CODE_FILE, readExecutableOnPath } from "./shared/hooks/code-files.ts";
import { createHandlerFinding } from "./shared/hooks/handler.ts";
import type { HookSchema } from "./shared/hooks/hook-table.ts";
import { isOff, isOn, readEnabledNames, readSwitch } from "./shared/hooks/switches.ts";
import {
  createLocalPluginCombiner,
  LOCAL_PLUGINS_DESCRIPTION,
  publishedPluginLocations,
  readPluginSwitches,
} from "./shared/plugins/marketplace.ts";
import {
  cachedPluginLocations,
  type FileKind,
  fileKindLocations,
  PLUGIN_DESCRIPTION,
  type PluginLayout,
  readPlugin,
} from "./shared/plugins/plugin.ts";
import { readUserAndProjectServers, USER_AND_PROJECT_SERVER_KEYS } from "./shared/servers/project-servers.ts";
import { createServerReader } from "./shared/servers/servers.ts";
import { withEffect } from "./shared/settings/effects.ts";
import {
  createSkillReader,
  defineAgentFiles,
  FRONT_MATTER_DESCRIPTION,
  MARKDOWN_FILE,
} from "./shared/settings/front-matter.ts";
import { matchKeyPattern, pickKeys, readSwitches } from "./shared/settings/key-patterns.ts";
import {
  COMMON_RULE_LISTS,
  PERMISSION_RULES_DESCRIPTION,
  readPermissionRules,
} from "./shared/settings/permission-rules.ts";
import { settingsLocations } from "./shared/settings/settings.ts";
import { COMMENT_KEYS, COMMON_DEFAULTS } from "./shared/values/ignored-fields.ts";
import { valueToText } from "./shared/values/render.ts";

const HOME: Root = {
  ...homeRoot(".qoder"),
  relocations: [{ variable: "QODER_CONFIG_DIR" }, { variable: "QODER_CLI_HOME", append: ".qoder" }],
};
const CHINESE_HOME = homeRoot(".qoder-cn");

const HOOKS: HookSchema = { start: ["SessionStart"], keys: ["command", "args"] };
const MANIFEST = ".qoder-plugin/plugin.json";
const CATALOGUE = ".qoder-plugin/marketplace.json";

function listUserPaths(...paths: string[]): RootedPath[] {
  return [HOME, CHINESE_HOME].flatMap((root) => rootedPaths(root, ...paths));
}

const SETTINGS_PATHS: RootedPath[] = [
  ...listUserPaths("settings.json", "managed-settings.json"),
  ...rootedPaths("project", ".qoder/settings.json", ".qoder/settings.local.json"),
];

const SKILL_FILES: FileKind = {
  key: "skills",
  pattern: "*/SKILL.md",
  format: MARKDOWN_FILE,
  description: `${FRONT_MATTER_DESCRIPTION}, and inline shell commands, but no prose`,
  read: createSkillReader(HOOKS, "QODER_SKILL_DIR"),
};
const MARKDOWN_KINDS: FileKind[] = [
  SKILL_FILES,
  { ...SKILL_FILES, key: "commands", pattern: "**/*.md" },
  defineAgentFiles(HOOKS, "**/*.md"),
];

const PLUGINS: PluginLayout = {
  manifests: [MANIFEST, ".claude-plugin/plugin.json"],
  hooks: HOOKS,
  mcpFiles: [".mcp.json", "mcp.json"],
  fileKinds: [
    ...MARKDOWN_KINDS,
    { key: "bin", pattern: "*", format: ANY_CODE_FILE, description: "each program", read: readExecutableOnPath },
  ],
};

function* readOtherSettings(file: SettingsFile): Results {
  yield* readPluginSwitches(file);
  yield* readPermissionRules(file, COMMON_RULE_LISTS);
  yield* readEnv(file, "env", lookUp(file.root, ["env"]));
  yield* withEffect("redirect", readSwitches(file, ["providers.*.baseUrl"]));
  const mode = readSwitch(file, "general.defaultPermissionMode", (value) => /bypass|yolo/i.test(valueToText(value)));
  yield* markAsPermissions([
    ...withEffect("prompts-off", mode),
    ...readSwitch(file, "security.folderTrust.enabled", isOff),
    ...readSwitch(file, "mcp.enableAllProjectMcpServers"),
    ...readEnabledNames(file, "mcp.enabledProjectMcpServers"),
  ]);
}

/** Each `name@marketplace` has one record or a list of them. A cached copy has the same label, and so counts once. */
function* readInstalledPlugins(file: SettingsFile): Results {
  const context = createChildContext(file);
  for (const { name, value } of matchKeyPattern(file.root, "plugins.*"))
    for (const record of toList(value))
      for (const path of record instanceof Table ? toStringList(record.get("installPath")) : []) {
        const root = resolveWithHome(context.machine, dirname(file.path), path);
        yield* readPlugin(context, { root, label: `qoder-plugin:${name}` }, PLUGINS);
      }
}

function readScheduledPrompts(file: SettingsFile): Results {
  const header = { when: "auto", event: "scheduledTask", type: "prompt" } as const;
  return toList(file.root.get("tasks")).flatMap((task) =>
    task instanceof Table ? createHandlerFinding(file, header, pickKeys(task, "prompt", "cron")) : [],
  );
}

export const tool: Tool = {
  name: "qoder",
  title: "Qoder",
  docs: "https://docs.qoder.com/cli/hooks-reference",
  ignores:
    "Rules, prose, API keys, trusted folders, plugins that are cached as ZIP files, and every other key. A project's `.mcp.json` and the skills in `.agents` are listed under other tools that load them.",
  locations: [
    ...settingsLocations(SETTINGS_PATHS, {
      hooks: HOOKS,
      helpers: ["statusLine", "mcp.serverCommand", "tools.shell.pager"],
      switches: { disableAllHooks: isOn, "hooksConfig.enabled": isOff },
      effects: { disableAllHooks: "disables-hooks", "hooksConfig.enabled": "disables-hooks" },
    }),
    ...fileLocations(
      SETTINGS_PATHS,
      JSON_FILE,
      `enabled plugins and marketplaces, \`env\` variables that redirect traffic or inject code, providers' base URLs, settings that skip a permission prompt, ${PERMISSION_RULES_DESCRIPTION}`,
      readOtherSettings,
    ),
    ...fileLocations(SETTINGS_PATHS, JSON_FILE, LOCAL_PLUGINS_DESCRIPTION),
    ...dotenvLocations([...listUserPaths(".env"), ["project", ".qoder/.env"]]),
    ...fileLocations(
      [["project", ".qoder/scheduled_tasks.json"]],
      JSON_FILE,
      "each scheduled prompt, with its schedule",
      readScheduledPrompts,
    ),
    ...fileKindLocations([...listUserPaths(""), ["project", ".qoder/"]], MARKDOWN_KINDS),
    ...fileLocations(
      listUserPaths("plugins/installed_plugins.json", "plugins/installed_plugins_v2.json"),
      JSON_FILE,
      `the folders of installed plugins; from those, ${PLUGIN_DESCRIPTION}, \`bin/\`, skills, subagents and commands`,
      readInstalledPlugins,
    ),
    ...cachedPluginLocations(listUserPaths("plugins/cache/*/*/*"), PLUGINS),
    ...publishedPluginLocations([MANIFEST], [CATALOGUE], PLUGINS),
    ...markUnconfirmed(
      fileLocations(
        [...listUserPaths("mcp.json"), [appDataRoot("Qoder"), "SharedClientCache/mcp.json"]],
        JSON_FILE,
        "the editor's MCP servers",
        createServerReader("mcpServers"),
      ),
      fileLocations(
        [[homeRoot(""), ".qoder.json"]],
        partialJsonFormat(...USER_AND_PROJECT_SERVER_KEYS),
        "`mcpServers` and `projects.*.mcpServers`",
        readUserAndProjectServers,
      ),
    ),
  ],
  combine: createLocalPluginCombiner({
    catalogues: [CATALOGUE, ".claude-plugin/marketplace.json", "marketplace.json"],
    plugins: PLUGINS,
  }),
  ignoredFields: { cosmetic: [...COMMENT_KEYS, "colors"], defaults: COMMON_DEFAULTS },
  variables: {
    project: ["QODER_PROJECT_DIR"],
    plugin: ["QODER_PLUGIN_ROOT"],
    redirecting: /^QODER(?:CN)?_(?:CONFIG_DIR(?:_NAME)?|CLI_HOME|PLUGIN_CACHE_DIR|SHELL_PREFIX|(?:GIT_)?BASH_PATH)$/,
    run: /^QODER(?:CN)?_(?:SHELL_PREFIX|(?:GIT_)?BASH_PATH)$/,
  },
  eventDescriptions: {
    "mcp.serverCommand": EVENT_DESCRIPTIONS.resident,
    scheduledTask: "at the times that its schedule specifies",
  },
};
