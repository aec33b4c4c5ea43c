// The `check` workflow for when the scan cache has no answer: scan, compare with the baseline, and save the report.

import { createRecorder } from "../../cache/recorder.ts";
import { compare } from "../../compare/compare.ts";
import type { EvidenceOptions } from "../../evidence/evidence.ts";
import type { Baseline } from "../../model/baseline.ts";
import type { ScopeDiff } from "../../model/change.ts";
import type { Entry } from "../../model/entry.ts";
import type { StoredSnapshot } from "../../model/snapshot.ts";
import { formatJsonReport } from "../../output/json.ts";
import { createErrorReport, createReport, type Report, type ReportProducer } from "../../output/report.ts";
import { pathContainsSecret } from "../../redact/redact.ts";
import { toSafePath } from "../../redact/safe.ts";
import { listEntries } from "../../scan/entries/order.ts";
import type { Scan } from "../../scan/scan.ts";
import { indexScopesById } from "../../scan/scopes.ts";
import { applyAccepted, createAcceptance, createEmptyBaseline } from "../../store/apply-accepted.ts";
import { updateCheckedFolders } from "../../store/checked-folders.ts";
import { saveLatestReport } from "../../store/latest.ts";
import { ensureSecret } from "../../store/secret.ts";
import { hasHadBaseline, parseBaseline, throwIfCorrupt } from "../../store/store.ts";
import { type ApprovalsSummary, dropApprovedChanges, impliesDeepScan } from "../approvals/apply-approvals.ts";
import { loadTrustedApprovals } from "../approvals/local-approvals.ts";
import { listPendingScopes, readAlarms, recordAlarms } from "../baseline/alarms.ts";
import { compareToBaseline } from "../baseline/compare-to-baseline.ts";
import { requireNoLostBaseline } from "../baseline/lost-baseline.ts";
import { editBaseline, writeBaselineMarkers } from "../baseline/save-baseline.ts";
import type { Host } from "../host.ts";
import { addEvidence } from "../reports/add-evidence.ts";
import { createDigestMasker } from "../reports/mask-digests.ts";
import { redactMessage } from "../reports/messages.ts";
import { loadAssessor, rankChanges } from "../reports/rank.ts";
import { resolveSearchRoots, type ScopeOptions } from "../scopes/options.ts";
import { type ScanObserver, type ScanRequest, type ScopesScan, scanSelectedScopes } from "../scopes/scan-scopes.ts";
import type { CacheLookup } from "./cache-lookup.ts";
import { saveCheckToCache } from "./save-cache.ts";

export interface CheckOptions {
  scopes: ScopeOptions;
  approvalsFile?: string;
  reportProducer: ReportProducer;
}

/** How a result was delivered to the user. */
export interface Delivery {
  /** The changes were printed as text for a person. A report for a program does not count as showing them. */
  isForPerson: boolean;
  /** The JSON report was printed, so a cache hit must be able to print it again. */
  printsJson: boolean;
  isOutputDiscarded: boolean;
  /** The warnings as they were printed, for a cache hit to repeat. */
  warnings: string;
}

export interface CheckResult {
  /** The report with its digests masked, and without evidence. Its status is "recorded" on a first run. */
  report: Report;
  scan: Scan;
  missingFolders: string[];
  approvals?: ApprovalsSummary & { impliesDeep: boolean; hasFileChanged: boolean };
  /** Why latest.json or folders.json could not be written. */
  warning?: string;
  /** Returns the report with evidence. Collecting that can run git and fail, so it is a separate step. */
  addEvidence(options: EvidenceOptions): Promise<Report>;
  /** Records the alarms and updates the scan cache. Call it after printing, because the changes then count as shown. */
  finish(delivery: Delivery): Promise<{ warning?: string }>;
}

/** Saves the scan as the first baseline. If a concurrent run saved one first, that baseline is returned instead. */
async function recordFirstBaseline(
  host: Host,
  options: ScopeOptions,
  { scan, transientScopes }: ScopesScan,
): Promise<Baseline | undefined> {
  const assessor = await loadAssessor(scan);
  assessor.addSummaries(undefined);
  for (const entry of listEntries(scan)) entry.assessment = assessor.assessEntry(entry);
  const acceptance = createAcceptance(host.machine.userName());
  const diffs = compare({ scopes: [] }, scan).filter(({ after }) => !transientScopes.has(after.scope.id));
  return editBaseline(host, (loaded, save) => {
    if (loaded) return throwIfCorrupt(loaded);
    const scopes = applyAccepted(diffs, acceptance, () => acceptance);
    save({ scopes, repositories: [], roots: resolveSearchRoots(host.machine, options) });
    return undefined;
  }).result;
}

/** Returns a test for the entries that may turn out to be changes. The scan keeps their raw findings. */
function createMayChangeTest(baseline: Baseline | undefined, hasApprovals: boolean): (entry: Entry) => boolean {
  // Approvals are matched against raw findings, and any entry may be new to the baseline of another branch.
  if (!baseline || hasApprovals || baseline.repositories.length > 0) return () => true;
  const acceptedIds = new Set<string>();
  for (const { entries } of baseline.scopes) for (const { id } of entries) acceptedIds.add(id);
  return ({ id }) => !acceptedIds.has(id);
}

/** Lists the scanned folders that `--all` should scan again although they are not in the baseline. */
function listCheckedFolders(baseline: StoredSnapshot, diffs: ScopeDiff[], transientScopes: Set<string>): string[] {
  const stored = indexScopesById(baseline);
  return diffs.flatMap(({ after: { scope }, changes }) => {
    const isNewFolder = scope.kind === "folder" && !stored.has(scope.id);
    const isWorthListing = changes.length > 0 || !transientScopes.has(scope.id);
    return isNewFolder && isWorthListing && !pathContainsSecret(scope.id) ? [scope.id] : [];
  });
}

/** Writes latest.json piece by piece, and measures it on the way. */
function saveReport(directory: string, report: Report, producer: ReportProducer): { length: number; warning?: string } {
  let length = 0;
  function* measurePieces(): Iterable<string> {
    for (const piece of formatJsonReport(report, producer, true)) {
      length += piece.length;
      yield piece;
    }
  }
  const warning = saveLatestReport(directory, measurePieces());
  return { length, warning };
}

export async function runFullCheck(
  plainHost: Host,
  { scopes, approvalsFile, reportProducer }: CheckOptions,
  { baselineBytes, location }: CacheLookup,
  observer: ScanObserver,
): Promise<CheckResult> {
  // The scan cache needs every probe that the result depends on, so all steps use the recording machine.
  const recorder = location && createRecorder(plainHost.machine);
  const host = recorder ? { ...plainHost, machine: recorder.machine } : plainHost;
  const directory = host.dataDirectory();

  const loaded = parseBaseline(directory, baselineBytes);
  if (loaded) writeBaselineMarkers(host, loaded);
  else requireNoLostBaseline(host);
  const trusted = approvalsFile === undefined ? undefined : loadTrustedApprovals(host.machine, approvalsFile, loaded);
  const impliesDeep = impliesDeepScan(trusted?.approvals, scopes.deep);

  const keepsFinding = createMayChangeTest(loaded, trusted !== undefined);
  const request: ScanRequest = { scopes, baseline: loaded, keepsFinding, prefersDeepFolders: impliesDeep };
  const scanned = await scanSelectedScopes(host, request, observer);
  const { scan, selection, transientScopes } = scanned;

  // A first run trusts everything that it finds, unless it has approvals. Then it trusts only those.
  const stored = loaded ?? (trusted ? undefined : await recordFirstBaseline(host, scopes, scanned));
  const baseline = stored ?? (trusted && createEmptyBaseline());
  const comparison = baseline && compareToBaseline(host, scan, baseline);
  const { before, diffs } = comparison ?? { before: scan, diffs: [] };
  const { unapproved, summary } = await dropApprovedChanges(trusted?.approvals, scan, diffs);
  const changes = trusted?.fileChange ? [...unapproved, trusted.fileChange] : unapproved;
  const ranked = await rankChanges(changes, before, scan);
  const isUpgradeRecorded = comparison?.recordUpgradedScopes(unapproved);

  const scannedScopes = indexScopesById(scan);
  const pendingElsewhere = listPendingScopes(host, readAlarms(host)).filter((id) => !scannedScopes.has(id));
  const unmasked: Report = {
    ...createReport(!baseline ? "recorded" : changes.length > 0 ? "changed" : "match", scan, ranked),
    pending: pendingElsewhere.length > 0 ? pendingElsewhere.map(toSafePath) : undefined,
    gone: scopes.all ? selection.missing.map(toSafePath) : undefined,
    unsearched: selection.unsearched?.map(({ folder }) => toSafePath(folder)),
    approved: summary?.approvedCount,
    hadBaseline: trusted && !stored ? hasHadBaseline(directory) : undefined,
  };
  ensureSecret(directory);
  const { maskReport } = createDigestMasker(host, [scan, before]);
  const report = maskReport(unmasked);

  const checkedFolders = stored ? listCheckedFolders(stored, diffs, transientScopes) : [];
  const saved = saveReport(directory, report, reportProducer);
  // If the report cannot be written, neither can the list of folders, and one warning is enough.
  const warning = saved.warning ?? updateCheckedFolders(directory, checkedFolders);

  return {
    report,
    scan,
    missingFolders: selection.missing,
    approvals: summary && { ...summary, impliesDeep, hasFileChanged: trusted?.fileChange !== undefined },
    warning,
    async addEvidence(options) {
      const detailed = await addEvidence(ranked, { snapshot: before }, scan, options);
      return detailed === ranked ? report : maskReport({ ...unmasked, changes: detailed });
    },
    async finish({ isForPerson, printsJson, isOutputDiscarded, warnings }) {
      const shown = isForPerson ? changes : undefined;
      const isForcedShallow = scopes.deep === false;
      const alarms = recordAlarms(host, { diffs, pending: changes, shown, isOutputDiscarded, isForcedShallow });
      if (recorder && isUpgradeRecorded && !warning && !alarms.isChanged)
        await saveCheckToCache(plainHost.machine, location, {
          probes: recorder.stop(),
          report,
          reportProducer,
          reportLength: saved.length,
          printsJson,
          checkedFolders,
          warnings,
        });
      return { warning: alarms.warning };
    },
  };
}

/** Replaces latest.json with an error report, so that an earlier report is not mistaken for this run's. */
export function saveFailedCheck(host: Host, message: string, reportProducer: ReportProducer): void {
  const directory = host.dataDirectory();
  saveLatestReport(
    directory,
    formatJsonReport(createErrorReport(redactMessage(message), hasHadBaseline(directory)), reportProducer),
  );
}
