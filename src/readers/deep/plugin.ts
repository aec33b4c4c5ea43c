// The inside of one plugin. Each kind of component has a default file, and the manifest may give a path, an inline
// value or a list of either.
import { type Found, listOf, lookUp, stringsOf, Table } from "../../formats/value.ts";
import { extension, resolve } from "../../machine/paths.ts";
import { readClaudeSettings } from "../claude.ts";
import { isFolder, openAll } from "../find.ts";
import { JSON_FILE } from "../formats.ts";
import { addCommand, addUnknown } from "../handler.ts";
import { type HookRules, readHooks } from "../hook-table.ts";
import type { Format, SettingsFile, Site } from "../reader.ts";
import { mayFollow, onwardFrom } from "../session.ts";
import { readModules } from "./mods.ts";
import { addServers, wrappedOrBare } from "./servers.ts";
import { MARKDOWN_FILE, MARKDOWN_KINDS, readSkill } from "./skills.ts";

export interface PluginRules {
  /** The first that exists is the manifest. */
  manifests: readonly string[];
  hooks: HookRules;
  hookFiles?: readonly string[];
  mcpFiles: readonly string[];
  /** Claude Code adds the manifest's components to the default files, and has more kinds. The others replace them. */
  isClaude?: boolean;
}

const ROOT_VARIABLES = [
  "CLAUDE_PLUGIN_ROOT",
  "PLUGIN_ROOT",
  "CURSOR_PLUGIN_ROOT",
  "DROID_PLUGIN_ROOT",
  "extensionPath",
];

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
  read(file: SettingsFile): void;
}

function readMonitors(file: SettingsFile): void {
  const { value: list, offset } = wrappedOrBare(file, "monitors");
  for (const value of listOf(list)) {
    const name = value instanceof Table ? value.string("name") : undefined;
    addCommand(file, { when: "start", event: "monitor", name }, { value, offset });
  }
}

function componentsOf({ hooks, hookFiles = ["hooks/hooks.json"], mcpFiles, isClaude }: PluginRules): Component[] {
  const notEvents = [...(hooks.notEvents ?? []), "modules", "description", "version"];
  const readPluginHooks = (file: SettingsFile): void => {
    readHooks(file, file.root.has("hooks") ? hooks : { ...hooks, notEvents }, wrappedOrBare(file, "hooks"));
    if (isClaude) readModules(file);
  };
  const servers = (key: string, event: string, defaults: readonly string[]): Component => {
    return { key, defaults, format: JSON_FILE, read: (file) => addServers(file, wrappedOrBare(file, key), event) };
  };
  return [
    { key: "hooks", defaults: hookFiles, format: JSON_FILE, read: readPluginHooks },
    servers("mcpServers", "mcpServer", mcpFiles),
    servers("lspServers", "lspServer", [".lsp.json"]),
    { key: "monitors", defaults: ["monitors/monitors.json"], format: MONITORS_FILE, read: readMonitors },
  ];
}

/** `label` names a plugin whose folder changes with its version. `listings` are its entries in a marketplace. */
export function readPlugin(
  outer: Site,
  root: string,
  rules: PluginRules,
  label?: string,
  listings: SettingsFile[] = [],
): void {
  const variables = Object.fromEntries(ROOT_VARIABLES.map((name) => [name, root]));
  const plugin = label === undefined ? undefined : { root, label };
  // Claude Code starts a plugin's commands in the project. The others may use either folder.
  const site: Site = { ...outer, plugin, variables, cwds: rules.isClaude ? undefined : [root, "."] };
  if (!isFolder(site, root) || !mayFollow(site, root)) return;
  let own: SettingsFile[] = [];
  for (const path of rules.manifests) if (own.length === 0) own = openAll(site, root, path, JSON_FILE);
  const manifests = [...own, ...listings.map((listing) => ({ ...listing, site }))];
  for (const component of componentsOf(rules)) {
    const declared = manifests.flatMap((manifest): [SettingsFile, Found][] => {
      const found = [lookUp(manifest.root, [component.key]), lookUp(manifest.root, ["experimental", component.key])];
      return found.flatMap((one) => (one && listOf(one.value).length > 0 ? [[manifest, one]] : []));
    });
    for (const [manifest, found] of declared) readDeclared(manifest, root, component, found);
    if (declared.length > 0 && !rules.isClaude) continue;
    for (const path of component.defaults) openAll(site, root, path, component.format).forEach(component.read);
  }
  if (!rules.isClaude) return;
  openAll(site, root, "settings.json", JSON_FILE).forEach(readClaudeSettings);
  openAll(site, root, "SKILL.md", MARKDOWN_FILE).forEach(readSkill);
  for (const { key, pattern, read } of MARKDOWN_KINDS) {
    openAll(site, root, `${key}/${pattern}`, MARKDOWN_FILE).forEach(read);
    for (const manifest of manifests) declaredMarkdown(manifest, root, key, pattern).forEach(read);
  }
}

function pathIn(root: string, written: string, { site }: SettingsFile): string {
  const prefix = ROOT_VARIABLES.map((name) => `\${${name}}`).find((variable) => written.startsWith(variable));
  return resolve(site.session.machine.platform, root, prefix ? `.${written.slice(prefix.length)}` : written);
}

function readDeclared(
  manifest: SettingsFile,
  root: string,
  { key, format, read }: Component,
  { value: declared, offset }: Found,
): void {
  for (const value of listOf(declared)) {
    const isPath = typeof value === "string" && !value.includes("://") && !["mcpb", "dxt"].includes(extension(value));
    if (value instanceof Table) read({ ...manifest, root: value });
    else if (!isPath) addUnknown(manifest, { when: "start", event: key }, { value, offset });
    else if (mayFollow(manifest.site, root))
      openAll(onwardFrom(manifest), pathIn(root, value, manifest), "", format).forEach(read);
  }
}

/** The manifest names files or folders; for commands it may be a table of `{ source }` or `{ content }`. */
function declaredMarkdown(manifest: SettingsFile, root: string, key: string, pattern: string): SettingsFile[] {
  const named = [...(manifest.root.table(key)?.values() ?? [])].filter((value) => value instanceof Table);
  const inline = named.flatMap((table) => {
    const value = MARKDOWN_FILE.read(Buffer.from(table.string("content") ?? ""))[0]?.value;
    return value instanceof Table ? [{ ...manifest, root: value, lineAt: () => manifest.lineAt(table.offset) }] : [];
  });
  const site = onwardFrom(manifest);
  const paths = [...stringsOf(manifest.root.get(key)), ...named.flatMap((table) => stringsOf(table.get("source")))];
  const files = [...new Set(paths)].flatMap((written) => {
    const path = pathIn(root, written, manifest);
    const patterns = extension(path) === "md" ? [""] : key === "skills" ? ["SKILL.md", pattern] : [pattern];
    return mayFollow(site, root) ? patterns.flatMap((inner) => openAll(site, path, inner, MARKDOWN_FILE)) : [];
  });
  return [...inline, ...files];
}
