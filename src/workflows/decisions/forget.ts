// The `forget` workflow, which removes folders from the baseline, the alarms and the list of checked folders.

import { removeScopes } from "../../compare/branches/update-baseline.ts";
import { UserError } from "../../machine/errors.ts";
import type { LocalMachine } from "../../machine/local-machine.ts";
import { relativeIfInside, resolve } from "../../machine/paths.ts";
import type { Baseline } from "../../model/baseline.ts";
import type { Scope, StoredScope } from "../../model/snapshot.ts";
import { indexScopesById, parseScopeId } from "../../scan/scopes.ts";
import { createEmptyBaseline } from "../../store/apply-accepted.ts";
import { loadCheckedFolders, updateCheckedFolders } from "../../store/checked-folders.ts";
import { throwIfCorrupt } from "../../store/store.ts";
import { deleteAlarms, readAlarms } from "../baseline/alarms.ts";
import { loadBaselineUnlessLost } from "../baseline/lost-baseline.ts";
import { editBaseline } from "../baseline/save-baseline.ts";
import type { Host } from "../host.ts";
import { resolveUserPath } from "../user-paths.ts";

export interface ForgetResult {
  /** The id of each forgotten scope, with the number of entries that it had. */
  entryCounts: Map<string, number>;
  /** The folders below which `--all` no longer searches. */
  roots: string[];
  warnings: string[];
}

/** The places where a folder is recorded. */
interface FolderRecords {
  scopes: StoredScope[];
  checkedFolder?: string;
  root?: string;
}

function getFolder(scope: Scope): string {
  return scope.kind === "moved" ? scope.folder : scope.id;
}

function findRecords(machine: LocalMachine, baseline: Baseline, checked: string[], userPath: string): FolderRecords {
  // Try the unresolved path first, because a stored folder may since have become a link to another.
  const paths = [resolve(machine.platform, machine.cwd(), userPath), resolveUserPath(machine, userPath)];
  const scopes = paths
    .map((path) => baseline.scopes.filter(({ scope }) => getFolder(scope) === path))
    .find((matches) => matches.length > 0);
  const checkedFolder = paths.find((path) => checked.includes(path));
  const root = paths.find((path) => baseline.roots.includes(path));
  if (!scopes && !checkedFolder && !root)
    throw new UserError(`${userPath} is not a known folder; doctor --verbose lists the known folders`);
  return { scopes: scopes ?? [], checkedFolder, root };
}

export function forgetFolders(host: Host, userPaths: readonly string[]): ForgetResult {
  const directory = host.dataDirectory();
  if (userPaths.length === 0) throw new UserError("forget needs a folder");
  if (!loadBaselineUnlessLost(host)) throw new UserError("there is no baseline yet, so there is nothing to forget");
  const alarmed = [...readAlarms(host).byScope.keys()].flatMap((id) => parseScopeId(id) ?? []);
  const checked = [...loadCheckedFolders(directory).folders, ...alarmed.map(getFolder)];

  const { result, warning: saveWarning } = editBaseline(host, (loaded, save) => {
    const baseline = throwIfCorrupt(loaded) ?? createEmptyBaseline();
    const records = userPaths.map((userPath) => findRecords(host.machine, baseline, checked, userPath));
    const dropped = records.flatMap(({ scopes }) => scopes);
    const roots = records.flatMap(({ root }) => root ?? []);
    const ids = new Set([...dropped.map(({ scope }) => scope.id), ...roots]);
    const updated = ids.size > 0 ? removeScopes(baseline, ids) : baseline;
    if (ids.size > 0) save(updated);
    const unchecked = records.flatMap(({ checkedFolder }) => checkedFolder ?? []);
    return { dropped, roots, unchecked, remaining: indexScopesById(updated) };
  });
  const { dropped, roots, unchecked, remaining } = result;

  // A folder that only the search below a root had found is forgotten along with that root.
  const isForgotten = (scope: Scope): boolean =>
    unchecked.includes(getFolder(scope)) ||
    (!remaining.has(scope.id) && roots.some((root) => relativeIfInside(root, scope.id) !== undefined));
  const forgottenAlarms = alarmed.filter(isForgotten).map(({ id }) => id);
  const warnings = [
    saveWarning,
    deleteAlarms(host, [...dropped.map(({ scope }) => scope.id), ...forgottenAlarms]).warning,
    updateCheckedFolders(directory, [], [...unchecked, ...forgottenAlarms]),
  ];
  return {
    entryCounts: new Map([
      ...unchecked.map((folder) => [folder, 0] as const),
      ...dropped.map(({ scope, entries }) => [scope.id, entries.length] as const),
    ]),
    roots,
    warnings: warnings.filter((warning) => warning !== undefined),
  };
}
