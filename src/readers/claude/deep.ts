// What --deep adds for Claude Code: MCP servers, plugins, skills, subagents, commands and more settings.

import { MIB } from "../../machine/machine.ts";
import { basename, join, resolve } from "../../machine/paths.ts";
import { lookUp, Table } from "../../parsers/value.ts";
import { at, foldersAt, inHome, namedBy, type Place, pathsAt, unconfirmed, under } from "../api/locations.ts";
import { type ReadContext, type SettingsFile, sourceOf, withContext } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Format, Location, Reader } from "../api/tool.ts";
import { readEnv } from "../shared/env/env.ts";
import { JSON_FILE, partOfJson } from "../shared/formats/formats.ts";
import { handler } from "../shared/hooks/handler.ts";
import { isOn, readEnabled, readSwitch } from "../shared/hooks/switches.ts";
import { IN_PLACE as IN_FOLDERS, published, readPluginSwitches } from "../shared/plugins/marketplace.ts";
import { PLUGIN_PARTS, pluginsAt, readPlugin } from "../shared/plugins/plugin.ts";
import { readServers, serversAt, wrappedOrBare } from "../shared/servers/servers.ts";
import { MARKDOWN_FILE } from "../shared/settings/front-matter.ts";
import { matchesOf, only } from "../shared/settings/keys.ts";
import { KNOWN, PLUGIN_FOLDERS, readEnvAndPlugins, readListedFolders, readPlugins } from "./installed.ts";
import { CATALOGUE, MANIFEST, PLUGINS } from "./plugins.ts";
import { HOME, MANAGED, readSettings, SETTINGS, TAKEN } from "./settings.ts";
import { MARKDOWN_KINDS, readSkill } from "./skills.ts";

/** ~/.claude.json holds account data and can be very large, so only its servers and variables are parsed. */
const STATE_FILE: Format = { ...partOfJson("mcpServers", "env", "projects.*.mcpServers"), maxBytes: 256 * MIB };

function* readState(file: SettingsFile): Results {
  const { machine } = file.context;
  yield* serversAt("mcpServers")(file);
  yield* readEnvAndPlugins(file);
  for (const [written, project] of file.root.table("projects") ?? []) {
    const servers = project instanceof Table ? lookUp(project, ["mcpServers"]) : undefined;
    if (!servers || !isOn(servers.value)) continue;
    const onlyIn = resolve(machine.platform, machine.home, written);
    yield* readServers(withContext(file, { onlyIn }), servers, "mcpServer", sourceOf(machine, onlyIn));
  }
}

function* readSwitches(file: SettingsFile): Results {
  yield* readEnvAndPlugins(file);
  yield* readSwitch(file, "enableAllProjectMcpServers");
  yield* readSwitch(file, "skipDangerousModePermissionPrompt");
  yield* readSwitch(file, "permissions.defaultMode", (mode) => mode === "bypassPermissions");
  for (const key of ["enabledMcpjsonServers", "prependPlugins", "appendPlugins"]) yield* readEnabled(file, key);
  yield* serversAt("managedMcpServers")(file);
  yield* readPluginSwitches(file);
  // The user's plugin options are hashed with the hooks that use them. A project's options may be for a plugin that
  // another scope reads, so they are listed as entries of their own.
  if (file.context.project !== undefined)
    yield* readEnv(file, "pluginConfigs", lookUp(file.root, ["pluginConfigs"]), true);
}

function readMcpFile(file: SettingsFile): Results {
  return readServers(file, wrappedOrBare(file, "mcpServers"));
}

/** Only each task's schedule and prompt are read, because the agent also records here when the task last ran. */
function readScheduled(file: SettingsFile): Results {
  const heading = { when: "auto", event: "scheduledTask", type: "prompt" } as const;
  return matchesOf(file.root, "tasks.*").flatMap(({ value }) =>
    value instanceof Table ? [handler(file, { ...heading, matcher: value.string("cron") }, only(value, "prompt"))] : [],
  );
}

function readSynced(context: ReadContext, root: string): Results {
  const isInUse = !root.split("/").slice(-2).includes(".trash");
  return isInUse ? readPlugin(context, { root, label: `claude-plugin:${basename(root)}@synced` }, PLUGINS) : [];
}

const SWITCHES =
  "`env` variables that redirect traffic or inject code, the plugins that they name, settings that skip a permission prompt, enabled plugins, marketplaces and `managedMcpServers`";
const STATE = "`mcpServers`, `projects.*.mcpServers` and `env`; account data and history are skipped";
const IN_PLACE = `${IN_FOLDERS}, and the plugin options that they use`;
const INSTALLS = `the folders of installed plugins; from those, ${PLUGIN_PARTS}, mods, settings, \`bin/\`, skills, subagents and commands; and each plugin's marketplace listing, with the command that fetches it`;
const IN_MARKDOWN =
  "hooks, MCP servers and `permissionMode: bypassPermissions` in front matter, and inline shell commands, but no prose";

/** Declares the skills, subagents and commands in these settings folders. */
function markdownIn(folders: readonly Place[]): Location[] {
  const inEach = (path: string): Place[] => folders.map(([root, folder]) => [root, folder + path]);
  return [
    ...foldersAt(
      inEach("skills/*"),
      `if the folder contains \`${MANIFEST}\`, the same as from an installed plugin`,
      (context, root) =>
        context.machine.files.kind(join(root, MANIFEST)) ? readPlugin(context, { root }, PLUGINS) : [],
    ),
    ...MARKDOWN_KINDS.flatMap(({ key, pattern, read }) =>
      at(inEach(`${key}/${pattern}`), MARKDOWN_FILE, IN_MARKDOWN, read),
    ),
  ];
}

export const reader: Reader = {
  ignores:
    "Permission rules, other `env` keys, prose, cached versions that are not installed, and marketplace listings of plugins that are neither installed nor enabled.",
  locations: [
    ...at(SETTINGS, JSON_FILE, SWITCHES, readSwitches),
    ...at([[inHome("", "CLAUDE_CONFIG_DIR"), ".claude.json"]], STATE_FILE, STATE, readState),
    ...at(
      [["project", ".mcp.json"], ...MANAGED.map((root): Place => [root, "managed-mcp.json"])],
      JSON_FILE,
      "MCP servers",
      readMcpFile,
    ),
    ...at(under(HOME, "plugins/installed_plugins.json", `plugins/${KNOWN}`), JSON_FILE, INSTALLS),
    ...at(SETTINGS, JSON_FILE, IN_PLACE),
    ...markdownIn([
      [HOME, ""],
      ["project", ".claude/"],
    ]),
    ...pluginsAt([[HOME, "dev-mods/*/*"]], PLUGINS),
    ...published([MANIFEST], [CATALOGUE], PLUGINS),
    ...at([[HOME, ".config.json"]], STATE_FILE, STATE, readState),
    ...at(
      [
        [inHome(""), ".mcp.json"],
        ["ancestors", ".mcp.json"],
      ],
      JSON_FILE,
      "MCP servers",
      readMcpFile,
    ),
    ...at([[HOME, "plugins/installed_plugins_v2.json"]], JSON_FILE, INSTALLS),
    ...foldersAt([[HOME, "plugins/synced/*/*"]], PLUGIN_PARTS, readSynced),
    ...Object.keys(PLUGIN_FOLDERS).flatMap((variable) =>
      pathsAt(namedBy(variable), "the plugins in each folder that the variable lists", (context, list) =>
        readListedFolders(context, variable, list),
      ),
    ),
    ...markdownIn([
      ["main checkout", ".claude/"],
      ["parents", ".claude/"],
    ]),
    ...at([["subfolders", ".claude/skills/*/SKILL.md"]], MARKDOWN_FILE, IN_MARKDOWN, readSkill),
    ...at([["project", ".claude/scheduled_tasks.json"]], JSON_FILE, "each scheduled prompt", readScheduled),
    ...unconfirmed(
      at([[HOME, "skills/synced/*/*/SKILL.md"]], MARKDOWN_FILE, IN_MARKDOWN, readSkill),
      markdownIn(MANAGED.map((root) => [root, ".claude/"])),
      at(under(HOME, "remote-settings.json", "state/hybrid-settings.json"), JSON_FILE, TAKEN, readSettings),
    ),
  ],
  combine: readPlugins,
};
