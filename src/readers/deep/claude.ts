// Claude Code under --deep: switches, MCP servers, plugins and mods, skills, subagents and commands.
import { decodings } from "../../formats/decode.ts";
import type { Selection } from "../../formats/jsonc/parser.ts";
import { listOf, lookUp, Table, type Value } from "../../formats/value.ts";
import { MIB } from "../../machine/machine.ts";
import { basename, join, resolve, resolveOn } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import { CLAUDE_HOME, CLAUDE_HOOKS, CLAUDE_MANAGED, CLAUDE_SETTINGS } from "../claude.ts";
import { render } from "../describe.ts";
import { kindOf, openAll } from "../find.ts";
import { JSON_FILE, readJson } from "../formats.ts";
import { addSwitch, addUnknown, isOn, membersOf } from "../handler.ts";
import { runsAt } from "../launch.ts";
import type { Format, Reader, SettingsFile } from "../reader.ts";
import { at, inAppData, inHome, type Place } from "../roots.ts";
import { add, onwardFrom } from "../session.ts";
import { sourceOf } from "../sources.ts";
import { addEnv } from "./env.ts";
import { type PluginRules, readPlugin } from "./plugin.ts";
import { folders, PLUGIN_PARTS, pluginsAt } from "./plugin-folders.ts";
import { addServers, serversAt, wrappedOrBare } from "./servers.ts";
import { MARKDOWN_FILE, MARKDOWN_KINDS } from "./skills.ts";
import { addEnabled } from "./switches.ts";

const MANIFEST = ".claude-plugin/plugin.json";
const PLUGINS: PluginRules = { manifests: [MANIFEST], hooks: CLAUDE_HOOKS, mcpFiles: [".mcp.json"], isClaude: true };

const SERVERS: Selection = new Map([["mcpServers", "all"]]);
const SERVERS_ONLY: Selection = new Map<string, Selection>([...SERVERS, ["projects", new Map([["*", SERVERS]])]]);

/** ~/.claude.json holds account data and grows large, so nothing but its servers is ever built. */
const STATE_FILE: Format = {
  maxBytes: 256 * MIB,
  read: (bytes) => decodings(bytes).flatMap((text) => readJson(text, SERVERS_ONLY)),
};

function readState(file: SettingsFile): void {
  const { machine } = file.site.session;
  addServers(file, lookUp(file.root, ["mcpServers"]));
  for (const [written, project] of file.root.table("projects") ?? []) {
    const servers = project instanceof Table ? lookUp(project, ["mcpServers"]) : undefined;
    if (!servers || !isOn(servers.value)) continue;
    const onlyIn = resolve(machine.platform, machine.home, written);
    addServers({ ...file, site: { ...file.site, onlyIn } }, servers, "mcpServer", sourceOf(machine, onlyIn));
  }
}

function readSwitches(file: SettingsFile): void {
  addEnv(file, "env", lookUp(file.root, ["env"]));
  addSwitch(file, "enableAllProjectMcpServers");
  addSwitch(file, "skipDangerousModePermissionPrompt");
  addSwitch(file, "permissions.defaultMode", (mode) => mode === "bypassPermissions");
  for (const key of ["enabledPlugins", "enabledMcpjsonServers", "prependPlugins", "appendPlugins"])
    addEnabled(file, key);
  addServers(file, lookUp(file.root, ["managedMcpServers"]));
  for (const event of ["extraKnownMarketplaces", "additionalMarketplaces"]) {
    for (const [name, { value, offset }] of membersOf(file, { when: "auto", event }, lookUp(file.root, [event]))) {
      const source = (value instanceof Table ? value.get("source") : undefined) ?? value;
      const runs = () => commandsIn(source).flatMap((command) => runsAt(file.site, command));
      add(file, {
        when: "auto",
        event,
        name,
        type: "switch",
        fields: Table.of({ value }),
        text: render(source),
        offset,
        runs,
      });
    }
  }
}

function commandsIn(source: Value): string[] {
  return source instanceof Table ? ["command", "headersHelper"].flatMap((key) => source.string(key) ?? []) : [];
}

/** Version 1 has one install for each `name@marketplace`, and version 2 a list. Other cached versions do not load. */
function readInstalled(file: SettingsFile): void {
  const site = onwardFrom(file);
  const catalogues = new Map<string, Map<string, SettingsFile[]>>();
  const heading = { when: "start", event: "plugins" } as const;
  for (const [id, found] of membersOf(file, heading, lookUp(file.root, ["plugins"]))) {
    const [name = "", market = ""] = id.split(/@(?=[^@]*$)/);
    const listings = memo(catalogues, market, () => catalogue(file, market)).get(name);
    const roots = new Set<string>();
    for (const install of listOf(found.value)) {
      const path = install instanceof Table ? install.string("installPath") : undefined;
      if (path) roots.add(resolveOn(site.session.machine, join(site.base, "plugins"), path));
      else addUnknown(file, { ...heading, name: id }, { ...found, value: install });
    }
    for (const root of roots) readPlugin(site, root, PLUGINS, `claude-plugin:${id}`, listings);
  }
}

/** A marketplace's entries by name. An entry may carry the same keys as a manifest. */
function catalogue(installed: SettingsFile, market: string): Map<string, SettingsFile[]> {
  const site = onwardFrom(installed);
  const known = openAll(site, site.base, "plugins/known_marketplaces.json", JSON_FILE)[0];
  const written = known?.root.table(market)?.string("installLocation") ?? `marketplaces/${basename(market)}`;
  const place = resolveOn(site.session.machine, join(site.base, "plugins"), written);
  const entries = new Map<string, SettingsFile[]>();
  for (const file of openAll(
    site,
    place,
    kindOf(site, place) === "file" ? "" : ".claude-plugin/marketplace.json",
    JSON_FILE,
  )) {
    for (const root of listOf(file.root.get("plugins"))) {
      if (root instanceof Table) memo(entries, root.string("name") ?? "", () => []).push({ ...file, root });
    }
  }
  return entries;
}

function inClaudeFolders(path: string): Place[] {
  return [
    [CLAUDE_HOME, path],
    ["project", `.claude/${path}`],
  ];
}

export const claudeDeep: Reader = {
  tool: "claude",
  title: "Claude Code",
  ignores:
    "Permission rules, other `env` keys, prose, cached versions that are not installed, and catalogue entries of plugins that are not.",
  locations: [
    ...at(
      CLAUDE_SETTINGS,
      JSON_FILE,
      "`env` keys that redirect or inject, settings that remove a prompt, enabled plugins, marketplaces and `managedMcpServers`",
      readSwitches,
    ),
    ...at(
      [[inHome("", "CLAUDE_CONFIG_DIR"), ".claude.json"]],
      STATE_FILE,
      "`mcpServers` and `projects.*.mcpServers`; account data and history are skipped",
      readState,
    ),
    ...at(
      [["project", ".mcp.json"], ...CLAUDE_MANAGED.map((root): Place => [root, "managed-mcp.json"])],
      JSON_FILE,
      "MCP servers",
      (file) => addServers(file, wrappedOrBare(file, "mcpServers")),
    ),
    ...at(
      [[CLAUDE_HOME, "plugins/installed_plugins.json"]],
      JSON_FILE,
      `where plugins are installed; from there ${PLUGIN_PARTS}, mods, settings, skills, subagents and commands, and its entry in the marketplace that \`known_marketplaces.json\` locates`,
      readInstalled,
    ),
    ...folders(
      inClaudeFolders("skills/*"),
      `where it holds \`${MANIFEST}\`, the same as from an installed plugin`,
      (site, folder) => {
        if (kindOf(site, join(folder, MANIFEST)) !== "missing") readPlugin(site, folder, PLUGINS);
      },
    ),
    ...pluginsAt([[CLAUDE_HOME, "dev-mods/*/*"]], PLUGINS),
    ...MARKDOWN_KINDS.flatMap(({ key, pattern, read }) =>
      at(
        inClaudeFolders(`${key}/${pattern}`),
        MARKDOWN_FILE,
        "hooks, MCP servers and a bypassing `permissionMode` in front matter, and inline shell; no prose",
        read,
      ),
    ),
  ],
};

const PACKAGED = {
  win32: "~/AppData/Local/Packages",
  moved: [{ variable: "LOCALAPPDATA", append: "Packages", only: "win32" } as const],
};

export const claudeDesktop: Reader = {
  tool: "claude-desktop",
  title: "Claude Desktop",
  ignores: "Preferences, and `.mcpb` bundles, which are installed elsewhere.",
  locations: at(
    [
      [inAppData("Claude"), "claude_desktop_config.json"],
      [PACKAGED, "Claude_*/LocalCache/Roaming/Claude/claude_desktop_config.json"],
    ],
    JSON_FILE,
    "MCP servers",
    serversAt("mcpServers"),
  ),
};
