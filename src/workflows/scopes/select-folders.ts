// Selects the folders to scan: the named ones, those that a recursive search finds, and those known from earlier runs.

import { type LocalMachine, tryGetCurrentFolder } from "../../machine/local-machine.ts";
import { relativeIfInside } from "../../machine/paths.ts";
import type { Baseline } from "../../model/baseline.ts";
import type { Scope } from "../../model/snapshot.ts";
import { type DiscoveryResult, discoverProjects } from "../../scan/discovery.ts";
import { listFolderIds, parseScopeId } from "../../scan/scopes.ts";
import { loadCheckedFolders } from "../../store/checked-folders.ts";
import { listPendingScopes, readAlarms } from "../baseline/alarms.ts";
import type { Host } from "../host.ts";
import type { Progress } from "../progress.ts";
import { listFolderAndParents } from "../user-paths.ts";
import { resolveNamedFolders, resolveSearchRoots, type ScopeOptions } from "./options.ts";
import { listFoldersForUnder } from "./under-filter.ts";

export interface FolderSelection {
  /** The folders that the user asked for by name, by a recursive search or with `under`. */
  requested: string[];
  /** The further folders that `all` adds. */
  addedByAll: string[];
  /** Folders that would have been scanned, but no longer exist. */
  missing: string[];
  /** The folders outside the baseline that `all` selects: those checked before, and the current one. */
  checkedOnly: string[];
  /** Selected folders that are not in the baseline, and that only a search found. */
  discovered: string[];
  /** With `all`: the scopes with pending changes whose folder a variable names, as in `CODEX_HOME=/x`. */
  pendingMovedScopes: string[];
  /** The work trees and bare repositories that a search found. */
  repositories: string[];
  /** The folders that a search could not open. Undefined if there was no search. */
  unsearched?: DiscoveryResult["unreadable"];
  /** Why the list of previously checked folders could not be used. */
  checkedListProblem?: string;
}

interface SearchOptions {
  isDeep(folder: string): boolean;
  startProgress(): Progress;
}

/**
 * Loads the previously checked folders that still exist. Nothing was accepted in them, so losing one is not reported.
 */
function loadExistingCheckedFolders({ machine, dataDirectory }: Host): { folders: string[]; problem?: string } {
  const { folders, problem } = loadCheckedFolders(dataDirectory());
  for (const folder of folders) machine.trust(folder);
  return { folders: folders.filter((folder) => machine.files.kind(folder) === "folder"), problem };
}

async function searchRoots(machine: LocalMachine, roots: string[], search: SearchOptions): Promise<DiscoveryResult> {
  const progress = search.startProgress();
  const results: DiscoveryResult[] = [];
  let folderCount = 0;
  for (const root of new Set(roots)) {
    machine.trust(root);
    results.push(await discoverProjects(machine, root, search.isDeep(root), () => progress.show(++folderCount)));
  }
  progress.clear();
  const failures = results.flatMap((result) => result.unreadable);
  return {
    projects: results.flatMap((result) => result.projects),
    repositories: results.flatMap((result) => result.repositories),
    unreadable: [...new Map(failures.map((failure) => [failure.folder, failure])).values()],
  };
}

export async function selectFolders(
  host: Host,
  options: ScopeOptions,
  baseline: Baseline | undefined,
  search: SearchOptions,
): Promise<FolderSelection> {
  const { machine } = host;
  const includesAll = options.all === true && baseline !== undefined;
  const namedRoots = resolveSearchRoots(machine, options);
  const isBelowNamedRoot = (folder: string): boolean =>
    namedRoots.some((root) => relativeIfInside(root, folder) !== undefined);

  // A run over all folders still has an answer when the folder that it was started in has been deleted.
  const hasNoStart = options.folders.length === 0 && includesAll && tryGetCurrentFolder(machine) === undefined;
  const starts = hasNoStart ? [] : resolveNamedFolders(machine, options);
  const wanted = [...new Set(starts.flatMap((folder) => listFolderAndParents(machine, folder)))];
  const named = wanted.filter((folder) => !options.allowsMissingFolders || machine.files.kind(folder) === "folder");
  const forUnder = listFoldersForUnder(machine, options, baseline);

  // A search does not find a folder whose settings were deleted. The baseline supplies it, so the removal is reported.
  const inBaseline = new Set(listFolderIds(baseline));
  const stored = [...inBaseline].filter((folder) => includesAll || isBelowNamedRoot(folder));
  for (const folder of stored) machine.trust(folder);
  const missing = new Set(stored.filter((folder) => [undefined, "file"].includes(machine.files.kind(folder))));

  const roots = [...namedRoots, ...(includesAll ? baseline.roots.filter((root) => !missing.has(root)) : [])];
  const searched = roots.length > 0 ? await searchRoots(machine, roots, search) : undefined;
  const isNew = (folder: string): boolean => !inBaseline.has(folder) && !named.includes(folder);
  const discovered = new Set(searched?.projects.filter(isNew));

  const pending = includesAll ? listPendingScopes(host, readAlarms(host)).flatMap((id) => parseScopeId(id) ?? []) : [];
  const listPending = (kind: Scope["kind"]): string[] =>
    pending.flatMap((scope) => (scope.kind === kind ? [scope.id] : []));
  const checkedList = includesAll ? loadExistingCheckedFolders(host) : undefined;
  const checked = [...new Set([...(checkedList?.folders ?? []), ...listPending("folder")])].filter(
    (folder) => isNew(folder) && !discovered.has(folder),
  );
  // A timer that runs `--all` has an arbitrary current folder, which is scanned but should not enter the baseline.
  const isStartImplied = includesAll && options.folders.length + namedRoots.length === 0;
  const current = isStartImplied ? named.filter((folder) => !inBaseline.has(folder)) : [];

  const others = [...stored.filter((folder) => !missing.has(folder)), ...checked, ...discovered].sort();
  return {
    requested: [...named, ...forUnder, ...others.filter(isBelowNamedRoot)],
    addedByAll: others.filter((folder) => !isBelowNamedRoot(folder)),
    missing: [...new Set([...missing, ...wanted.filter((folder) => !named.includes(folder))])],
    checkedOnly: [...checked, ...current],
    discovered: [...discovered],
    pendingMovedScopes: listPending("moved"),
    repositories: searched?.repositories ?? [],
    unsearched: searched?.unreadable,
    checkedListProblem: checkedList?.problem,
  };
}
