// Reads the contents of one plugin. Each component (hooks, MCP servers, LSP servers, monitors) has a default file.
// The plugin's manifest may also declare a component as a path, an inline value or a list of either.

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

/** The paths, within a plugin's folder, of its manifests and of its components' default files. */
interface PluginFiles {
  manifests: readonly string[];
  hookFiles?: readonly string[];
  mcpFiles: readonly string[];
  lspFiles?: readonly string[];
}

/** Describes how one tool lays out its plugins. */
export interface PluginLayout extends PluginFiles {
  hooks: HookSchema;
  /** For the cross-tool Agent Plugins format: the tool's subfolder, and its key under the manifest's `extensions`. */
  namespace?: string;
  /** True if the plugin's commands always start in the project. Otherwise they may also start in the plugin. */
  startsInProject?: boolean;
  /** Other kinds of files that a plugin may contain, such as subagents. */
  kinds?: readonly FileKind[];
  /** Reads anything other than hooks from a plugin's hook file. */
  besideHooks?(file: SettingsFile): Results;
  /** Reads any other tool-specific contents of the plugin. */
  more?(context: ReadContext, root: string, manifests: SettingsFile[]): Results;
}

export const PLUGIN_PARTS = "each plugin's manifest, hooks, MCP and LSP servers and monitors";

/** The files that the cross-tool Agent Plugins format defines for every tool. */
export const AGENT_PLUGIN: PluginFiles = { manifests: ["plugin.json"], mcpFiles: ["mcp.json"] };

const MONITORS_FILE = listUnder("monitors");

/** A kind of file that a tool looks for both in its settings folders and in plugins, such as `agents/*.md`. */
export interface FileKind {
  /** The name of the folder, which is also the manifest key that can name further paths. */
  key: string;
  /** The glob for the files within that folder. */
  pattern: string;
  format: Format;
  /** For the generated manual (see `Location.description`). */
  takes: string;
  read(file: SettingsFile): Results;
}

/** Declares each kind of file in each settings folder. A folder's path must be empty or end in a slash. */
export function kindsAt(folders: readonly Place[], kinds: readonly FileKind[]): Location[] {
  return kinds.flatMap(({ key, pattern, format, takes, read }) =>
    folders.map(([root, folder]) => ({ root, path: `${folder}${key}/${pattern}`, format, takes, read })),
  );
}

interface Component {
  key: string;
  defaults: readonly string[];
  format: Format;
  /** `file.root` is the content of the component's file, or the same content written inline in the manifest. */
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

/** Reads a plugin's folder. `listings` are its records in a marketplace, which may have the same keys as a manifest. */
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

/** Opens the layout's manifests one by one, from `index` on, and passes all that exist to `readAll`. */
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

/**
 * Reads a plugin's components. Tools differ on whether the paths in a manifest replace the default files, so the
 * default files are always read too.
 */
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

/**
 * Reads the tool's own section of an Agent Plugins manifest. Some tools resolve its paths against the plugin's root and
 * others against the tool's subfolder, so the section is read both ways.
 */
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
  // A new pass number keeps inline hooks from counting twice. The walker's numbers are positive, so this one is unused.
  const again = own.map((part) => ({ ...part, pass: -part.pass }));
  yield eachFolder(context, root, name, (folder) => readParts(context, folder, rules, again));
}

/** Resolves a path from a manifest, which may start with a variable such as `${CLAUDE_PLUGIN_ROOT}`. */
export function pathInPlugin(context: ReadContext, root: string, written: string): string {
  const prefix = variablesOf(written.startsWith("$") ? context.tools : [])
    .flatMap(({ plugin = [] }) => plugin)
    .map((name) => `\${${name}}`)
    .find((variable) => written.startsWith(variable));
  return resolve(context.machine.platform, root, prefix ? `.${written.slice(prefix.length)}` : written);
}

/** Reads one kind of file from its default folder, and from the files and folders that the manifests name. */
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

/** Declares plugin folders whose paths do not change between versions, and which therefore need no label. */
export function pluginsAt(places: readonly Place[], rules: PluginLayout): Location[] {
  return foldersAt(places, takenBy(rules), (context, root) => readPlugin(context, { root }, rules));
}

/** Returns the label for a plugin that is cached in `<marketplace>/<name>`, such as `codex-plugin:name@marketplace`. */
export function cachedLabel({ tool }: ReadContext, folder: string): string {
  return `${tool.name}-plugin:${basename(folder)}@${basename(dirname(folder))}`;
}

/**
 * Declares plugins that are cached in `<marketplace>/<name>/<version>`. The active version is unknown, so all versions
 * are read. They share one label, so a hook that is the same in each is one entry.
 */
export function cachedPluginsAt(places: readonly Place[], rules: PluginLayout): Location[] {
  return foldersAt(places, takenBy(rules), (context, root) =>
    readPlugin(context, { root, label: cachedLabel(context, dirname(root)) }, rules),
  );
}
