// The inside of one plugin. Each kind of component has a default file, and the manifest may give a path, an inline
// value or a list of either.
import { type Found, listOf, lookUp, Table } from "../../formats/value.ts";
import { basename, dirname, extension, resolve } from "../../machine/paths.ts";
import { JSON_FILE } from "./formats.ts";
import { readCommand, unknownShape } from "./handler.ts";
import { type HookRules, readHooks } from "./hook-table.ts";
import { at, foldersAt, type Place, under } from "./places.ts";
import { eachFile, type Results } from "./results.ts";
import { readServers, wrappedOrBare } from "./servers.ts";
import { onwardFrom, type Plugin, type SettingsFile, type Site } from "./site.ts";
import type { Format, Location } from "./tool.ts";

export interface PluginRules {
  /** The first that exists is the manifest. */
  manifests: readonly string[];
  hooks: HookRules;
  hookFiles?: readonly string[];
  mcpFiles: readonly string[];
  /** The manifest's components are added to the default files. Otherwise they replace them. */
  keepsDefaults?: boolean;
  /** Commands start in the project. Otherwise they may start there or in the plugin. */
  startsInProject?: boolean;
  /** What else a file of hooks holds, and what else the plugin does. */
  besideHooks?(file: SettingsFile): Results;
  more?(site: Site, root: string, manifests: SettingsFile[]): Results;
}

export const PLUGIN_PARTS = "each plugin's manifest, hooks, MCP and LSP servers and monitors";

/** monitors.json is a list, which is read as if it stood under the manifest's key. */
const MONITORS_FILE: Format = {
  read: (bytes) =>
    JSON_FILE.read(bytes).map((reading) =>
      Array.isArray(reading.value) ? { ...reading, value: Table.of({ monitors: reading.value }) } : reading,
    ),
};

interface Component {
  key: string;
  defaults: readonly string[];
  format: Format;
  /** `file.root` is a component's file, or the same content given inline. */
  read(file: SettingsFile): Results;
}

function* readMonitors(file: SettingsFile): Results {
  const { value: list, offset } = wrappedOrBare(file, "monitors");
  for (const value of listOf(list)) {
    const name = value instanceof Table ? value.string("name") : undefined;
    yield* readCommand(file, { when: "start", event: "monitor", name }, { value, offset });
  }
}

function componentsOf({ hooks, hookFiles = ["hooks/hooks.json"], mcpFiles, besideHooks }: PluginRules): Component[] {
  const notEvents = [...(hooks.notEvents ?? []), "modules", "description", "version"];
  const readPluginHooks = (file: SettingsFile): Results => [
    ...readHooks(file, file.root.has("hooks") ? hooks : { ...hooks, notEvents }, wrappedOrBare(file, "hooks")),
    ...(besideHooks?.(file) ?? []),
  ];
  const servers = (key: string, event: string, defaults: readonly string[]): Component => {
    return { key, defaults, format: JSON_FILE, read: (file) => readServers(file, wrappedOrBare(file, key), event) };
  };
  return [
    { key: "hooks", defaults: hookFiles, format: JSON_FILE, read: readPluginHooks },
    servers("mcpServers", "mcpServer", mcpFiles),
    servers("lspServers", "lspServer", [".lsp.json"]),
    { key: "monitors", defaults: ["monitors/monitors.json"], format: MONITORS_FILE, read: readMonitors },
  ];
}

function rootVariables({ tools }: Site): string[] {
  return tools.flatMap(({ variables }) => variables?.plugin ?? []);
}

/** `listings` are the plugin's entries in a marketplace, which may carry the same keys as a manifest. */
export function readPlugin(outer: Site, plugin: Plugin, rules: PluginRules, listings: SettingsFile[] = []): Results {
  const { root } = plugin;
  const variables = Object.fromEntries(rootVariables(outer).map((name) => [name, root]));
  const read = (site: Site): Results =>
    withManifest(site, root, rules.manifests, (own) =>
      readParts(site, root, rules, [...own, ...listings.map((listing) => ({ ...listing, site }))]),
    );
  const cwds = rules.startsInProject ? undefined : [root, "."];
  return [{ kind: "plugin", site: { ...outer, plugin, variables, cwds }, root, read }];
}

function withManifest(
  site: Site,
  base: string,
  [pattern, ...others]: readonly string[],
  then: (manifest: SettingsFile[]) => Results,
): Results {
  if (pattern === undefined) return then([]);
  const read = (files: SettingsFile[]): Results =>
    files.length > 0 ? then(files) : withManifest(site, base, others, then);
  return [{ kind: "files", site, base, pattern, format: JSON_FILE, read }];
}

function* readParts(site: Site, root: string, rules: PluginRules, manifests: SettingsFile[]): Results {
  for (const component of componentsOf(rules)) {
    const declared = manifests.flatMap((manifest): [SettingsFile, Found][] => {
      const found = [lookUp(manifest.root, [component.key]), lookUp(manifest.root, ["experimental", component.key])];
      return found.flatMap((one) => (one && listOf(one.value).length > 0 ? [[manifest, one]] : []));
    });
    for (const [manifest, found] of declared) yield* readDeclared(manifest, root, component, found);
    if (declared.length > 0 && !rules.keepsDefaults) continue;
    for (const path of component.defaults) yield eachFile(site, root, path, component.format, component.read);
  }
  if (rules.more) yield* rules.more(site, root, manifests);
}

/** A path as a manifest writes it. */
export function pathInPlugin(site: Site, root: string, written: string): string {
  const prefix = rootVariables(site)
    .map((name) => `\${${name}}`)
    .find((variable) => written.startsWith(variable));
  return resolve(site.machine.platform, root, prefix ? `.${written.slice(prefix.length)}` : written);
}

function* readDeclared(manifest: SettingsFile, root: string, component: Component, declared: Found): Results {
  const { key, format, read } = component;
  for (const value of listOf(declared.value)) {
    const isPath = typeof value === "string" && !value.includes("://") && !["mcpb", "dxt"].includes(extension(value));
    if (value instanceof Table) yield* read({ ...manifest, root: value });
    else if (!isPath) yield* unknownShape(manifest, { when: "start", event: key }, { ...declared, value });
    else {
      const path = pathInPlugin(manifest.site, root, value);
      yield { ...eachFile(onwardFrom(manifest), path, "", format, read), namedIn: root };
    }
  }
}

/** Plugins that stay in one folder, and so need no label. */
export function pluginsAt(places: readonly Place[], rules: PluginRules): Location[] {
  return foldersAt(places, PLUGIN_PARTS, (site, root) => readPlugin(site, { root }, rules));
}

/** A plugin in its own repository. The project that it will run in is somebody else's. */
function readSource(site: Site, root: string, rules: PluginRules, listings?: SettingsFile[]): Results {
  return readPlugin({ ...site, project: undefined }, { root }, rules, listings);
}

/** The plugins that a repository publishes: those with one of these manifests, and those that a marketplace lists in it. */
export function published(
  manifests: readonly string[],
  marketplaces: readonly string[],
  rules: PluginRules,
): Location[] {
  const inRepository = (paths: readonly string[]): Place[] => under("repository", ...paths);
  function* readListed(file: SettingsFile): Results {
    const { site, root: catalogue } = file;
    const prefix = catalogue.table("metadata")?.string("pluginRoot") ?? ".";
    for (const listing of listOf(catalogue.get("plugins"))) {
      if (!(listing instanceof Table)) continue;
      const source = listing.table("source");
      const path = listing.string("source") ?? (source?.get("source") === "local" ? source.string("path") : undefined);
      const own = { ...file, root: listing };
      // Of a plugin that is elsewhere, only what its listing holds is here. Nothing can be under the catalogue's own path.
      if (path === undefined) yield* readParts(site, file.path, rules, [own]);
      else
        for (const root of new Set(
          [path, `${prefix}/${path}`].map((one) => resolve(site.machine.platform, site.base, one)),
        ))
          yield* readSource(site, root, rules, [own]);
    }
  }
  return [
    ...at(inRepository(manifests), JSON_FILE, `in \`diff\`, ${PLUGIN_PARTS}`, ({ site }) =>
      readSource(site, site.base, rules),
    ),
    ...at(
      inRepository(marketplaces),
      JSON_FILE,
      "in `diff`, the plugins that it lists in the same repository, and what any listing itself holds",
      readListed,
    ),
  ];
}

/** The label of a plugin cached in `<marketplace>/<name>`. */
export function cachedLabel({ tool }: Site, folder: string): string {
  return `${tool.name}-plugin:${basename(folder)}@${basename(dirname(folder))}`;
}
