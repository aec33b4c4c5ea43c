// Finds the plugins that Claude Code loads: installed copies, plugins of local marketplaces, and plugins in folders
// that an environment variable lists.

import { basename, dirname, resolveOn } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import { listOf, lookUp, stringsOf, Table } from "../../parsers/value.ts";
import { contextNamedBy, type ReadContext, type SettingsFile } from "../api/read-context.ts";
import { eachFolder, type Results } from "../api/results.ts";
import { readEnv } from "../shared/env/env.ts";
import { JSON_FILE } from "../shared/formats/formats.ts";
import { readMembers, unknownShape } from "../shared/hooks/handler.ts";
import {
  type Declared,
  declaredIn,
  marketsIn,
  partsOf,
  readEnabledInPlace,
  readSourceCommands,
  withCatalogue,
} from "../shared/plugins/marketplace.ts";
import { cachedLabel, readPlugin } from "../shared/plugins/plugin.ts";
import { matchesOf } from "../shared/settings/keys.ts";
import { CATALOGUE, PLUGINS } from "./plugins.ts";

export const KNOWN = "known_marketplaces.json";

const isInstalls = ({ path }: SettingsFile): boolean => basename(path).startsWith("installed_plugins");
const isKnown = ({ path }: SettingsFile): boolean => basename(path) === KNOWN;
const isSettings = (file: SettingsFile): boolean => !isInstalls(file) && !isKnown(file);
const labelOf = (id: string): string => `claude-plugin:${id}`;

/** Maps each placeholder that a plugin can use, such as `${user_config.port}`, to its values in `pluginConfigs`. */
function optionsOf(settings: readonly SettingsFile[], id: string): Table {
  const options = new Table();
  for (const { root } of settings) {
    const own = root.table("pluginConfigs")?.table(id) ?? new Table();
    for (const { value } of [...matchesOf(own, "options"), ...matchesOf(own, "mcpServers.*")])
      for (const [key, set] of value instanceof Table ? value : [])
        for (const mark of [`\${user_config.${key}}`, `CLAUDE_PLUGIN_OPTION_${key.toUpperCase()}`])
          options.append(mark, set, 0);
  }
  return options;
}

/** Collects local marketplaces and enabled plugins. An installed plugin always counts as enabled. */
function declared(files: readonly SettingsFile[]): Declared {
  const { markets, enabled } = declaredIn(files.filter(isSettings));
  for (const file of files.filter(isInstalls))
    for (const id of file.root.table("plugins")?.keys() ?? []) enabled.set(id, file);
  return { markets: [...markets, ...files.filter(isKnown).flatMap((file) => marketsIn(file, file.root))], enabled };
}

/** Reads all plugins. `files` holds the settings files, installed_plugins.json and known_marketplaces.json. */
export function* readPlugins(files: SettingsFile[], _context: ReadContext, usersFiles: SettingsFile[][]): Results {
  const settings = [...files, ...usersFiles.flat()].filter(isSettings);
  const known = files.filter(isKnown);
  for (const file of files.filter(isInstalls)) yield* readInstalled(file, known, settings);
  for (const file of known)
    for (const [name, root] of file.root) if (root instanceof Table) yield* readSourceCommands({ ...file, root }, name);
  // A plugin's source folder gets the same label as its cached copy, so a hook that is in both is one entry.
  yield* readEnabledInPlace(
    declared(files),
    declared(usersFiles.flat()),
    { catalogues: [CATALOGUE], plugins: PLUGINS },
    (context, id) => ({
      context: { ...context, options: optionsOf(settings, id) },
      label: context.project === undefined ? labelOf(id) : undefined,
    }),
  );
}

/**
 * Reads the plugins in installed_plugins.json. Version 1 of that file has one record for each `name@marketplace`, and
 * version 2 has a list. Cached versions that are not listed there never load, and are skipped.
 */
function* readInstalled(file: SettingsFile, known: SettingsFile[], settings: SettingsFile[]): Results {
  const context = contextNamedBy(file);
  const folder = dirname(file.path);
  const heading = { when: "start", event: "plugins" } as const;
  const byMarket = new Map<string, { id: string; root?: string }[]>();
  yield* readMembers(file, heading, lookUp(file.root, ["plugins"]), function* (id, found) {
    const roots = new Set<string>();
    for (const install of listOf(found.value)) {
      const path = install instanceof Table ? install.string("installPath") : undefined;
      if (path) roots.add(resolveOn(context.machine, folder, path));
      else yield* unknownShape(file, { ...heading, name: id }, { ...found, value: install });
    }
    for (const root of roots.size > 0 ? roots : [undefined])
      memo(byMarket, partsOf(id)[1], () => []).push({ id, root });
  });
  const record = known.find(({ path }) => dirname(path) === folder)?.root;
  for (const [market, installed] of byMarket) {
    const written = record?.table(market)?.string("installLocation") ?? `marketplaces/${basename(market)}`;
    yield* withCatalogue(context, resolveOn(context.machine, folder, written), [CATALOGUE], function* (listings) {
      for (const { id, root } of installed) {
        const own = listings.get(partsOf(id)[0]) ?? [];
        const options = optionsOf(settings, id);
        if (root !== undefined) yield* readPlugin({ ...context, options }, { root, label: labelOf(id) }, PLUGINS, own);
        for (const listing of own) yield* readSourceCommands(listing);
      }
    });
  }
}

/** The variables that list plugin folders, each with the function that reads one such folder. */
export const PLUGIN_FOLDERS: Readonly<Record<string, (context: ReadContext, folder: string) => Results>> = {
  CLAUDE_CODE_PLUGIN_DIRS: (context, root) => readPlugin(context, { root }, PLUGINS),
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
    eachFolder(context, folder, "cache/*/*/*", (root) =>
      readPlugin(context, { root, label: cachedLabel(context, dirname(root)) }, PLUGINS),
    ),
  ],
};

/** Reads each folder in a variable's value, which is a list with the same separator as PATH. */
export function* readListedFolders(context: ReadContext, variable: string, list: string): Results {
  const { machine, project } = context;
  for (const written of new Set(list.split(machine.platform === "win32" ? ";" : ":").filter(Boolean)))
    yield* PLUGIN_FOLDERS[variable]?.(context, resolveOn(machine, project ?? machine.home, written)) ?? [];
}

/** Reads the file's `env` table, and the plugin folders that its variables list. */
export function* readEnvAndPlugins(file: SettingsFile): Results {
  yield* readEnv(file, "env", lookUp(file.root, ["env"]));
  for (const variable of Object.keys(PLUGIN_FOLDERS))
    for (const list of stringsOf(file.root.table("env")?.get(variable)))
      yield* readListedFolders(contextNamedBy(file), variable, list);
}
