// Finds the plugins that Claude Code loads: installed copies, plugins of local marketplaces, and plugins in folders
// that an environment variable lists.

import { basename, dirname, resolveWithHome } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import { lookUp, Table, toList, toStringList } from "../../parsers/common/value.ts";
import { createChildContext, type ReadContext, type SettingsFile } from "../api/read-context.ts";
import { type Results, requestFolders } from "../api/results.ts";
import { readEnv } from "../shared/env/env.ts";
import { JSON_FILE } from "../shared/formats/formats.ts";
import { readMembers, reportUnknownShape } from "../shared/hooks/handler.ts";
import {
  collectPluginDeclarations,
  findLocalMarketplaces,
  type PluginDeclarations,
  readCatalogue,
  readEnabledLocalPlugins,
  readFetchCommands,
  splitPluginId,
} from "../shared/plugins/marketplace.ts";
import { formatCacheLabel, readPlugin } from "../shared/plugins/plugin.ts";
import { matchKeyPattern } from "../shared/settings/key-patterns.ts";
import { readAwsFilesInUse } from "./aws.ts";
import { CATALOGUE_PATH, PLUGIN_LAYOUT } from "./plugins.ts";

export const KNOWN_MARKETPLACES = "known_marketplaces.json";

const isInstallsFile = ({ path }: SettingsFile): boolean => basename(path).startsWith("installed_plugins");
const isMarketplacesFile = ({ path }: SettingsFile): boolean => basename(path) === KNOWN_MARKETPLACES;
const isSettingsFile = (file: SettingsFile): boolean => !isInstallsFile(file) && !isMarketplacesFile(file);
const formatLabel = (id: string): string => `claude-plugin:${id}`;

/** Maps each placeholder that a plugin can use, such as `${user_config.port}`, to its values in `pluginConfigs`. */
function collectPluginOptions(settings: readonly SettingsFile[], id: string): Table {
  const options = new Table();
  for (const { root } of settings) {
    const config = root.table("pluginConfigs")?.table(id) ?? new Table();
    for (const { value } of [...matchKeyPattern(config, "options"), ...matchKeyPattern(config, "mcpServers.*")])
      for (const [key, optionValue] of value instanceof Table ? value : [])
        for (const placeholder of [`\${user_config.${key}}`, `CLAUDE_PLUGIN_OPTION_${key.toUpperCase()}`])
          options.append(placeholder, optionValue, 0);
  }
  return options;
}

/** Collects local marketplaces and enabled plugins. An installed plugin always counts as enabled. */
function collectDeclarations(files: readonly SettingsFile[]): PluginDeclarations {
  const { marketplaces, enabled } = collectPluginDeclarations(files.filter(isSettingsFile));
  for (const file of files.filter(isInstallsFile))
    for (const id of file.root.table("plugins")?.keys() ?? []) enabled.set(id, file);
  return {
    marketplaces: [
      ...marketplaces,
      ...files.filter(isMarketplacesFile).flatMap((file) => findLocalMarketplaces(file, file.root)),
    ],
    enabled,
  };
}

/** Reads all plugins. `files` holds the settings files, installed_plugins.json and known_marketplaces.json. */
export function* readPlugins(files: SettingsFile[], _context: ReadContext, userFiles: SettingsFile[][]): Results {
  const settings = [...files, ...userFiles.flat()].filter(isSettingsFile);
  const marketplaceFiles = files.filter(isMarketplacesFile);
  for (const file of files.filter(isInstallsFile)) yield* readInstalledPlugins(file, marketplaceFiles, settings);
  for (const file of marketplaceFiles)
    for (const [name, root] of file.root) if (root instanceof Table) yield* readFetchCommands({ ...file, root }, name);
  // A plugin's source folder gets the same label as its cached copy, so a hook that is in both is one entry.
  yield* readEnabledLocalPlugins(
    collectDeclarations(files),
    collectDeclarations(userFiles.flat()),
    { catalogues: [CATALOGUE_PATH], plugins: PLUGIN_LAYOUT },
    (context, id) => ({
      context: { ...context, substitutions: collectPluginOptions(settings, id) },
      label: context.project === undefined ? formatLabel(id) : undefined,
    }),
  );
}

/**
 * Reads the plugins in installed_plugins.json. Version 1 of that file has one record for each `name@marketplace`, and
 * version 2 has a list. Cached versions that are not listed there never load, and are skipped.
 */
function* readInstalledPlugins(
  file: SettingsFile,
  marketplaceFiles: SettingsFile[],
  settings: SettingsFile[],
): Results {
  const context = createChildContext(file);
  const folder = dirname(file.path);
  const header = { when: "start", event: "plugins" } as const;
  const byMarketplace = new Map<string, { id: string; root?: string }[]>();
  yield* readMembers(file, header, lookUp(file.root, ["plugins"]), function* (id, found) {
    const roots = new Set<string>();
    for (const install of toList(found.value)) {
      const path = install instanceof Table ? install.string("installPath") : undefined;
      if (path) roots.add(resolveWithHome(context.machine, folder, path));
      else yield* reportUnknownShape(file, { ...header, name: id }, { ...found, value: install });
    }
    for (const root of roots.size > 0 ? roots : [undefined])
      memo(byMarketplace, splitPluginId(id)[1], () => []).push({ id, root });
  });
  const knownMarketplaces = marketplaceFiles.find(({ path }) => dirname(path) === folder)?.root;
  for (const [marketplace, installed] of byMarketplace) {
    const rawPath =
      knownMarketplaces?.table(marketplace)?.string("installLocation") ?? `marketplaces/${basename(marketplace)}`;
    yield* readCatalogue(
      context,
      resolveWithHome(context.machine, folder, rawPath),
      [CATALOGUE_PATH],
      function* (listings) {
        for (const { id, root } of installed) {
          const pluginListings = listings.get(splitPluginId(id)[0]) ?? [];
          const options = collectPluginOptions(settings, id);
          if (root !== undefined)
            yield* readPlugin(
              { ...context, substitutions: options },
              { root, label: formatLabel(id) },
              PLUGIN_LAYOUT,
              pluginListings,
            );
          for (const listing of pluginListings) yield* readFetchCommands(listing);
        }
      },
    );
  }
}

/** The variables that list plugin folders, each with the function that reads one such folder. */
export const PLUGIN_FOLDER_READERS: Readonly<Record<string, (context: ReadContext, folder: string) => Results>> = {
  CLAUDE_CODE_PLUGIN_DIRS: (context, root) => readPlugin(context, { root }, PLUGIN_LAYOUT),
  CLAUDE_CODE_PLUGIN_CACHE_DIR: (context, base) => [
    {
      kind: "files",
      context,
      base,
      pattern: "*.json",
      format: JSON_FILE,
      read: (files) => readPlugins(files, context, []),
    },
  ],
  CLAUDE_CODE_PLUGIN_SEED_DIR: (context, folder) => [
    requestFolders(context, folder, "cache/*/*/*", (root) =>
      readPlugin(context, { root, label: formatCacheLabel(context, dirname(root)) }, PLUGIN_LAYOUT),
    ),
  ],
};

/** Reads each folder in a variable's value, which is a list with the same separator as PATH. */
export function* readListedFolders(context: ReadContext, variable: string, list: string): Results {
  const { machine, project } = context;
  for (const rawPath of new Set(list.split(machine.platform === "win32" ? ";" : ":").filter(Boolean)))
    yield* PLUGIN_FOLDER_READERS[variable]?.(context, resolveWithHome(machine, project ?? machine.home, rawPath)) ?? [];
}

/** Reads the file's `env` table, the AWS files that it puts to use, and the plugin folders that its variables list. */
export function* readEnvAndPlugins(file: SettingsFile): Results {
  yield* readEnv(file, "env", lookUp(file.root, ["env"]));
  yield* readAwsFilesInUse(file, file.root.table("env"));
  for (const variable of Object.keys(PLUGIN_FOLDER_READERS))
    for (const list of toStringList(file.root.table("env")?.get(variable)))
      yield* readListedFolders(createChildContext(file), variable, list);
}
