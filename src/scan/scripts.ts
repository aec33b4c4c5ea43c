// The deep part of a scan: runs the analysis on the hooks, and adds an entry for each script that they reach.
// This module is loaded only when scripts are followed, which keeps the default scan fast.

import { collectReached } from "../analysis/base/graph.ts";
import type { UnresolvedLoad } from "../analysis/base/trace.ts";
import { ScriptFiles } from "../analysis/context/script-files.ts";
import type { PerScanData } from "../analysis/context/trace-context.ts";
import { createPerScanData, ScopeTracer } from "../analysis/tracer.ts";
import { delayOptimization } from "../machine/optimizer.ts";
import { join } from "../machine/paths.ts";
import { findGitFolder } from "../machine/work-tree.ts";
import { memo } from "../memo.ts";
import { FILE_DIGEST_LENGTH, PARTLY_FOLLOWED } from "../model/entry.ts";
import type { Scope } from "../model/snapshot.ts";
import { toSourceName } from "../readers/api/read-context.ts";
import { listToolVariables } from "../readers/api/variables.ts";
import { matchTrackedPaths } from "../readers/shared/git-index.ts";
import { prefixSafe, toSafePath, toSafeText } from "../redact/safe.ts";
import type { ScopeScan } from "./entries/scope-scan.ts";
import type { EntryMaker, FindingWithEntry } from "./entries/to-entry.ts";
import type { Ownership } from "./ownership.ts";
import { addReachDetail, buildDetail } from "./reach/detail.ts";
import { type FollowedScope, followHooks } from "./reach/follow-hooks.ts";
import { createHookSetLister } from "./reach/hook-sets.ts";
import {
  findLimits,
  findOwnedScripts,
  listSourcesOwnedElsewhere,
  type ReachedFinding,
} from "./reach/reached-findings.ts";
import { createCountingSkipFilter } from "./skip-patterns.ts";
import { listToolFolders } from "./walker/base-folders.ts";
import type { SourceReader } from "./walker/read-requests.ts";
import { getTrackedPaths, type ScanContext } from "./walker/walker.ts";

/** A hook with this many notes gets no more for unresolved loads. The scripts that contain them have notes too. */
const MAX_UNRESOLVED_LOAD_NOTES = 5;

export interface ScriptScanner {
  /** Returns the function that fetches source code for the readers of one scope. */
  createSourceReader(): SourceReader;
  /** Follows the hooks, and adds the scripts that they reach to the scopes that own them. */
  addReachedScripts(scans: ScopeScan[], ownership: Ownership, pause?: () => Promise<void>): Promise<ScopeScan[]>;
  /** Returns the number of files that the analysis has read. */
  countFilesRead(): number;
}

export function createScriptScanner(
  scanContext: ScanContext,
  scopes: readonly Scope[],
  toEntry: EntryMaker,
  explain: boolean,
): ScriptScanner {
  delayOptimization();
  const { machine, toolset, findWorkTree, parseCache } = scanContext;
  const files = new ScriptFiles(machine, parseCache);
  const toolFolders = listToolFolders(machine, toolset, scopes);
  const toolVariables = listToolVariables(toolset.tools);
  const projectVariables = toolVariables.flatMap((variables) => variables.project ?? []);
  const pluginVariables = toolVariables.flatMap((variables) => variables.plugin ?? []);
  const listTrackedPackages = (root: string): ReadonlySet<string> =>
    getTrackedPaths(scanContext).listPackagePaths(root);
  const scanData = createPerScanData({
    files,
    findWorkTree,
    projectVariables,
    pluginVariables,
    toolFolders,
    listTrackedPackages,
    findTrackedFiles: createTrackedFileFinder(scanContext),
  });
  return {
    countFilesRead: () => files.loadedCount,
    createSourceReader() {
      let readerTracer: ScopeTracer | undefined;
      return ({ runs, importsOnly, file }) => {
        readerTracer ??= new ScopeTracer(scanData, { hookCount: 1, settings: [] });
        const { scripts } = collectReached(readerTracer.trace(() => runs, file.context.project).command, importsOnly);
        return [...scripts].map(([script, { path }]) => ({ path, text: files.readSource(script) }));
      };
    },
    async addReachedScripts(scans, ownership, pause) {
      const followed = await followHooks(scans, { scanData, pause, onTrace: explain ? addReachDetail : undefined });
      for (const { scope, found } of scans) {
        const result = followed.get(scope.id);
        if (!result) continue;
        noteUnresolvedLoads(result);
        for (const limit of toEntries(findLimits(result), toEntry)) found.push(limit);
      }
      return [...ownership.assignOwners(scans, followed)].map(({ scripts, ...scan }) => {
        const reached = toEntries(
          findOwnedScripts(scan.scope, scripts, createCountingSkipFilter(scan.skips), scanData),
          toEntry,
        );
        const found = scan.found.concat(reached);
        if (explain) for (const { entry, finding } of found) entry.detail ??= buildDetail(finding);
        return { ...scan, found, scriptsOwnedElsewhere: listSourcesOwnedElsewhere(scripts).map(toSafePath) };
      });
    },
  };
}

function createTrackedFileFinder(scanContext: ScanContext): PerScanData["findTrackedFiles"] {
  const { machine, findWorkTree } = scanContext;
  const cache = new Map<string, string[]>();
  return (folder, name) => {
    const root = machine.root ?? findWorkTree(folder)?.root;
    if (root === undefined) return [];
    return memo(cache, `${name} ${root}`, () => {
      if (machine.findByName) return machine.findByName(name);
      const pattern = new RegExp(`^(?:.*/)?${name.source.slice(1)}`);
      return matchTrackedPaths(scanContext, findGitFolder(machine, root), pattern).map((path) => join(root, path));
    });
  };
}

/** Marks each hook that reaches an unresolved load as partly followed, and as over budget if that is the cause. */
function noteUnresolvedLoads({ scope, unresolved }: FollowedScope): void {
  for (const { hooks, loads } of unresolved)
    for (const hook of hooks) {
      markPartlyFollowed(hook, loads);
      const isScopeHook = hook.finding.file.context.scope === scope;
      if (isScopeHook && loads.some((load) => load.isOverBudget)) hook.entry.isOverBudget = true;
    }
}

function toEntries(reached: Iterable<ReachedFinding>, toEntry: EntryMaker): FindingWithEntry[] {
  const listHooks = createHookSetLister();
  return [...reached].map((item) => toReachedEntry(item, toEntry, listHooks));
}

function markPartlyFollowed({ entry, finding }: FindingWithEntry, loads: readonly UnresolvedLoad[]): void {
  const { machine, plugin } = finding.file.context;
  entry.isPartlyFollowed = true;
  entry.notes ??= [];
  for (const { path, reason } of entry.notes.length < MAX_UNRESOLVED_LOAD_NOTES ? loads : []) {
    const location = path === undefined ? "its command" : toSourceName(machine, path, plugin);
    const note = prefixSafe(PARTLY_FOLLOWED, toSafePath(`${location} ${reason}`));
    if (!entry.notes.includes(note)) entry.notes.push(note);
  }
}

/** Converts a script's finding to an entry, with the hooks that reach it, its notes and, for a folder, its files. */
function toReachedEntry(
  { finding, hookSet, links, notes, isInPackageStore }: ReachedFinding,
  toEntry: EntryMaker,
  listHooks: ReturnType<typeof createHookSetLister>,
): FindingWithEntry {
  const result = toEntry(finding, links);
  const { reachedBy, isTruncated } = listHooks(hookSet);
  const allNotes = [...(notes ?? []), ...(isTruncated ? ["more hooks reach it than are named"] : [])];
  result.entry.reachedBy = reachedBy;
  if (finding.fileDigests)
    result.entry.files = [...finding.fileDigests].map(([name, digest]) => ({
      name: toSafePath(name),
      digest: digest.slice(0, FILE_DIGEST_LENGTH),
    }));
  if (isInPackageStore) result.entry.isInPackageStore = true;
  if (notes || isTruncated) result.entry.notes = allNotes.sort().map((note) => toSafeText(note));
  return result;
}
