// Finds Grok Build's plugins: those that it has installed, and those that its config names.
import { dirname, resolveWithHome } from "../../machine/paths.ts";
import { Table, toStringList } from "../../parsers/common/value.ts";
import { createChildContext, type SettingsFile } from "../api/read-context.ts";
import { type Results, readProjectRelativePath, requestFiles } from "../api/results.ts";
import { JSON_FILE } from "../shared/formats/formats.ts";
import { readEnabledNames } from "../shared/hooks/switches.ts";
import { type PluginLayout, readPlugin } from "../shared/plugins/plugin.ts";
import { defineAgentFiles } from "../shared/settings/front-matter.ts";
import { matchKeyPattern, readSwitches } from "../shared/settings/key-patterns.ts";
import { HOOKS, readGrokHooks } from "./hooks.ts";

export const MANIFEST = ".grok-plugin/plugin.json";

export const AGENT_FILES = defineAgentFiles(HOOKS, "*.md");

export const PLUGINS: PluginLayout = {
  manifests: ["plugin.json", MANIFEST, ".claude-plugin/plugin.json"],
  hooks: HOOKS,
  // `readExtras` reads the default hook file instead, to look up relative commands beside it.
  hookFiles: [],
  mcpFiles: [".mcp.json"],
  startsInProject: true,
  fileKinds: [AGENT_FILES],
  readExtras: (context, root) => [requestFiles(context, root, "hooks/hooks.json", JSON_FILE, readGrokHooks)],
};

/**
 * Reads the plugins of each installed repository. One that was installed from a folder is copied again when a session
 * starts, so that folder is read too. It has the same label as its copy, and what the two share counts once.
 */
export function* readInstalledPlugins(file: SettingsFile): Results {
  const context = createChildContext(file);
  const resolvePath = (base: string, path: string): string => resolveWithHome(context.machine, base, path);
  for (const { value: repository } of matchKeyPattern(file.root, "repos.*")) {
    if (!(repository instanceof Table)) continue;
    const folders = [repository.string("path"), repository.table("kind")?.string("source_path")];
    for (const [name, plugin] of repository.table("plugins") ?? [])
      for (const folder of folders.filter((path) => path !== undefined)) {
        const subfolder = plugin instanceof Table ? plugin.string("subdir") : undefined;
        const root = resolvePath(resolvePath(dirname(file.path), folder), subfolder ?? ".");
        yield* readPlugin(context, { root, label: `grok-plugin:${name}` }, PLUGINS);
      }
  }
}

export function* readPluginSettings(file: SettingsFile): Results {
  yield* readEnabledNames(file, "plugins.enabled");
  yield* readSwitches(file, ["marketplace.sources.*"]);
  const [settings, childContext] = [file.root.table("plugins"), createChildContext(file)];
  for (const path of toStringList(settings?.get("paths")))
    yield* readProjectRelativePath(childContext, path, (context, root) => readPlugin(context, { root }, PLUGINS));
  for (const path of toStringList(settings?.get("install_dir")))
    yield* readProjectRelativePath(childContext, path, (context, folder) => [
      { ...requestFiles(context, folder, "registry.json", JSON_FILE, readInstalledPlugins), namedIn: file.path },
    ]);
}
