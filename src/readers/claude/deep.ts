// Claude Code under --deep: switches and MCP servers, and where its plugins, skills, subagents and commands are.
import { decodings } from "../../formats/decode.ts";
import type { Selection } from "../../formats/jsonc/parser.ts";
import { lookUp, Table, type Value } from "../../formats/value.ts";
import { MIB } from "../../machine/machine.ts";
import { join, resolve } from "../../machine/paths.ts";
import { render } from "../kit/describe.ts";
import { readEnv } from "../kit/env.ts";
import { JSON_FILE, readJson } from "../kit/formats.ts";
import { MARKDOWN_FILE } from "../kit/front-matter.ts";
import { readMembers } from "../kit/handler.ts";
import { runsAt } from "../kit/launch.ts";
import { at, foldersAt, inHome, type Place } from "../kit/places.ts";
import { PLUGIN_PARTS, pluginsAt, published, readPlugin } from "../kit/plugin.ts";
import type { Results } from "../kit/results.ts";
import { readServers, serversAt, wrappedOrBare } from "../kit/servers.ts";
import { type SettingsFile, sourceOf, withSite } from "../kit/site.ts";
import { isOn, readEnabled, readSwitch } from "../kit/switches.ts";
import type { Format, Reader } from "../kit/tool.ts";
import { HOME, MANAGED, SETTINGS } from "./index.ts";
import { MANIFEST, PLUGINS, readInstalled } from "./plugins.ts";
import { MARKDOWN_KINDS } from "./skills.ts";

const SERVERS: Selection = new Map([["mcpServers", "all"]]);
const SERVERS_ONLY: Selection = new Map<string, Selection>([...SERVERS, ["projects", new Map([["*", SERVERS]])]]);

/** ~/.claude.json holds account data and grows large, so nothing but its servers is ever built. */
const STATE_FILE: Format = {
  maxBytes: 256 * MIB,
  read: (bytes) => decodings(bytes).flatMap((text) => readJson(text, SERVERS_ONLY)),
};

function* readState(file: SettingsFile): Results {
  const { machine } = file.site;
  yield* serversAt("mcpServers")(file);
  for (const [written, project] of file.root.table("projects") ?? []) {
    const servers = project instanceof Table ? lookUp(project, ["mcpServers"]) : undefined;
    if (!servers || !isOn(servers.value)) continue;
    const onlyIn = resolve(machine.platform, machine.home, written);
    yield* readServers(withSite(file, { onlyIn }), servers, "mcpServer", sourceOf(machine, onlyIn));
  }
}

function* readSwitches(file: SettingsFile): Results {
  yield* readEnv(file, "env", lookUp(file.root, ["env"]));
  yield* readSwitch(file, "enableAllProjectMcpServers");
  yield* readSwitch(file, "skipDangerousModePermissionPrompt");
  yield* readSwitch(file, "permissions.defaultMode", (mode) => mode === "bypassPermissions");
  for (const key of ["enabledPlugins", "enabledMcpjsonServers", "prependPlugins", "appendPlugins"])
    yield* readEnabled(file, key);
  yield* serversAt("managedMcpServers")(file);
  for (const event of ["extraKnownMarketplaces", "additionalMarketplaces"]) yield* readMarketplaces(file, event);
}

function readMarketplaces(file: SettingsFile, event: string): Results {
  const heading = { when: "auto", event } as const;
  return readMembers(file, heading, lookUp(file.root, [event]), (name, { value, offset }) => {
    const source = (value instanceof Table ? value.get("source") : undefined) ?? value;
    const runs = () => commandsIn(source).flatMap((command) => runsAt(file.site, command));
    const fields = Table.of({ value });
    return [{ kind: "finding", file, offset, ...heading, name, type: "switch", fields, text: render(source), runs }];
  });
}

function commandsIn(source: Value): string[] {
  return source instanceof Table ? ["command", "headersHelper"].flatMap((key) => source.string(key) ?? []) : [];
}

function inBothFolders(path: string): Place[] {
  return [
    [HOME, path],
    ["project", `.claude/${path}`],
  ];
}

export const reader: Reader = {
  ignores:
    "Permission rules, other `env` keys, prose, cached versions that are not installed, and catalogue entries of plugins that are not.",
  locations: [
    ...at(
      SETTINGS,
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
      [["project", ".mcp.json"], ...MANAGED.map((root): Place => [root, "managed-mcp.json"])],
      JSON_FILE,
      "MCP servers",
      (file) => readServers(file, wrappedOrBare(file, "mcpServers")),
    ),
    ...at(
      [[HOME, "plugins/installed_plugins.json"]],
      JSON_FILE,
      `where plugins are installed; from there ${PLUGIN_PARTS}, mods, settings, skills, subagents and commands, and its entry in the marketplace that \`known_marketplaces.json\` locates`,
      readInstalled,
    ),
    ...foldersAt(
      inBothFolders("skills/*"),
      `where it holds \`${MANIFEST}\`, the same as from an installed plugin`,
      (site, root) => (site.machine.files.kind(join(root, MANIFEST)) ? readPlugin(site, { root }, PLUGINS) : []),
    ),
    ...pluginsAt([[HOME, "dev-mods/*/*"]], PLUGINS),
    ...published([MANIFEST], [".claude-plugin/marketplace.json"], PLUGINS),
    ...MARKDOWN_KINDS.flatMap(({ key, pattern, read }) =>
      at(
        inBothFolders(`${key}/${pattern}`),
        MARKDOWN_FILE,
        "hooks, MCP servers and a bypassing `permissionMode` in front matter, and inline shell; no prose",
        read,
      ),
    ),
  ],
};
