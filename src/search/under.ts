// Selects the entries that are under a path or in a plugin, for `--under`.

import { UserError } from "../machine/errors.ts";
import type { Machine } from "../machine/machine.ts";
import { basename, relativeIfInside } from "../machine/paths.ts";
import type { Entry } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import { toSafePath, toSafeUri } from "../redact/safe.ts";
import { asScanned } from "../scan/entries/as-scanned.ts";
import { createSourceRelativizer, getPluginName } from "../scan/entries/sources.ts";

export type EntryFilter = (entry: Entry) => boolean;

/**
 * Selects the entries whose file, scope or plugin is under a path. `paths` has the spellings of that one path, such as
 * with and without symlinks resolved.
 */
export function createPathFilter(machine: Machine, paths: readonly string[], entries: readonly Entry[]): EntryFilter {
  const spellings = paths.map((path) => ({
    toRelativePath: createSourceRelativizer(machine, path),
    scope: toSafePath(path),
    uri: toSafeUri(path),
  }));
  const isUnder: EntryFilter = (entry) =>
    spellings.some(
      (spelling) =>
        (spelling.toRelativePath(entry.source) ??
          relativeIfInside(spelling.scope, entry.scope) ??
          relativeIfInside(spelling.uri, asScanned(entry)?.uri ?? "")) !== undefined,
    );
  // An entry that was removed from a plugin has no path. It is selected if all the plugin's current entries are.
  const partlyOutside = new Set(entries.filter((entry) => asScanned(entry)?.uri && !isUnder(entry)).map(getPluginName));
  const plugins = new Set(
    entries
      .filter(isUnder)
      .map(getPluginName)
      .filter((name) => name && !partlyOutside.has(name)),
  );
  return (entry) => isUnder(entry) || plugins.has(getPluginName(entry));
}

/** Lists a plugin's names: `tool-plugin:name@market`, `name@market` and `name`, or its path and its folder's name. */
function listPluginNames(plugin: Safe): string[] {
  const id = /^[\w-]+-plugin:(.*)$/s.exec(plugin)?.[1];
  return id === undefined ? [plugin, basename(plugin)] : [plugin, id, id.replace(/@[^@]*$/, "")];
}

/** Selects a plugin's entries and the setting that enables it. Returns undefined if no plugin has this name. */
export function createPluginFilter(pluginName: string, entries: readonly Entry[]): EntryFilter | undefined {
  const plugins = [...new Set(entries.flatMap((entry) => getPluginName(entry) ?? []))];
  const [plugin, ...others] = plugins.filter((name) => listPluginNames(name).includes(pluginName));
  if (others.length > 0)
    throw new UserError(`--under ${pluginName} could be ${[plugin, ...others].join(" or ")}; name one of them`);
  const isSwitch: EntryFilter = ({ type, tool, name }) => type === "switch" && plugin === `${tool}-plugin:${name}`;
  return plugin && ((entry) => getPluginName(entry) === plugin || isSwitch(entry));
}
