// Reads plugin marketplaces. A marketplace has a catalogue file, with one listing for each plugin. If the marketplace
// is a local folder, the tool loads enabled plugins straight from that folder, without installing them.

import { basename, dirname, resolve, resolveOn } from "../../../machine/paths.ts";
import { workTreesOn } from "../../../machine/work-tree.ts";
import { memo } from "../../../memo.ts";
import { listOf, lookUp, stringsOf, Table, type Value } from "../../../parsers/value.ts";
import { at, type Place, under } from "../../api/locations.ts";
import { contextNamedBy, type ReadContext, type SettingsFile, withContext } from "../../api/read-context.ts";
import { eachFile, type Results } from "../../api/results.ts";
import type { Location, Reader } from "../../api/tool.ts";
import { JSON_FILE } from "../formats/formats.ts";
import { readCommand, readMembers } from "../hooks/handler.ts";
import { runsAt } from "../hooks/launch.ts";
import { enabledIn, readEnabled } from "../hooks/switches.ts";
import { render } from "../values/describe.ts";
import { PLUGIN_PARTS, type PluginLayout, readParts, readPlugin } from "./plugin.ts";

const KEYS = ["extraKnownMarketplaces", "additionalMarketplaces"];

export interface MarketplaceLayout {
  /** The possible paths of the catalogue file within a marketplace's folder. */
  catalogues: readonly string[];
  plugins: PluginLayout;
}

/** A marketplace that is a local folder or file, and the settings file that declares it. */
export interface Market {
  name: string;
  path: string;
  file: SettingsFile;
}

/** Reports the plugins that a settings file enables, and the marketplaces that it adds. */
export function* readPluginSwitches(file: SettingsFile): Results {
  yield* readEnabled(file, "enabledPlugins");
  for (const event of KEYS) {
    const heading = { when: "auto", event } as const;
    yield* readMembers(file, heading, lookUp(file.root, [event]), function* (name, { value, offset }) {
      const source = sourceIn(value) ?? value;
      const runs = () => commandsIn(source).flatMap((command) => runsAt(file.context, command));
      const fields = Table.of({ value });
      yield { kind: "finding", file, offset, ...heading, name, type: "switch", fields, text: render(source), runs };
      for (const root of source instanceof Table ? listOf(source.get("plugins")) : [])
        if (root instanceof Table) yield* readSourceCommands({ ...file, root });
    });
  }
}

function sourceIn(value: Value | undefined): Value | undefined {
  return value instanceof Table ? value.get("source") : undefined;
}

function commandsIn(source: Value): string[] {
  return source instanceof Table ? ["command", "headersHelper"].flatMap((key) => source.string(key) ?? []) : [];
}

/**
 * Reads the commands that fetch a plugin or marketplace, whose definition is `definition.root`. They run in the home
 * folder in every session.
 */
export function* readSourceCommands(outer: SettingsFile, name = outer.root.string("name")): Results {
  const file = withContext(outer, { cwds: [outer.context.machine.home] });
  for (const key of ["source.command", "source.headersHelper", "headersHelper"])
    yield* readCommand(file, { when: "start", event: key, name }, lookUp(file.root, key.split(".")));
}

/**
 * Picks the local marketplaces from an object of marketplaces by name. A relative path may have several meanings, so it
 * is resolved against the location's root and either the home folder or the project's work tree and main checkout.
 */
export function marketsIn(file: SettingsFile, table: Table | undefined): Market[] {
  const { machine, project, base } = file.context;
  return [...(table ?? [])].flatMap(([name, value]) => {
    const source = sourceIn(value);
    if (!(source instanceof Table) || !["directory", "file", "local"].includes(source.string("source") ?? ""))
      return [];
    const tree = project === undefined ? undefined : workTreesOn(machine)(project);
    const folders = project === undefined ? [base, machine.home] : [base, tree?.root ?? base, tree?.main ?? base];
    const paths = folders.map((folder) => resolveOn(machine, folder, source.string("path") ?? "."));
    return [...new Set(paths)].map((path) => ({ name, path, file }));
  });
}

function declaredMarkets(file: SettingsFile): Market[] {
  return KEYS.flatMap((key) => marketsIn(file, file.root.table(key)));
}

/** Splits `name@marketplace` at its last `@`. */
export function partsOf(id: string): [name: string, market: string] {
  const [name = "", market = ""] = id.split(/@(?=[^@]*$)/);
  return [name, market];
}

/** Opens a catalogue, and passes its listings by name to `readListings`. `base` is the file or its marketplace. */
export function* withCatalogue(
  context: ReadContext,
  base: string,
  catalogues: readonly string[],
  then: (listings: Map<string, SettingsFile[]>) => Results,
): Results {
  const read = (files: SettingsFile[]): Results => {
    const listings = new Map<string, SettingsFile[]>();
    for (const listing of files.flatMap(listingsIn))
      memo(listings, listing.root.string("name") ?? "", () => []).push(listing);
    return then(listings);
  };
  for (const pattern of context.machine.files.kind(base) === "file" ? [""] : catalogues)
    yield { kind: "files", context, base, pattern, format: JSON_FILE, read };
}

/** Returns each listing as a file of its own, with the catalogue's `metadata.pluginRoot` copied into it. */
function listingsIn(catalogue: SettingsFile): SettingsFile[] {
  const pluginRoot = catalogue.root.table("metadata")?.string("pluginRoot") ?? ".";
  const tables = listOf(catalogue.root.get("plugins")).filter((listing) => listing instanceof Table);
  return tables.map((table) => ({ ...catalogue, root: table.copy().set("pluginRoot", pluginRoot) }));
}

/** Returns the folders in which a listed plugin may be. The result is empty if the plugin's source is not local. */
function rootsOf({ root: listing, context }: SettingsFile, folder: string): string[] {
  const source = listing.table("source");
  const path = listing.string("source") ?? (source?.get("source") === "local" ? source.string("path") : undefined);
  const written = path === undefined ? [] : [path, `${listing.string("pluginRoot")}/${path}`];
  return [...new Set(written.map((one) => resolve(context.machine.platform, folder, one)))];
}

/** Returns the names of the plugins that a manifest or a listing depends on, without their marketplaces. */
function dependenciesOf({ root }: SettingsFile): string[] {
  const ids = listOf(root.get("dependencies")).flatMap((one) =>
    stringsOf(one instanceof Table ? one.get("name") : one),
  );
  return ids.map((id) => partsOf(id)[0]);
}

/**
 * Reads the named plugins, and the plugins that they depend on, from a local marketplace's folder.
 * `getPluginContext` supplies the context and the label for each plugin.
 */
function readInPlace(
  { path, file }: Market,
  names: readonly string[],
  { catalogues, plugins }: MarketplaceLayout,
  contextOf: (name: string) => { context: ReadContext; label?: string },
): Results {
  const [first] = names;
  if (first === undefined) return [];
  const isFile = file.context.machine.files.kind(path) === "file";
  // If the path is the catalogue file, that may be at the marketplace's root or in a hidden folder one level below.
  const folders = isFile
    ? [dirname(path), ...(basename(dirname(path)).startsWith(".") ? [dirname(dirname(path))] : [])]
    : [path];
  return withCatalogue(contextOf(first).context, path, catalogues, function* (listings) {
    const wanted = new Set(names);
    const want = (manifest: SettingsFile): Results => {
      for (const name of dependenciesOf(manifest)) wanted.add(name);
      return [];
    };
    for (const name of wanted) {
      const { context: outer, label } = contextOf(name);
      for (const listing of listings.get(name) ?? []) {
        const context = contextNamedBy({ ...listing, context: outer });
        const roots = folders.flatMap((folder) => rootsOf(listing, folder));
        yield* readSourceCommands({ ...listing, context: outer });
        want(listing);
        for (const root of roots) {
          yield* readPlugin(context, { root, label }, plugins, [listing]);
          for (const manifest of plugins.manifests)
            yield eachFile({ ...context, plugin: { root, label } }, root, manifest, JSON_FILE, want);
        }
      }
    }
  });
}

/** The local marketplaces and enabled plugins of several settings files together. */
export interface Declared {
  markets: Market[];
  /** Maps each enabled `name@marketplace` to a file that enables it. */
  enabled: Map<string, SettingsFile>;
}

export function declaredIn(files: readonly SettingsFile[]): Declared {
  const enabled = files.flatMap((file) => enabledIn(file.root.get("enabledPlugins")).map((id) => [id, file] as const));
  return { markets: files.flatMap(declaredMarkets), enabled: new Map(enabled) };
}

/**
 * Reads the enabled plugins of local marketplaces. A project may enable a plugin from the user's marketplace, or
 * declare the marketplace of a plugin that the user enables, so both combinations are read. A plugin that the user's
 * settings load by themselves is left to the user scope.
 */
export function* readEnabledInPlace(
  own: Declared,
  users: Declared,
  rules: MarketplaceLayout,
  describe: (context: ReadContext, id: string) => { context: ReadContext; label?: string } = (context) => ({ context }),
): Results {
  const fromUsers = new Map([...own.enabled].filter(([id]) => !users.enabled.has(id)));
  const pairs = [
    ...own.markets.map((market) => [market, new Map([...users.enabled, ...own.enabled]), true] as const),
    ...users.markets.map((market) => [market, fromUsers, false] as const),
  ];
  for (const [market, enabled, isOwn] of pairs) {
    const names = [...enabled.keys()].map(partsOf).flatMap(([name, from]) => (from === market.name ? [name] : []));
    yield* readInPlace(market, names, rules, (name) => {
      const id = `${name}@${market.name}`;
      const from = (isOwn ? undefined : enabled.get(id)) ?? market.file;
      return describe(contextNamedBy(from), id);
    });
  }
}

export const IN_PLACE = "the enabled plugins of each local marketplace, from the marketplace's folder";

/** Returns a `Reader.combine` function for a tool that combines its settings files only to find local plugins. */
export function enabledInPlace(rules: MarketplaceLayout): Reader["combine"] {
  return (files, _context, usersFiles) => readEnabledInPlace(declaredIn(files), declaredIn(usersFiles.flat()), rules);
}

/** Reads a plugin in the repository that publishes it. The project in which it will run is unknown. */
function readSource(context: ReadContext, root: string, rules: PluginLayout, listings?: SettingsFile[]): Results {
  return readPlugin({ ...context, project: undefined }, { root }, rules, listings);
}

/** Declares the plugins that a git revision publishes: folders with a manifest, and local plugins in a catalogue. */
export function published(
  manifests: readonly string[],
  catalogues: readonly string[],
  rules: PluginLayout,
): Location[] {
  const inRepository = (paths: readonly string[]): Place[] => under("repository", ...paths);
  function* readListed(file: SettingsFile): Results {
    const { context } = file;
    for (const listing of listingsIn(file)) {
      const roots = rootsOf(listing, context.base);
      yield* readSourceCommands(listing);
      // For a plugin that is hosted elsewhere, only the listing can be read. The catalogue's own path serves as the
      // plugin's root, because no file can exist below it.
      if (roots.length === 0) yield* readParts(context, file.path, rules, [listing]);
      for (const root of roots) yield* readSource(context, root, rules, [listing]);
    }
  }
  return [
    ...at(inRepository(manifests), JSON_FILE, `in \`diff\`, ${PLUGIN_PARTS}`, ({ context }) =>
      readSource(context, context.base, rules),
    ),
    ...at(
      inRepository(catalogues),
      JSON_FILE,
      "in `diff`, the listed plugins that are in the same repository, and anything that a listing defines inline",
      readListed,
    ),
  ];
}
