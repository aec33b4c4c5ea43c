// Implements `--under PATH|PLUGIN`, which adds the folders around a path to the scan and filters the entries.

import { UserError } from "../../machine/errors.ts";
import type { LocalMachine } from "../../machine/local-machine.ts";
import { dirname, expandHome, relativeIfInside, resolve } from "../../machine/paths.ts";
import type { Entry } from "../../model/entry.ts";
import type { Scope, Snapshot, StoredSnapshot } from "../../model/snapshot.ts";
import { listFolderIds } from "../../scan/scopes.ts";
import { createPathFilter, createPluginFilter } from "../../search/under.ts";
import { listFolderAndParents, resolveUserPath } from "../user-paths.ts";
import type { ScopeOptions } from "./options.ts";

export interface UnderFilter {
  includesEntry(entry: Entry): boolean;
  includesWholeScope(scope: Scope): boolean;
}

/** Returns the path with and without links resolved. A source copied from a report, like `home/.claude`, works too. */
function resolveUnderPath(machine: LocalMachine, under: string): [real: string, unresolved: string] {
  const isSource = under.startsWith("home/") && machine.files.kind(resolveUserPath(machine, under)) === undefined;
  const path = expandHome(isSource ? under.replace("home", "~") : under, machine.home);
  return [resolveUserPath(machine, path), resolve(machine.platform, machine.cwd(), path)];
}

/**
 * Lists the folders to scan when `under` is given and no folder is named: the path's folder, its parents in the work
 * tree, and the baseline's folders above and below it.
 */
export function listFoldersForUnder(
  machine: LocalMachine,
  { under, folders }: ScopeOptions,
  baseline: StoredSnapshot | undefined,
): string[] {
  if (under === undefined || folders.length > 0) return [];
  const [path] = resolveUnderPath(machine, under);
  const kind = machine.files.kind(path);
  if (kind === undefined) return [];
  const stored = listFolderIds(baseline);
  const related = stored.filter(
    (id) =>
      (relativeIfInside(path, id) ?? relativeIfInside(id, path)) !== undefined && machine.files.kind(id) === "folder",
  );
  return [...new Set([...listFolderAndParents(machine, kind === "folder" ? path : dirname(path)), ...related])].sort();
}

/**
 * `snapshots` are the scan and whatever it is compared with. If `under` names a plugin and a folder, the plugin wins.
 */
export function createUnderFilter(
  machine: LocalMachine,
  under: string | undefined,
  snapshots: readonly Snapshot[],
): UnderFilter {
  if (under === undefined) return { includesEntry: () => true, includesWholeScope: () => true };
  const entries: Entry[] = snapshots.flatMap(({ scopes }) => scopes.flatMap((scope) => scope.entries));
  const isInPlugin = createPluginFilter(under, entries);
  if (isInPlugin) return { includesEntry: isInPlugin, includesWholeScope: () => false };
  const paths = resolveUnderPath(machine, under);
  const includesEntry = createPathFilter(machine, paths, entries);
  if (machine.files.kind(paths[0]) === undefined && !entries.some(includesEntry))
    throw new UserError(
      `--under ${under} matches no file, folder or scanned plugin; plugins are scanned only with --deep`,
    );
  return {
    includesEntry,
    includesWholeScope: ({ kind, id }) => kind === "folder" && relativeIfInside(paths[0], id) !== undefined,
  };
}
