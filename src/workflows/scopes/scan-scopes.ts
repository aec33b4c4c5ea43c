// Plans which scopes to scan and at what depth, and scans them.

import { hasOlderScopes } from "../../compare/upgrade/upgrade.ts";
import type { Baseline } from "../../model/baseline.ts";
import { listFolderVariables, type Scan, type ScanOptions, type ScanTarget, scan } from "../../scan/scan.ts";
import { indexScopesById, parseScopeId } from "../../scan/scopes.ts";
import type { Host } from "../host.ts";
import type { Progress } from "../progress.ts";
import { resolveUserPath } from "../user-paths.ts";
import { resolveSearchRoots, type ScopeOptions } from "./options.ts";
import { type FolderSelection, selectFolders } from "./select-folders.ts";
import { mergeSkipPatterns } from "./skip-patterns.ts";
import { createStoredOptionsLookup } from "./stored-options.ts";

/** Receives the live events of a scan. */
export interface ScanObserver {
  /** Returns a counter of the folders that a recursive search has visited. */
  startSearchProgress(): Progress;
  /** Returns a counter of the scopes that have been scanned. */
  startScanProgress(scopeCount: number): Progress;
  /** Called before the scan, so that problems with the selection are reported even if a later step fails. */
  onFoldersSelected(selection: FolderSelection): void;
}

export interface ScanRequest
  extends Pick<ScanOptions, "explain" | "listLocations" | "keepsFinding" | "parseCache" | "pause"> {
  scopes: ScopeOptions;
  /** Supplies the known folders, and the stored options of each scope. */
  baseline: Baseline | undefined;
  /** Whether each scope was deep, as far as that could be recovered from a corrupt baseline. */
  recoveredDepths?: Map<string, boolean>;
  /** Scan the requested folders deeply, unless `scopes.deep` is set. */
  prefersDeepFolders?: boolean;
  /** Scan every scope deeply, and skip no script. */
  isExhaustive?: boolean;
}

export interface ScanPlan {
  selection: FolderSelection;
  targets: ScanTarget[];
}

export interface ScopesScan {
  scan: Scan;
  selection: FolderSelection;
  /** Folders that were scanned only incidentally. They enter the baseline only once a change in them is accepted. */
  transientScopes: Set<string>;
}

export async function planScan(host: Host, request: ScanRequest, observer: ScanObserver): Promise<ScanPlan> {
  const { machine } = host;
  const { scopes: options, baseline, recoveredDepths, prefersDeepFolders, isExhaustive } = request;
  const namedRoots = resolveSearchRoots(machine, options);
  const getStoredOptions = createStoredOptionsLookup(machine, baseline, namedRoots, recoveredDepths);
  const forcedDepth = isExhaustive || options.deep;
  let deepFolders = new Set(prefersDeepFolders ? namedRoots : []);
  const isDeep = (id: string): boolean => forcedDepth ?? (deepFolders.has(id) || getStoredOptions(id).deep);

  const startProgress = observer.startSearchProgress;
  const selection = await selectFolders(host, options, baseline, { isDeep, startProgress });
  observer.onFoldersSelected(selection);
  if (prefersDeepFolders) deepFolders = new Set(selection.requested);
  const folders = [...selection.requested, ...selection.addedByAll];

  // A variable such as CODEX_HOME moves a tool's settings folder. Each value, past or present, is a scope of its own.
  const storedMoved = baseline?.scopes.flatMap(({ scope }) => (scope.kind === "moved" ? [scope.id] : [])) ?? [];
  const moved = [...storedMoved, ...selection.pendingMovedScopes];
  for (const variable of await listFolderVariables(["user", ...moved, ...folders].some(isDeep))) {
    const value = machine.env(variable);
    if (value) moved.push(`${variable}=${resolveUserPath(machine, value)}`);
  }

  const targets = [...new Set(["user", ...moved.sort(), ...folders])].flatMap((id): ScanTarget[] => {
    const scope = parseScopeId(id);
    if (!scope) return [];
    if (scope.kind === "moved") machine.trust(scope.folder);
    const storedSkips = getStoredOptions(scope.id).skip;
    const skip = isExhaustive ? [] : mergeSkipPatterns(machine, options, scope, storedSkips);
    return [{ scope, deep: isDeep(id), skip }];
  });
  return { selection, targets };
}

export async function scanPlannedScopes(
  { machine }: Host,
  { selection, targets }: ScanPlan,
  request: ScanRequest,
  observer: ScanObserver,
): Promise<ScopesScan> {
  // An entry that an older scanner stored is verified against today's raw finding, so all findings must be kept.
  const keepsFinding = request.baseline && hasOlderScopes(request.baseline) ? () => true : request.keepsFinding;
  const progress = observer.startScanProgress(targets.length);
  const result = await scan(machine, targets, { ...request, keepsFinding, onProgress: progress.show });
  progress.clear();
  const scanned = indexScopesById(result);
  const empty = selection.discovered.filter((folder) => scanned.get(folder)?.entries.length === 0);
  return { scan: result, selection, transientScopes: new Set([...selection.checkedOnly, ...empty]) };
}

export async function scanSelectedScopes(
  host: Host,
  request: ScanRequest,
  observer: ScanObserver,
): Promise<ScopesScan> {
  return scanPlannedScopes(host, await planScan(host, request, observer), request, observer);
}
