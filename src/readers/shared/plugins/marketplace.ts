// Reads plugin marketplaces. A marketplace has a catalogue file, with one listing for each plugin. If the marketplace
// is a local folder, the tool loads enabled plugins straight from that folder, without installing them.

import { basename, dirname, resolve, resolveWithHome } from "../../../machine/paths.ts";
import { createWorkTreeFinder } from "../../../machine/work-tree.ts";
import { memo } from "../../../memo.ts";
import { lookUp, Table, toList, toStringList, type Value } from "../../../parsers/common/value.ts";
import { fileLocations, type RootedPath, rootedPaths } from "../../api/locations.ts";
import { createChildContext, type ReadContext, type SettingsFile, withContext } from "../../api/read-context.ts";
import { type Results, requestFiles } from "../../api/results.ts";
import type { Location, Reader } from "../../api/tool.ts";
import { JSON_FILE } from "../formats/formats.ts";
import { readCommand, readMembers } from "../hooks/handler.ts";
import { createRuns } from "../hooks/handler-commands.ts";
import { listEnabledNames, readEnabledNames } from "../hooks/switches.ts";
import { renderValue } from "../values/render.ts";
import { PLUGIN_DESCRIPTION, type PluginLayout, readPlugin, readPluginComponents } from "./plugin.ts";

const MARKETPLACE_KEYS = ["extraKnownMarketplaces", "additionalMarketplaces"];

export interface MarketplaceLayout {
  /** The possible paths of the catalogue file within a marketplace's folder. */
  catalogues: readonly string[];
  plugins: PluginLayout;
}

/** A marketplace that is a local folder or file, and the settings file that declares it. */
export interface LocalMarketplace {
  name: string;
  path: string;
  file: SettingsFile;
}

/** Reports the plugins that a settings file enables, and the marketplaces that it adds. */
export function* readPluginSwitches(file: SettingsFile): Results {
  yield* readEnabledNames(file, "enabledPlugins");
  for (const event of MARKETPLACE_KEYS) {
    const header = { when: "auto", event } as const;
    yield* readMembers(file, header, lookUp(file.root, [event]), function* (name, { value, offset }) {
      const source = getSource(value) ?? value;
      const runs = () => listFetchCommands(source).flatMap((command) => createRuns(file.context, command));
      const fields = Table.of({ value });
      yield { kind: "finding", file, offset, ...header, name, type: "switch", fields, text: renderValue(source), runs };
      for (const root of source instanceof Table ? toList(source.get("plugins")) : [])
        if (root instanceof Table) yield* readFetchCommands({ ...file, root });
    });
  }
}

function getSource(value: Value | undefined): Value | undefined {
  return value instanceof Table ? value.get("source") : undefined;
}

function listFetchCommands(source: Value): string[] {
  return source instanceof Table ? ["command", "headersHelper"].flatMap((key) => source.string(key) ?? []) : [];
}

/**
 * Reads the commands that fetch a plugin or marketplace, whose definition is `definition.root`. They run in the home
 * folder in every session.
 */
export function* readFetchCommands(definition: SettingsFile, name = definition.root.string("name")): Results {
  const file = withContext(definition, { cwds: [definition.context.machine.home] });
  for (const key of ["source.command", "source.headersHelper", "headersHelper"])
    yield* readCommand(file, { when: "start", event: key, name }, lookUp(file.root, key.split(".")));
}

/**
 * Picks the local marketplaces from an object of marketplaces by name. A relative path may have several meanings, so it
 * is resolved against the location's root and either the home folder or the project's work tree and main checkout.
 */
export function findLocalMarketplaces(file: SettingsFile, table: Table | undefined): LocalMarketplace[] {
  const { machine, project, base } = file.context;
  return [...(table ?? [])].flatMap(([name, value]) => {
    const source = getSource(value);
    if (!(source instanceof Table) || !["directory", "file", "local"].includes(source.string("source") ?? ""))
      return [];
    const tree = project === undefined ? undefined : createWorkTreeFinder(machine)(project);
    const folders = project === undefined ? [base, machine.home] : [base, tree?.root ?? base, tree?.main ?? base];
    const paths = folders.map((folder) => resolveWithHome(machine, folder, source.string("path") ?? "."));
    return [...new Set(paths)].map((path) => ({ name, path, file }));
  });
}

function findDeclaredMarketplaces(file: SettingsFile): LocalMarketplace[] {
  return MARKETPLACE_KEYS.flatMap((key) => findLocalMarketplaces(file, file.root.table(key)));
}

/** Splits `name@marketplace` at its last `@`. */
export function splitPluginId(id: string): [name: string, marketplace: string] {
  const [name = "", marketplace = ""] = id.split(/@(?=[^@]*$)/);
  return [name, marketplace];
}

/** Opens a catalogue, and passes its listings by name to `readListings`. `base` is the file or its marketplace. */
export function* readCatalogue(
  context: ReadContext,
  base: string,
  catalogues: readonly string[],
  readListings: (listings: Map<string, SettingsFile[]>) => Results,
): Results {
  const read = (files: SettingsFile[]): Results => {
    const listings = new Map<string, SettingsFile[]>();
    for (const listing of files.flatMap(getListings))
      memo(listings, listing.root.string("name") ?? "", () => []).push(listing);
    return readListings(listings);
  };
  for (const pattern of context.machine.files.kind(base) === "file" ? [""] : catalogues)
    yield { kind: "files", context, base, pattern, format: JSON_FILE, read };
}

/** Returns each listing as a file of its own, with the catalogue's `metadata.pluginRoot` copied into it. */
function getListings(catalogue: SettingsFile): SettingsFile[] {
  const pluginRoot = catalogue.root.table("metadata")?.string("pluginRoot") ?? ".";
  const tables = toList(catalogue.root.get("plugins")).filter((listing) => listing instanceof Table);
  return tables.map((table) => ({ ...catalogue, root: table.copy().set("pluginRoot", pluginRoot) }));
}

/** Returns the folders in which a listed plugin may be. The result is empty if the plugin's source is not local. */
function findPluginRoots({ root: listing, context }: SettingsFile, folder: string): string[] {
  const source = listing.table("source");
  const path = listing.string("source") ?? (source?.get("source") === "local" ? source.string("path") : undefined);
  const candidates = path === undefined ? [] : [path, `${listing.string("pluginRoot")}/${path}`];
  return [...new Set(candidates.map((candidate) => resolve(context.machine.platform, folder, candidate)))];
}

/** Returns the names of the plugins that a manifest or a listing depends on, without their marketplaces. */
function listDependencies({ root }: SettingsFile): string[] {
  const ids = toList(root.get("dependencies")).flatMap((dependency) =>
    toStringList(dependency instanceof Table ? dependency.get("name") : dependency),
  );
  return ids.map((id) => splitPluginId(id)[0]);
}

/**
 * Reads the named plugins, and the plugins that they depend on, from a local marketplace's folder.
 * `getPluginContext` supplies the context and the label for each plugin.
 */
function readLocalPlugins(
  { path, file }: LocalMarketplace,
  names: readonly string[],
  { catalogues, plugins }: MarketplaceLayout,
  getPluginContext: (name: string) => { context: ReadContext; label?: string },
): Results {
  const [first] = names;
  if (first === undefined) return [];
  const isFile = file.context.machine.files.kind(path) === "file";
  // If the path is the catalogue file, that may be at the marketplace's root or in a hidden folder one level below.
  const folders = isFile
    ? [dirname(path), ...(basename(dirname(path)).startsWith(".") ? [dirname(dirname(path))] : [])]
    : [path];
  return readCatalogue(getPluginContext(first).context, path, catalogues, function* (listings) {
    const wanted = new Set(names);
    const addDependencies = (manifest: SettingsFile): Results => {
      for (const name of listDependencies(manifest)) wanted.add(name);
      return [];
    };
    for (const name of wanted) {
      const { context: pluginContext, label } = getPluginContext(name);
      for (const listing of listings.get(name) ?? []) {
        const context = createChildContext({ ...listing, context: pluginContext });
        const roots = folders.flatMap((folder) => findPluginRoots(listing, folder));
        yield* readFetchCommands({ ...listing, context: pluginContext });
        addDependencies(listing);
        for (const root of roots) {
          yield* readPlugin(context, { root, label }, plugins, [listing]);
          for (const manifest of plugins.manifests)
            yield requestFiles({ ...context, plugin: { root, label } }, root, manifest, JSON_FILE, addDependencies);
        }
      }
    }
  });
}

/** The local marketplaces and enabled plugins of several settings files together. */
export interface PluginDeclarations {
  marketplaces: LocalMarketplace[];
  /** Maps each enabled `name@marketplace` to a file that enables it. */
  enabled: Map<string, SettingsFile>;
}

export function collectPluginDeclarations(files: readonly SettingsFile[]): PluginDeclarations {
  const enabled = files.flatMap((file) =>
    listEnabledNames(file.root.get("enabledPlugins")).map((id) => [id, file] as const),
  );
  return { marketplaces: files.flatMap(findDeclaredMarketplaces), enabled: new Map(enabled) };
}

/**
 * Reads the enabled plugins of local marketplaces. A project may enable a plugin from the user's marketplace, or
 * declare the marketplace of a plugin that the user enables, so both combinations are read. A plugin that the user's
 * settings load by themselves is left to the user scope.
 */
export function* readEnabledLocalPlugins(
  scopeDeclarations: PluginDeclarations,
  userDeclarations: PluginDeclarations,
  layout: MarketplaceLayout,
  getPluginContext: (context: ReadContext, id: string) => { context: ReadContext; label?: string } = (context) => ({
    context,
  }),
): Results {
  const enabledOnlyInScope = new Map(
    [...scopeDeclarations.enabled].filter(([id]) => !userDeclarations.enabled.has(id)),
  );
  const pairs = [
    ...scopeDeclarations.marketplaces.map(
      (marketplace) =>
        [marketplace, new Map([...userDeclarations.enabled, ...scopeDeclarations.enabled]), true] as const,
    ),
    ...userDeclarations.marketplaces.map((marketplace) => [marketplace, enabledOnlyInScope, false] as const),
  ];
  for (const [marketplace, enabled, isDeclaredInScope] of pairs) {
    const names = [...enabled.keys()]
      .map(splitPluginId)
      .flatMap(([name, from]) => (from === marketplace.name ? [name] : []));
    yield* readLocalPlugins(marketplace, names, layout, (name) => {
      const id = `${name}@${marketplace.name}`;
      const from = (isDeclaredInScope ? undefined : enabled.get(id)) ?? marketplace.file;
      return getPluginContext(createChildContext(from), id);
    });
  }
}

export const LOCAL_PLUGINS_DESCRIPTION = "the enabled plugins of each local marketplace, from the marketplace's folder";

/** Returns a `Reader.combine` function for a tool that combines its settings files only to find local plugins. */
export function createLocalPluginCombiner(layout: MarketplaceLayout): Reader["combine"] {
  return (files, _context, userFiles) =>
    readEnabledLocalPlugins(collectPluginDeclarations(files), collectPluginDeclarations(userFiles.flat()), layout);
}

/** Reads a plugin in the repository that publishes it. The project in which it will run is unknown. */
function readPublishedPlugin(
  context: ReadContext,
  root: string,
  layout: PluginLayout,
  listings?: SettingsFile[],
): Results {
  return readPlugin({ ...context, project: undefined }, { root }, layout, listings);
}

/** Declares the plugins that a git revision publishes: folders with a manifest, and local plugins in a catalogue. */
export function publishedPluginLocations(
  manifests: readonly string[],
  catalogues: readonly string[],
  layout: PluginLayout,
): Location[] {
  const repositoryPaths = (paths: readonly string[]): RootedPath[] => rootedPaths("repository", ...paths);
  function* readListedPlugins(file: SettingsFile): Results {
    const { context } = file;
    for (const listing of getListings(file)) {
      const roots = findPluginRoots(listing, context.base);
      yield* readFetchCommands(listing);
      // For a plugin that is hosted elsewhere, only the listing can be read. The catalogue's own path serves as the
      // plugin's root, because no file can exist below it.
      if (roots.length === 0) yield* readPluginComponents(context, file.path, layout, [listing]);
      for (const root of roots) yield* readPublishedPlugin(context, root, layout, [listing]);
    }
  }
  return [
    ...fileLocations(repositoryPaths(manifests), JSON_FILE, `in \`diff\`, ${PLUGIN_DESCRIPTION}`, ({ context }) =>
      readPublishedPlugin(context, context.base, layout),
    ),
    ...fileLocations(
      repositoryPaths(catalogues),
      JSON_FILE,
      "in `diff`, the listed plugins that are in the same repository, and anything that a listing defines inline",
      readListedPlugins,
    ),
  ];
}
