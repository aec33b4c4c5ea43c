// What --deep adds for Claude Code: MCP servers, plugins, skills, subagents, commands and more settings.

import { MIB } from "../../machine/machine.ts";
import { basename, join } from "../../machine/paths.ts";
import { lookUp, Table } from "../../parsers/common/value.ts";
import {
  anyPathLocations,
  envVarPaths,
  fileLocations,
  folderLocations,
  homeRoot,
  markUnconfirmed,
  type RootedPath,
  rootedPaths,
} from "../api/locations.ts";
import type { ReadContext, SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Format, Location, Reader } from "../api/tool.ts";
import { readEnv } from "../shared/env/env.ts";
import { JSON_FILE, partialJsonFormat } from "../shared/formats/formats.ts";
import { createHandlerFinding, readCommand, readMembers } from "../shared/hooks/handler.ts";
import { readEnabledNames, readSwitch } from "../shared/hooks/switches.ts";
import {
  LOCAL_PLUGINS_DESCRIPTION,
  publishedPluginLocations,
  readPluginSwitches,
} from "../shared/plugins/marketplace.ts";
import { PLUGIN_DESCRIPTION, pluginLocations, readPlugin } from "../shared/plugins/plugin.ts";
import { readUserAndProjectServers, USER_AND_PROJECT_SERVER_KEYS } from "../shared/servers/project-servers.ts";
import { createServerReader, lookUpKeyOrRoot, readServers } from "../shared/servers/servers.ts";
import { withEffect } from "../shared/settings/effects.ts";
import { FRONT_MATTER_DESCRIPTION, MARKDOWN_FILE } from "../shared/settings/front-matter.ts";
import { matchKeyPattern, pickKeys, renameKeys } from "../shared/settings/key-patterns.ts";
import {
  COMMON_RULE_LISTS,
  PERMISSION_RULES_DESCRIPTION,
  readPermissionRules,
} from "../shared/settings/permission-rules.ts";
import {
  KNOWN_MARKETPLACES,
  PLUGIN_FOLDER_READERS,
  readEnvAndPlugins,
  readListedFolders,
  readPlugins,
} from "./installed.ts";
import { CATALOGUE_PATH, MANIFEST_PATH, PLUGIN_LAYOUT } from "./plugins.ts";
import { HOME, MANAGED_ROOTS, readSettings, SETTINGS_DESCRIPTION, SETTINGS_PATHS } from "./settings.ts";
import { MARKDOWN_KINDS, readSkill } from "./skills.ts";

/** ~/.claude.json holds account data and can be very large, so only its servers and variables are parsed. */
const CLAUDE_JSON_FILE: Format = {
  ...partialJsonFormat(...USER_AND_PROJECT_SERVER_KEYS, "env"),
  maxBytes: 256 * MIB,
};

function* readClaudeJson(file: SettingsFile): Results {
  yield* readUserAndProjectServers(file);
  yield* readEnvAndPlugins(file);
}

/** Reads `policyHelpers`, which has a helper for each OS: the `path` of a program, or a `script` and its `interpreter`. */
function readPolicyHelpers(file: SettingsFile): Results {
  const header = { when: "auto", event: "policyHelpers" } as const;
  return readMembers(file, header, lookUp(file.root, [header.event]), (name, { value, offset }) => {
    const helper = value instanceof Table ? renameKeys(value, { script: "command" }) : value;
    if (helper instanceof Table && /^(?:pwsh|powershell)/.test(helper.string("interpreter") ?? ""))
      helper.set("shell", "powershell");
    return readCommand(file, { ...header, name }, { value: helper, offset });
  });
}

function* readDeepSettings(file: SettingsFile): Results {
  yield* readPermissionRules(file, COMMON_RULE_LISTS);
  yield* readPolicyHelpers(file);
  yield* readEnvAndPlugins(file);
  yield* readSwitch(file, "enableAllProjectMcpServers");
  yield* readSwitch(file, "skipDangerousModePermissionPrompt");
  yield* withEffect(
    "prompts-off",
    readSwitch(file, "permissions.defaultMode", (mode) => mode === "bypassPermissions"),
  );
  for (const key of ["enabledMcpjsonServers", "prependPlugins", "appendPlugins"]) yield* readEnabledNames(file, key);
  yield* createServerReader("managedMcpServers")(file);
  yield* readPluginSwitches(file);
  // The user's plugin options are hashed with the hooks that use them. A project's options may be for a plugin that
  // another scope reads, so they are listed as entries of their own.
  if (file.context.project !== undefined)
    yield* readEnv(file, "pluginConfigs", lookUp(file.root, ["pluginConfigs"]), true);
}

function readMcpFile(file: SettingsFile): Results {
  return readServers(file, lookUpKeyOrRoot(file, "mcpServers"));
}

/** Only each task's schedule and prompt are read, because the agent also records here when the task last ran. */
function readScheduledTasks(file: SettingsFile): Results {
  const header = { when: "auto", event: "scheduledTask", type: "prompt" } as const;
  return matchKeyPattern(file.root, "tasks.*").flatMap(({ value }) =>
    value instanceof Table
      ? [createHandlerFinding(file, { ...header, matcher: value.string("cron") }, pickKeys(value, "prompt"))]
      : [],
  );
}

function readSyncedPlugin(context: ReadContext, root: string): Results {
  const isInUse = !root.split("/").slice(-2).includes(".trash");
  return isInUse ? readPlugin(context, { root, label: `claude-plugin:${basename(root)}@synced` }, PLUGIN_LAYOUT) : [];
}

const DEEP_SETTINGS_DESCRIPTION = `\`env\` variables that redirect traffic or inject code, the plugins and config files that they name, \`credential_process\` in \`~/.aws\` if they turn Bedrock on, \`policyHelpers\`, settings that skip a permission prompt, ${PERMISSION_RULES_DESCRIPTION}, enabled plugins, marketplaces and \`managedMcpServers\``;
const CLAUDE_JSON_DESCRIPTION = "`mcpServers`, `projects.*.mcpServers` and `env`; account data and history are skipped";
const PLUGIN_SETTINGS_DESCRIPTION = `${LOCAL_PLUGINS_DESCRIPTION}, and the plugin options that they use`;
const INSTALLS_DESCRIPTION = `the folders of installed plugins; from those, ${PLUGIN_DESCRIPTION}, mods, settings, \`bin/\`, skills, subagents and commands; and each plugin's marketplace listing, with the command that fetches it`;
const MARKDOWN_DESCRIPTION = `${FRONT_MATTER_DESCRIPTION}, and inline shell commands, but no prose`;

/** Declares the skills, subagents and commands in these settings folders. */
function markdownLocations(folders: readonly RootedPath[]): Location[] {
  const appendToFolders = (path: string): RootedPath[] => folders.map(([root, folder]) => [root, folder + path]);
  return [
    ...folderLocations(
      appendToFolders("skills/*"),
      `if the folder contains \`${MANIFEST_PATH}\`, the same as from an installed plugin`,
      (context, root) =>
        context.machine.files.kind(join(root, MANIFEST_PATH)) ? readPlugin(context, { root }, PLUGIN_LAYOUT) : [],
    ),
    ...MARKDOWN_KINDS.flatMap(({ key, pattern, read }) =>
      fileLocations(appendToFolders(`${key}/${pattern}`), MARKDOWN_FILE, MARKDOWN_DESCRIPTION, read),
    ),
  ];
}

export const reader: Reader = {
  ignores:
    "Narrow allow rules (also in a skill's `allowed-tools`), `ask` rules, other `env` keys, prose, cached versions that are not installed, and marketplace listings of plugins that are neither installed nor enabled.",
  locations: [
    ...fileLocations(SETTINGS_PATHS, JSON_FILE, DEEP_SETTINGS_DESCRIPTION, readDeepSettings),
    ...fileLocations(
      [[homeRoot("", "CLAUDE_CONFIG_DIR"), ".claude.json"]],
      CLAUDE_JSON_FILE,
      CLAUDE_JSON_DESCRIPTION,
      readClaudeJson,
    ),
    ...fileLocations(
      [["project", ".mcp.json"], ...MANAGED_ROOTS.map((root): RootedPath => [root, "managed-mcp.json"])],
      JSON_FILE,
      "MCP servers",
      readMcpFile,
    ),
    ...fileLocations(
      rootedPaths(HOME, "plugins/installed_plugins.json", `plugins/${KNOWN_MARKETPLACES}`),
      JSON_FILE,
      INSTALLS_DESCRIPTION,
    ),
    ...fileLocations(SETTINGS_PATHS, JSON_FILE, PLUGIN_SETTINGS_DESCRIPTION),
    ...markdownLocations([
      [HOME, ""],
      ["project", ".claude/"],
    ]),
    ...pluginLocations([[HOME, "dev-mods/*/*"]], PLUGIN_LAYOUT),
    ...publishedPluginLocations([MANIFEST_PATH], [CATALOGUE_PATH], PLUGIN_LAYOUT),
    ...fileLocations([[HOME, ".config.json"]], CLAUDE_JSON_FILE, CLAUDE_JSON_DESCRIPTION, readClaudeJson),
    ...fileLocations(
      [
        [homeRoot(""), ".mcp.json"],
        ["ancestors", ".mcp.json"],
      ],
      JSON_FILE,
      "MCP servers",
      readMcpFile,
    ),
    ...fileLocations([[HOME, "plugins/installed_plugins_v2.json"]], JSON_FILE, INSTALLS_DESCRIPTION),
    ...folderLocations([[HOME, "plugins/synced/*/*"]], PLUGIN_DESCRIPTION, readSyncedPlugin),
    ...Object.keys(PLUGIN_FOLDER_READERS).flatMap((variable) =>
      anyPathLocations(envVarPaths(variable), "the plugins in each folder that the variable lists", (context, list) =>
        readListedFolders(context, variable, list),
      ),
    ),
    ...markdownLocations([
      ["main checkout", ".claude/"],
      ["parents", ".claude/"],
    ]),
    ...fileLocations([["subfolders", ".claude/skills/*/SKILL.md"]], MARKDOWN_FILE, MARKDOWN_DESCRIPTION, readSkill),
    ...fileLocations(
      [["project", ".claude/scheduled_tasks.json"]],
      JSON_FILE,
      "each scheduled prompt",
      readScheduledTasks,
    ),
    ...markUnconfirmed(
      fileLocations([[HOME, "skills/synced/*/*/SKILL.md"]], MARKDOWN_FILE, MARKDOWN_DESCRIPTION, readSkill),
      markdownLocations(MANAGED_ROOTS.map((root) => [root, ".claude/"])),
      fileLocations(
        rootedPaths(HOME, "remote-settings.json", "state/hybrid-settings.json"),
        JSON_FILE,
        SETTINGS_DESCRIPTION,
        readSettings,
      ),
    ),
  ],
  combine: readPlugins,
};
