// The inside of one plugin. Each kind of component has a default file, and the manifest may give a path, an inline
// value or a list of either.

import { basename, dirname, extension, resolve } from "../../../machine/paths.ts";
import { type Found, listOf, lookUp, stringsOf, Table } from "../../../parsers/value.ts";
import { foldersAt, type Place } from "../../api/locations.ts";
import { contextNamedBy, type Plugin, type ReadContext, type SettingsFile } from "../../api/read-context.ts";
import { eachFile, eachFolder, type Results } from "../../api/results.ts";
import type { Format, Location } from "../../api/tool.ts";
import { variablesOf } from "../../api/variables.ts";
import { JSON_FILE, listUnder } from "../formats/formats.ts";
import { readCommand, unknownShape } from "../hooks/handler.ts";
import { type HookSchema, readHooks } from "../hooks/hook-table.ts";
import { readServers, wrappedOrBare } from "../servers/servers.ts";

interface PluginFiles {
  manifests: readonly string[];
  hookFiles?: readonly string[];
  mcpFiles: readonly string[];
  lspFiles?: readonly string[];
}

export interface PluginLayout extends PluginFiles {
  hooks: HookSchema;
  /** In the Agent Plugins format: the tool's own folder in a plugin, and its key under the manifest's `extensions`. */
  namespace?: string;
  /** Commands start in the project. Otherwise they may start there or in the plugin. */
  startsInProject?: boolean;
  /** Further kinds of files. */
  kinds?: readonly FileKind[];
  /** What else a file of hooks holds, and what else the plugin does. */
  besideHooks?(file: SettingsFile): Results;
  more?(context: ReadContext, root: string, manifests: SettingsFile[]): Results;
}

export const PLUGIN_PARTS = "each plugin's manifest, hooks, MCP and LSP servers and monitors";

/** What the Agent Plugins format gives to every tool. */
export const AGENT_PLUGIN: PluginFiles = { manifests: ["plugin.json"], mcpFiles: ["mcp.json"] };

const MONITORS_FILE = listUnder("monitors");

/** Files that a tool finds by a pattern in a folder of this name, among its settings and in a plugin. */
export interface FileKind {
  key: string;
  pattern: string;
  format: Format;
  /** For the manual. */
  takes: string;
  read(file: SettingsFile): Results;
}

/** Those kinds in some settings folders. */
export function kindsAt(folders: readonly Place[], kinds: readonly FileKind[]): Location[] {
  return kinds.flatMap(({ key, pattern, format, takes, read }) =>
    folders.map(([root, folder]) => ({ root, path: `${folder}${key}/${pattern}`, format, takes, read })),
  );
}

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

function componentsOf(rules: PluginLayout): Component[] {
  const { hooks, hookFiles = ["hooks/hooks.json"], mcpFiles, lspFiles = [".lsp.json"], besideHooks } = rules;
  const notEvents = [...(hooks.notEvents ?? []), "modules", "description", "version"];
  const readPluginHooks = (file: SettingsFile): Results => [
    ...readHooks(file, file.root.has("hooks") ? hooks : { ...hooks, notEvents }, wrappedOrBare(file, "hooks")),
    ...(besideHooks?.(file) ?? []),
  ];
  const servers = (key: string, event: string): Omit<Component, "defaults"> => {
    return { key, format: JSON_FILE, read: (file) => readServers(file, wrappedOrBare(file, key), event) };
  };
  return [
    { key: "hooks", defaults: hookFiles, format: JSON_FILE, read: readPluginHooks },
    { ...servers("mcpServers", "mcpServer"), defaults: mcpFiles },
    { ...servers("lspServers", "lspServer"), defaults: lspFiles },
    { key: "monitors", defaults: ["monitors/monitors.json"], format: MONITORS_FILE, read: readMonitors },
  ];
}

/** `listings` are the plugin's entries in a marketplace, which may carry the same keys as a manifest. */
export function readPlugin(
  outer: ReadContext,
  plugin: Plugin,
  rules: PluginLayout,
  listings: SettingsFile[] = [],
): Results {
  const { root } = plugin;
  const read = (context: ReadContext): Results =>
    withManifests(context, root, rules, [], function* (own) {
      yield* readParts(context, root, rules, [...own, ...listings.map((listing) => ({ ...listing, context }))]);
      if (rules.namespace) yield* readNamespace(context, root, rules, rules.namespace, own);
    });
  const cwds = rules.startsInProject ? undefined : [root, "."];
  return [{ kind: "plugin", context: { ...outer, plugin, variables: undefined, cwds }, root, read }];
}

/** Opens the manifests one after another, from the one at `index`, and gives `then` all that exist. */
function withManifests(
  context: ReadContext,
  base: string,
  rules: PluginLayout,
  found: SettingsFile[],
  then: (manifests: SettingsFile[]) => Results,
  index = 0,
): Results {
  const pattern = rules.manifests[index];
  if (pattern === undefined) return then(found);
  const read = (files: SettingsFile[]): Results =>
    withManifests(context, base, rules, [...found, ...files], then, index + 1);
  return [{ kind: "files", context, base, pattern, format: JSON_FILE, read }];
}

/** Tools differ on whether what a manifest declares replaces the default files, so those are always read. */
export function* readParts(
  context: ReadContext,
  root: string,
  rules: PluginLayout,
  manifests: SettingsFile[],
): Results {
  for (const component of componentsOf(rules)) {
    const { key, defaults, format, read } = component;
    const declared = manifests.flatMap((manifest): [SettingsFile, Found][] => {
      const found = [lookUp(manifest.root, [key]), lookUp(manifest.root, ["experimental", key])];
      return found.flatMap((one) => (one && listOf(one.value).length > 0 ? [[manifest, one]] : []));
    });
    for (const [manifest, found] of declared) yield* readDeclared(manifest, root, component, found);
    for (const path of defaults) yield eachFile(context, root, path, format, read);
  }
  for (const kind of rules.kinds ?? []) yield* readKind(context, root, manifests, kind);
  if (rules.more) yield* rules.more(context, root, manifests);
}

/** Paths in the tool's own part of a manifest are from the plugin's root for one tool, and from its own folder for another. */
function* readNamespace(
  context: ReadContext,
  root: string,
  rules: PluginLayout,
  name: string,
  manifests: SettingsFile[],
): Results {
  const own = manifests.flatMap((manifest) => {
    const part = manifest.root.table("extensions")?.table(name)?.copy();
    for (const [key, value] of part ?? [])
      if (value instanceof Table && Array.isArray(value.get("paths"))) part?.set(key, stringsOf(value.get("paths")));
    return part ? [{ ...manifest, context, root: part }] : [];
  });
  if (own.length > 0) yield* readParts(context, root, rules, own);
  // What two passes over a file both find counts once. The walker gives out only positive numbers.
  const again = own.map((part) => ({ ...part, pass: -part.pass }));
  yield eachFolder(context, root, name, (folder) => readParts(context, folder, rules, again));
}

/** A path as a manifest writes it. */
export function pathInPlugin(context: ReadContext, root: string, written: string): string {
  const prefix = variablesOf(written.startsWith("$") ? context.tools : [])
    .flatMap(({ plugin = [] }) => plugin)
    .map((name) => `\${${name}}`)
    .find((variable) => written.startsWith(variable));
  return resolve(context.machine.platform, root, prefix ? `.${written.slice(prefix.length)}` : written);
}

/** The files of a further kind of component: in its usual folder, and in the files and folders that a manifest names. */
function* readKind(
  context: ReadContext,
  root: string,
  manifests: readonly SettingsFile[],
  { key, pattern, format, read }: FileKind,
): Results {
  yield eachFile(context, root, `${key}/${pattern}`, format, read);
  for (const manifest of manifests)
    for (const written of stringsOf(manifest.root.table(key)?.get("paths") ?? manifest.root.get(key))) {
      const path = pathInPlugin(context, root, written);
      const inners = context.machine.files.kind(path) === "file" ? [""] : new Set([pattern, basename(pattern)]);
      for (const inner of inners)
        yield { ...eachFile(contextNamedBy({ ...manifest, context }), path, inner, format, read), namedIn: root };
    }
}

function* readDeclared(manifest: SettingsFile, root: string, component: Component, declared: Found): Results {
  const { key, format, read } = component;
  for (const value of listOf(declared.value)) {
    const isPath = typeof value === "string" && !value.includes("://") && !["mcpb", "dxt"].includes(extension(value));
    if (value instanceof Table) yield* read({ ...manifest, root: value });
    else if (!isPath) yield* unknownShape(manifest, { when: "start", event: key }, { ...declared, value });
    else {
      const path = pathInPlugin(manifest.context, root, value);
      yield { ...eachFile(contextNamedBy(manifest), path, "", format, read), namedIn: root };
    }
  }
}

function takenBy({ kinds = [] }: PluginLayout): string {
  return [PLUGIN_PARTS, ...new Set(kinds.map(({ key }) => `\`${key}/\``))].join(", and ");
}

/** Plugins that stay in one folder, and so need no label. */
export function pluginsAt(places: readonly Place[], rules: PluginLayout): Location[] {
  return foldersAt(places, takenBy(rules), (context, root) => readPlugin(context, { root }, rules));
}

/** The label of a plugin cached in `<marketplace>/<name>`. */
export function cachedLabel({ tool }: ReadContext, folder: string): string {
  return `${tool.name}-plugin:${basename(folder)}@${basename(dirname(folder))}`;
}

/** Plugins cached in `<marketplace>/<name>/<version>`. Nothing says which version is live, so what they share counts once. */
export function cachedPluginsAt(places: readonly Place[], rules: PluginLayout): Location[] {
  return foldersAt(places, takenBy(rules), (context, root) =>
    readPlugin(context, { root, label: cachedLabel(context, dirname(root)) }, rules),
  );
}
