// Marketplaces: catalogues of plugins. One that is a folder on this machine has its plugins loaded from there.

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
  /** Where the catalogue is in a marketplace's folder. */
  catalogues: readonly string[];
  plugins: PluginLayout;
}

/** A marketplace that is a folder or a file here, and the settings file that says so. */
export interface Market {
  name: string;
  path: string;
  file: SettingsFile;
}

/** Which plugins a settings file enables, and which marketplaces it adds. */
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

/** The commands by which the plugin or marketplace that is `file.root` is fetched. They run in the home folder, in each session. */
export function* readSourceCommands(outer: SettingsFile, name = outer.root.string("name")): Results {
  const file = withContext(outer, { cwds: [outer.context.machine.home] });
  for (const key of ["source.command", "source.headersHelper", "headersHelper"])
    yield* readCommand(file, { when: "start", event: key, name }, lookUp(file.root, key.split(".")));
}

/** The local ones among the members of a table. A relative path is from the project, or from its main checkout. */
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

/** `name@marketplace` in its two parts. */
export function partsOf(id: string): [name: string, market: string] {
  const [name = "", market = ""] = id.split(/@(?=[^@]*$)/);
  return [name, market];
}

/** Gives `then` the entries, by name, of the catalogue that is in this folder or is this file. */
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

/** Each entry of a catalogue, with the folder that `metadata.pluginRoot` puts it in. */
function listingsIn(catalogue: SettingsFile): SettingsFile[] {
  const pluginRoot = catalogue.root.table("metadata")?.string("pluginRoot") ?? ".";
  const tables = listOf(catalogue.root.get("plugins")).filter((listing) => listing instanceof Table);
  return tables.map((table) => ({ ...catalogue, root: table.copy().set("pluginRoot", pluginRoot) }));
}

/** Where a listed plugin may be, if it is in the marketplace's own folder. */
function rootsOf({ root: listing, context }: SettingsFile, folder: string): string[] {
  const source = listing.table("source");
  const path = listing.string("source") ?? (source?.get("source") === "local" ? source.string("path") : undefined);
  const written = path === undefined ? [] : [path, `${listing.string("pluginRoot")}/${path}`];
  return [...new Set(written.map((one) => resolve(context.machine.platform, folder, one)))];
}

/** The plugins of its own marketplace that a manifest or a listing brings with it. */
function dependenciesOf({ root }: SettingsFile): string[] {
  const ids = listOf(root.get("dependencies")).flatMap((one) =>
    stringsOf(one instanceof Table ? one.get("name") : one),
  );
  return ids.map((id) => partsOf(id)[0]);
}

/** The named plugins of a local marketplace and those that they depend on, from where they are in it. `contextOf` gives each one's context and label. */
function readInPlace(
  { path, file }: Market,
  names: readonly string[],
  { catalogues, plugins }: MarketplaceLayout,
  contextOf: (name: string) => { context: ReadContext; label?: string },
): Results {
  const [first] = names;
  if (first === undefined) return [];
  const isFile = file.context.machine.files.kind(path) === "file";
  // A catalogue that is named by itself may be in its usual hidden folder, or at the marketplace's root.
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

/** What some settings files say of plugins together. */
export interface Declared {
  markets: Market[];
  /** Each enabled `name@marketplace`, and a file that enables it. */
  enabled: Map<string, SettingsFile>;
}

export function declaredIn(files: readonly SettingsFile[]): Declared {
  const enabled = files.flatMap((file) => enabledIn(file.root.get("enabledPlugins")).map((id) => [id, file] as const));
  return { markets: files.flatMap(declaredMarkets), enabled: new Map(enabled) };
}

/**
 * The plugins that are enabled from a local marketplace, which load with no install. For a folder, either half may be in
 * the user's settings. What those say by themselves is theirs.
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

export const IN_PLACE = "the enabled plugins of each marketplace that is a folder here, from that folder";

/** For a tool whose only files to combine are its settings. */
export function enabledInPlace(rules: MarketplaceLayout): Reader["combine"] {
  return (files, _context, usersFiles) => readEnabledInPlace(declaredIn(files), declaredIn(usersFiles.flat()), rules);
}

/** A plugin in its own repository. The project that it will run in is somebody else's. */
function readSource(context: ReadContext, root: string, rules: PluginLayout, listings?: SettingsFile[]): Results {
  return readPlugin({ ...context, project: undefined }, { root }, rules, listings);
}

/** The plugins that a repository publishes: those with one of these manifests, and those that a catalogue lists in it. */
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
      // Of a plugin that is elsewhere, only what its listing holds is here. Nothing can be under the catalogue's own path.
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
      "in `diff`, the plugins that it lists in the same repository, and what any listing itself holds",
      readListed,
    ),
  ];
}
