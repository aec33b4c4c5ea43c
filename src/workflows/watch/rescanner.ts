// Performs the rescans of `watch`. Each selects the scopes, scans them, and reports how the pending changes differ from
// those of the previous rescan.

import { setImmediate } from "node:timers/promises";
import { createRecorder, type RecordedProbes } from "../../cache/recorder.ts";
import { computeWatchEvents, type WatchedChanges } from "../../compare/watch-events.ts";
import type { EvidenceOptions } from "../../evidence/evidence.ts";
import { UserError } from "../../machine/errors.ts";
import { sha256 } from "../../machine/sha256.ts";
import type { Baseline } from "../../model/baseline.ts";
import type { WatchEvent } from "../../model/change.ts";
import type { StoredSnapshot } from "../../model/snapshot.ts";
import { formatWatchEventJson } from "../../output/json.ts";
import { ParseCache } from "../../parsers/parse-cache.ts";
import { toSafeText } from "../../redact/safe.ts";
import type { Scan } from "../../scan/scan.ts";
import { indexScopesById } from "../../scan/scopes.ts";
import { createEmptyBaseline } from "../../store/apply-accepted.ts";
import { loadCheckedFolders } from "../../store/checked-folders.ts";
import { baselinePath, readDataFile } from "../../store/data-files.ts";
import { addToJournal } from "../../store/journal.ts";
import { ensureSecret } from "../../store/secret.ts";
import { parseBaseline } from "../../store/store.ts";
import { listPendingScopes, readAlarms, recordAlarms } from "../baseline/alarms.ts";
import { compareToBaseline } from "../baseline/compare-to-baseline.ts";
import { requireNoLostBaseline } from "../baseline/lost-baseline.ts";
import type { Host } from "../host.ts";
import { addEvidence } from "../reports/add-evidence.ts";
import { createDigestMasker } from "../reports/mask-digests.ts";
import { rankChanges } from "../reports/rank.ts";
import type { ScopeOptions } from "../scopes/options.ts";
import {
  planScan,
  type ScanObserver,
  type ScanPlan,
  type ScanRequest,
  scanPlannedScopes,
} from "../scopes/scan-scopes.ts";

export interface RescanOptions {
  scopes: ScopeOptions;
  evidence: EvidenceOptions;
}

export interface RescanObserver extends ScanObserver {
  /** Receives events of one kind, with their digests masked. */
  onEvents(events: WatchEvent[]): void;
  /** Receives a warning that each rescan repeats for as long as its cause lasts. */
  onRescanWarning(message: string): void;
}

/** The two stages of a rescan: selecting the scopes, which may search a whole tree, and scanning them. */
export type Stage = "plan" | "scan";

/** The probes that each stage made. A stage that did not run again has the same object as in the previous result. */
export interface RescanResult extends Record<Stage, RecordedProbes> {
  folderCount: number;
}

export interface Rescanner {
  hasBaseline(): boolean;
  /**
   * Reads the data directory again. If the baseline has become unusable, the last good one stays in use, and
   * `newProblem` is set the first time.
   */
  reloadData(): { needsRescan: boolean; newProblem?: string };
  /**
   * `stale` marks the stages whose probes now have different results. A rescan reads the settings at once, even while
   * an earlier one is still following scripts, so that a short-lived hook is seen. Rescans finish in the order they
   * started.
   */
  rescan(host: Host, stale: Record<Stage, boolean>): Promise<RescanResult>;
}

/** A scan yields to the event loop at least this often. */
const MAX_BUSY_MS = 50;

/**
 * Returns the function that a scan awaits between scripts. It waits for the previous rescan and lets file events in.
 */
function createPause(previousRescan: Promise<void>): () => Promise<void> {
  let lastPause = performance.now();
  return async () => {
    await previousRescan;
    if (performance.now() - lastPause < MAX_BUSY_MS) return;
    await setImmediate();
    lastPause = performance.now();
  };
}

/** Only a change that has just appeared can be ranked, because the files of the others may be gone. */
async function rankNewChanges(batch: WatchEvent[], before: StoredSnapshot, scan: Scan): Promise<WatchEvent[]> {
  if (batch[0]?.kind !== "appeared") return batch;
  const ranked = await rankChanges(
    batch.map(({ change }) => change),
    before,
    scan,
  );
  return batch.map((event, index) => ({ ...event, change: ranked[index] ?? event.change }));
}

/** Throws if the baseline is lost or unusable at the start. */
export function createRescanner(dataHost: Host, options: RescanOptions, observer: RescanObserver): Rescanner {
  const { scopes } = options;
  const directory = dataHost.dataDirectory();
  const parseCache = new ParseCache();
  let baseline: Baseline = createEmptyBaseline();
  let baselineDigest: string | undefined;
  let baselineProblem: string | undefined;
  // The folders that `all` adds to those in the baseline, as JSON for comparison.
  let extraFolders = "";
  // These two tell what has changed since the last rescan started. The data is the baseline and the extra folders.
  let hasBaselineChanged = false;
  let hasDataChanged = true;
  let lastPlan: { plan: ScanPlan; probes: RecordedProbes } | undefined;
  let lastScanProbes: RecordedProbes | undefined;
  let lastTargets: string | undefined;
  let lastRescan: Promise<void> = Promise.resolve();
  let pending = new Map<string, WatchedChanges>();

  function reloadBaseline(): void {
    const bytes = readDataFile(baselinePath(directory));
    if (!bytes && baselineDigest) throw new UserError(`${baselinePath(directory)} has vanished`);
    const digest = bytes && sha256(bytes);
    if (digest === baselineDigest) return;
    baseline = parseBaseline(directory, bytes) ?? baseline;
    baselineDigest = digest;
    hasBaselineChanged = true;
  }

  function serializeExtraFolders(): string {
    const stored = indexScopesById(baseline);
    const alarmed = listPendingScopes(dataHost, readAlarms(dataHost)).filter((id) => !stored.has(id));
    return JSON.stringify([loadCheckedFolders(directory), alarmed]);
  }

  async function publish(unranked: WatchEvent[][], scan: Scan, before: StoredSnapshot): Promise<void> {
    if (unranked.length === 0) return;
    const batches = await Promise.all(unranked.map((batch) => rankNewChanges(batch, before, scan)));
    ensureSecret(directory);
    const { maskChange } = createDigestMasker(dataHost, [scan, before]);
    // Write the journal first, because the output may be blocked or have no reader.
    const lines = batches
      .flat()
      .map((event) => formatWatchEventJson({ ...event, change: maskChange(event.change) }, true));
    const warning = lines.length > 0 && addToJournal(directory, lines);
    if (warning) observer.onRescanWarning(warning);
    for (const batch of batches) {
      let changes = batch.map(({ change }) => change);
      if (batch[0]?.kind === "appeared")
        changes = await addEvidence(changes, { snapshot: before }, scan, options.evidence);
      observer.onEvents(
        batch.map((event, index) => ({ ...event, change: maskChange(changes[index] ?? event.change) })),
      );
    }
  }

  async function rescan(host: Host, stale: Record<Stage, boolean>, previous: Promise<void>): Promise<RescanResult> {
    const at = toSafeText(new Date().toISOString(), undefined, "path");
    const [accepted, isNewBaseline, isNewData] = [baseline, hasBaselineChanged, hasDataChanged];
    [hasBaselineChanged, hasDataChanged] = [false, false];

    if (!lastPlan || stale.plan || isNewData) {
      const recorder = createRecorder(host.machine);
      const plan = await planScan({ ...host, machine: recorder.machine }, { scopes, baseline: accepted }, observer);
      lastPlan = { plan, probes: recorder.stop() };
    }
    const { plan } = lastPlan;
    const { missing } = plan.selection;
    for (const folder of missing) observer.onRescanWarning(`${folder} is gone; it is watched again if it comes back`);
    const planResult = {
      plan: lastPlan.probes,
      folderCount: plan.targets.filter(({ scope }) => scope.kind === "folder").length,
    };
    const targets = JSON.stringify(plan.targets);
    if (lastTargets === targets && !stale.scan && !isNewBaseline) {
      await previous;
      if (lastScanProbes) return { ...planResult, scan: lastScanProbes };
    }
    lastTargets = targets;

    const recorder = createRecorder(host.machine);
    const recordingHost = { ...host, machine: recorder.machine };
    const request: ScanRequest = {
      scopes,
      baseline: accepted,
      keepsFinding: () => true,
      parseCache,
      pause: createPause(previous),
    };
    const { scan } = await scanPlannedScopes(recordingHost, plan, request, observer);
    await previous;
    parseCache.dropUnused();
    const { before, diffs, recordUpgradedScopes } = compareToBaseline(recordingHost, scan, accepted);
    const changes = diffs.flatMap((diff) => diff.changes);
    recordUpgradedScopes(changes);

    // A folder that still exists leaves the plan only when the data directory changes, for example through `forget`.
    const isDropped = (id: string): boolean => isNewData && !missing.includes(id);
    const { batches, next } = computeWatchEvents(pending, { at, before, diffs, isFirst: !lastScanProbes, isDropped });
    [lastScanProbes, pending] = [recorder.stop(), next];
    await publish(batches, scan, before);
    if (baselineDigest) {
      const { warning } = recordAlarms(host, { diffs, pending: changes, isForcedShallow: scopes.deep === false });
      if (warning) observer.onRescanWarning(warning);
    }
    return { ...planResult, scan: lastScanProbes };
  }

  reloadBaseline();
  if (!baselineDigest) requireNoLostBaseline(dataHost);
  return {
    hasBaseline: () => baselineDigest !== undefined,
    reloadData() {
      const [oldFolders, oldProblem] = [extraFolders, baselineProblem];
      extraFolders = scopes.all ? serializeExtraFolders() : "";
      try {
        reloadBaseline();
        baselineProblem = undefined;
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        baselineProblem = error.message;
      }
      hasDataChanged ||= hasBaselineChanged || extraFolders !== oldFolders;
      return { needsRescan: hasDataChanged, newProblem: baselineProblem === oldProblem ? undefined : baselineProblem };
    },
    rescan(host, stale) {
      const result = rescan(host, { ...stale }, lastRescan);
      // Discard the results. Otherwise each promise would keep every earlier scan in memory.
      lastRescan = Promise.allSettled([lastRescan, result]).then(() => {});
      return result;
    },
  };
}
