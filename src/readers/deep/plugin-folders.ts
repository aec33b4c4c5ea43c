// Locations whose matches are plugin folders rather than files.
import { basename, dirname } from "../../machine/paths.ts";
import type { Location } from "../reader.ts";
import type { Place } from "../roots.ts";
import { type PluginRules, readPlugin } from "./plugin.ts";

export const PLUGIN_PARTS = "each plugin's manifest, hooks, MCP and LSP servers and monitors";

export function folders(
  places: readonly Place[],
  takes: string,
  readFolder: NonNullable<Location["readFolder"]>,
): Location[] {
  return places.map(([root, path]) => ({ root, path, takes, readFolder }));
}

/** Plugins that stay in one folder, and so need no label. */
export function pluginsAt(places: readonly Place[], rules: PluginRules): Location[] {
  return folders(places, PLUGIN_PARTS, (site, folder) => readPlugin(site, folder, rules));
}

/** The label of a plugin cached in `<marketplace>/<name>`. */
export function cachedLabel(tool: string, folder: string): string {
  return `${tool}-plugin:${basename(folder)}@${basename(dirname(folder))}`;
}
