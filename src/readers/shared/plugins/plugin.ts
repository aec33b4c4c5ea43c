// Reads the contents of one plugin. Each component (hooks, MCP servers, LSP servers, monitors) has a default file.
// The plugin's manifest may also declare a component as a path, an inline value or a list of either.

import { basename, dirname, extension, resolve } from "../../../machine/paths.ts";
import { type LocatedValue, lookUp, Table, toList, toStringList } from "../../../parsers/common/value.ts";
import { folderLocations, type RootedPath } from "../../api/locations.ts";
import { createChildContext, type Plugin, type ReadContext, type SettingsFile } from "../../api/read-context.ts";
import { type FilePattern, type Results, requestFiles, requestFolders, requestTogether } from "../../api/results.ts";
import type { Format, Location } from "../../api/tool.ts";
import { listToolVariables } from "../../api/variables.ts";
import { JSON_FILE, jsonListFormat } from "../formats/formats.ts";
import { readCommand, reportUnknownShape } from "../hooks/handler.ts";
import { type HookSchema, readHooks } from "../hooks/hook-table.ts";
import { readInstructionFolder, readInstructionFolders } from "../instructions.ts";
import { lookUpKeyOrRoot, readServers } from "../servers/servers.ts";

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
  fileKinds?: readonly FileKind[];
  /** Reads anything other than hooks from a plugin's hook file. */
  readHookFileExtras?(file: SettingsFile): Results;
  /** Reads any other tool-specific contents of the plugin. */
  readExtras?(context: ReadContext, root: string, manifests: SettingsFile[]): Results;
}

export const PLUGIN_DESCRIPTION = "each plugin's manifest, hooks, MCP and LSP servers and monitors";

/** The files that the cross-tool Agent Plugins format defines for every tool. */
export const AGENT_PLUGIN_FILES: PluginFiles = { manifests: ["plugin.json"], mcpFiles: ["mcp.json"] };

const MONITORS_FILE = jsonListFormat("monitors");

/** A kind of file that a tool looks for both in its settings folders and in plugins, such as `agents/*.md`. */
export interface FileKind {
  /** The name of the folder, which is also the manifest key that can name further paths. */
  key: string;
  /** The glob for the files within that folder. */
  pattern: string;
  format: Format;
  /** For the generated manual (see `Location.description`). */
  description: string;
  read(file: SettingsFile): Results;
}

/** Declares each kind of file in each settings folder. A folder's path must be empty or end in a slash. */
export function fileKindLocations(folders: readonly RootedPath[], fileKinds: readonly FileKind[]): Location[] {
  return fileKinds.flatMap(({ key, pattern, format, description, read }) =>
    folders.map(([root, folder]) => ({ root, path: `${folder}${key}/${pattern}`, format, description, read })),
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
  const { value: list, offset } = lookUpKeyOrRoot(file, "monitors");
  for (const value of toList(list)) {
    const name = value instanceof Table ? value.string("name") : undefined;
    yield* readCommand(file, { when: "start", event: "monitor", name }, { value, offset });
  }
}

function listComponents(layout: PluginLayout): Component[] {
  const { hooks, hookFiles = ["hooks/hooks.json"], mcpFiles, lspFiles = [".lsp.json"], readHookFileExtras } = layout;
  const notEvents = [...(hooks.notEvents ?? []), "modules", "description", "version"];
  const readPluginHooks = (file: SettingsFile): Results => [
    ...readHooks(file, file.root.has("hooks") ? hooks : { ...hooks, notEvents }, lookUpKeyOrRoot(file, "hooks")),
    ...(readHookFileExtras?.(file) ?? []),
  ];
  const serverComponent = (key: string, event: string): Omit<Component, "defaults"> => {
    return { key, format: JSON_FILE, read: (file) => readServers(file, lookUpKeyOrRoot(file, key), event) };
  };
  return [
    { key: "hooks", defaults: hookFiles, format: JSON_FILE, read: readPluginHooks },
    { ...serverComponent("mcpServers", "mcpServer"), defaults: mcpFiles },
    { ...serverComponent("lspServers", "lspServer"), defaults: lspFiles },
    { key: "monitors", defaults: ["monitors/monitors.json"], format: MONITORS_FILE, read: readMonitors },
  ];
}

/** Reads a plugin's folder. `listings` are its records in a marketplace, which may have the same keys as a manifest. */
export function readPlugin(
  parentContext: ReadContext,
  plugin: Plugin,
  layout: PluginLayout,
  listings: SettingsFile[] = [],
): Results {
  const { root } = plugin;
  const manifestPatterns = layout.manifests.map((path): FilePattern => [path, JSON_FILE]);
  const read = (context: ReadContext): Results =>
    requestTogether(context, root, manifestPatterns, function* (manifests) {
      yield* readPluginComponents(context, root, layout, [
        ...manifests,
        ...listings.map((listing) => ({ ...listing, context })),
      ]);
      yield* readInstructionFolders(context, root);
      if (layout.namespace) yield* readNamespace(context, root, layout, layout.namespace, manifests);
    });
  const cwds = layout.startsInProject ? undefined : [root, "."];
  return [{ kind: "plugin", context: { ...parentContext, plugin, variables: undefined, cwds }, root, read }];
}

/**
 * Reads a plugin's components. Tools differ on whether the paths in a manifest replace the default files, so the
 * default files are always read too.
 */
export function* readPluginComponents(
  context: ReadContext,
  root: string,
  layout: PluginLayout,
  manifests: SettingsFile[],
): Results {
  for (const component of listComponents(layout)) {
    const { key, defaults, format, read } = component;
    const declared = manifests.flatMap((manifest): [SettingsFile, LocatedValue][] => {
      const found = [lookUp(manifest.root, [key]), lookUp(manifest.root, ["experimental", key])];
      return found.flatMap((declaration) =>
        declaration && toList(declaration.value).length > 0 ? [[manifest, declaration]] : [],
      );
    });
    for (const [manifest, found] of declared) yield* readDeclaredComponent(manifest, root, component, found);
    for (const path of defaults) yield requestFiles(context, root, path, format, read);
  }
  for (const kind of layout.fileKinds ?? []) yield* readFileKind(context, root, manifests, kind);
  if (layout.readExtras) yield* layout.readExtras(context, root, manifests);
}

/**
 * Reads the tool's own section of an Agent Plugins manifest. Some tools resolve its paths against the plugin's root and
 * others against the tool's subfolder, so the section is read both ways.
 */
function* readNamespace(
  context: ReadContext,
  root: string,
  layout: PluginLayout,
  name: string,
  manifests: SettingsFile[],
): Results {
  const sections = manifests.flatMap((manifest) => {
    const section = manifest.root.table("extensions")?.table(name)?.copy();
    for (const [key, value] of section ?? [])
      if (value instanceof Table && Array.isArray(value.get("paths")))
        section?.set(key, toStringList(value.get("paths")));
    return section ? [{ ...manifest, context, root: section }] : [];
  });
  if (sections.length > 0) yield* readPluginComponents(context, root, layout, sections);
  // A new pass number keeps inline hooks from counting twice. The walker's numbers are positive, so this one is unused.
  const secondPass = sections.map((section) => ({ ...section, pass: -section.pass }));
  yield requestFolders(context, root, name, (folder) => readPluginComponents(context, folder, layout, secondPass));
}

/** Resolves a path from a manifest, which may start with a variable such as `${CLAUDE_PLUGIN_ROOT}`. */
export function resolvePluginPath(context: ReadContext, root: string, rawPath: string): string {
  const prefix = listToolVariables(rawPath.startsWith("$") ? context.tools : [])
    .flatMap(({ plugin = [] }) => plugin)
    .map((name) => `\${${name}}`)
    .find((variable) => rawPath.startsWith(variable));
  return resolve(context.machine.platform, root, prefix ? `.${rawPath.slice(prefix.length)}` : rawPath);
}

/** Reads one kind of file from its default folder, and from the files and folders that the manifests name. */
function* readFileKind(
  context: ReadContext,
  root: string,
  manifests: readonly SettingsFile[],
  { key, pattern, format, read }: FileKind,
): Results {
  yield requestFiles(context, root, `${key}/${pattern}`, format, read);
  for (const manifest of manifests)
    for (const rawPath of toStringList(manifest.root.table(key)?.get("paths") ?? manifest.root.get(key))) {
      const path = resolvePluginPath(context, root, rawPath);
      if (pattern.endsWith(".md")) yield* readInstructionFolder(context, path);
      const patterns = context.machine.files.kind(path) === "file" ? [""] : new Set([pattern, basename(pattern)]);
      for (const innerPattern of patterns)
        yield {
          ...requestFiles(createChildContext({ ...manifest, context }), path, innerPattern, format, read),
          namedIn: root,
        };
    }
}

function* readDeclaredComponent(
  manifest: SettingsFile,
  root: string,
  component: Component,
  declared: LocatedValue,
): Results {
  const { key, format, read } = component;
  for (const value of toList(declared.value)) {
    const isPath = typeof value === "string" && !value.includes("://") && !["mcpb", "dxt"].includes(extension(value));
    if (value instanceof Table) yield* read({ ...manifest, root: value });
    else if (!isPath) yield* reportUnknownShape(manifest, { when: "start", event: key }, { ...declared, value });
    else {
      const path = resolvePluginPath(manifest.context, root, value);
      yield { ...requestFiles(createChildContext(manifest), path, "", format, read), namedIn: root };
    }
  }
}

function describeLayout({ fileKinds = [] }: PluginLayout): string {
  return [PLUGIN_DESCRIPTION, ...new Set(fileKinds.map(({ key }) => `\`${key}/\``))].join(", and ");
}

/** Declares plugin folders whose paths do not change between versions, and which therefore need no label. */
export function pluginLocations(paths: readonly RootedPath[], layout: PluginLayout): Location[] {
  return folderLocations(paths, describeLayout(layout), (context, root) => readPlugin(context, { root }, layout));
}

/** Returns the label for a plugin that is cached in `<marketplace>/<name>`, such as `codex-plugin:name@marketplace`. */
export function formatCacheLabel({ tool }: ReadContext, folder: string): string {
  return `${tool.name}-plugin:${basename(folder)}@${basename(dirname(folder))}`;
}

/**
 * Declares plugins that are cached in `<marketplace>/<name>/<version>`. The active version is unknown, so all versions
 * are read. They share one label, so a hook that is the same in each is one entry.
 */
export function cachedPluginLocations(paths: readonly RootedPath[], layout: PluginLayout): Location[] {
  return folderLocations(paths, describeLayout(layout), (context, root) =>
    readPlugin(context, { root, label: formatCacheLabel(context, dirname(root)) }, layout),
  );
}
