// The `accept` workflow: scan, and save the pending changes in the baseline. While an alarm is open, only the changes
// that it showed are accepted. Otherwise the user may first be asked about those of high risk.

import { createApprovalMatcher } from "../../approvals/approvals.ts";
import { APPROVALS_PREFIX, computeChangeId, findCoveredChanges } from "../../compare/change-ids.ts";
import type { EvidenceOptions } from "../../evidence/evidence.ts";
import { UserError } from "../../machine/errors.ts";
import type { Approval } from "../../model/approvals.ts";
import type { Baseline } from "../../model/baseline.ts";
import type { Change } from "../../model/change.ts";
import type { Snapshot } from "../../model/snapshot.ts";
import { isHighRisk } from "../../output/signals.ts";
import { listEntries } from "../../scan/entries/order.ts";
import type { Scan } from "../../scan/scan.ts";
import { createAcceptance, createEmptyBaseline } from "../../store/apply-accepted.ts";
import { baselinePath } from "../../store/data-files.ts";
import { type BaselineLoadResult, CorruptBaseline, loadBaselineEvenIfCorrupt } from "../../store/store.ts";
import { impliesDeepScan } from "../approvals/apply-approvals.ts";
import { acceptApprovalsFile, openApprovalsFile } from "../approvals/local-approvals.ts";
import { type AlarmUpdate, listShownChanges, readAlarms } from "../baseline/alarms.ts";
import { findLostBaseline, type LostBaseline } from "../baseline/lost-baseline.ts";
import { editBaseline } from "../baseline/save-baseline.ts";
import type { Host } from "../host.ts";
import { addEvidence } from "../reports/add-evidence.ts";
import { createDigestMasker } from "../reports/mask-digests.ts";
import { createNeedsSummaryTest, loadAssessor } from "../reports/rank.ts";
import type { ScopeOptions } from "../scopes/options.ts";
import { type ScanObserver, type ScanRequest, scanSelectedScopes } from "../scopes/scan-scopes.ts";
import { requirePatternsInScopes } from "../scopes/skip-patterns.ts";
import { createPendingChangeFinder, type PendingChanges } from "./pending-changes.ts";
import { findSkippedHighRisk } from "./skipped-changes.ts";

export interface AcceptOptions {
  scopes: ScopeOptions;
  /** Accept only the changes with these ids. An empty list means no such limit. */
  ids: readonly string[];
  /** Accept only the changes that this file approves. */
  approvalsFile?: string;
  note?: string;
  /** Turns branch baselines on or off for the scanned repositories. */
  usesBranchBaselines?: boolean;
  /**
   * Asks whether to accept changes of high risk that no alarm has shown. `describe` returns them ready to print. If
   * this is absent, nobody can be asked and they are accepted.
   */
  confirm?: (describe: ChangeDescriber) => Promise<boolean>;
}

/** Returns changes with evidence and masked digests. Collecting evidence can fail, so it is a separate step. */
export type ChangeDescriber = (options: EvidenceOptions) => Promise<Change[]>;

export interface AcceptObserver extends ScanObserver {
  /** Called before anything is saved, because unmatched approvals may explain why saving then fails. */
  onApprovalsMatched(unmatched: Approval[]): void;
}

export interface AcceptResult {
  baselinePath: string;
  scan: Scan;
  /** The accepted changes, with their digests masked. A new version of the approvals file comes last. */
  accepted: Change[];
  describeAccepted: ChangeDescriber;
  /** The changes of high risk that a new `--skip` pattern hides, and that no alarm had shown. */
  hidden: Change[];
  /** How many changes of high risk the user was asked about, and did not accept. */
  declinedCount: number;
  /** There was no usable baseline, so every entry was a change. */
  isFirstBaseline: boolean;
  pendingCount: number;
  /** How many changes were not accepted because the last alarm did not show them. */
  unseenCount: number;
  describeUnseen: ChangeDescriber;
  /** The folders were scanned deeply because the approvals are deep. */
  isDeepByApprovals: boolean;
  missingFolders: string[];
  warnings: string[];
  /** The update to record once the unseen changes have been printed. */
  alarmUpdate: AlarmUpdate;
}

/** An id covers its entry's hash, so an id that was shown before a further edit matches nothing, and this throws. */
function selectChangesByEntryId(host: Host, ids: readonly string[], changes: Change[], scan: Snapshot): Change[] {
  const { listIds } = createDigestMasker(host, [scan]);
  const pendingIds = new Set(changes.flatMap(({ entry }) => listIds(entry)));
  const unknown = ids.find((id) => !pendingIds.has(id));
  if (unknown === undefined) return changes.filter(({ entry }) => listIds(entry).some((id) => ids.includes(id)));
  const reason = listEntries(scan).some((entry) => listIds(entry).includes(unknown))
    ? "is already accepted"
    : "matches no pending change: its hook has changed since it was shown, or it needs other folders or flags";
  throw new UserError(`${unknown} ${reason}. Nothing was accepted; run check --verbose again`);
}

/** Throws if an alarm showed one new version of the approvals file, and the file now has yet another. */
function requireShownVersion(fileChange: Change, shownIds: readonly string[]): void {
  const versions = shownIds.filter((id) => id.startsWith(APPROVALS_PREFIX));
  if (versions.length > 0 && !versions.includes(computeChangeId(fileChange)))
    throw new UserError(
      `${fileChange.entry.source} has changed again since it was shown. Nothing was accepted; run check --approved again`,
    );
}

/** Words the warning about the depth of a baseline that replaces a corrupt one, when the user chose no depth. */
function describeRecoveredDepth({ depths }: CorruptBaseline, { scopes }: Snapshot): string | undefined {
  const unknown = scopes.find(({ scope, coverage }) => !coverage.deep && !depths.has(scope.id));
  if (!unknown)
    return scopes.some(({ coverage }) => coverage.deep)
      ? "the corrupt baseline was deep, and so is the new one"
      : undefined;
  const name = unknown.scope.kind === "user" ? "the user scope" : unknown.scope.id;
  return `cannot tell whether ${name} was accepted with --deep, so it is now scanned without it. If you used --deep, run accept --deep`;
}

function describeLostBaseline({ problem, wasDeep }: LostBaseline, hasChosenDepth: boolean): string {
  const depth = hasChosenDepth ? "" : wasDeep ? ", deep as before" : ", without --deep";
  return `${problem}. Starting a new baseline${depth}`;
}

export async function acceptChanges(
  host: Host,
  options: AcceptOptions,
  observer: AcceptObserver,
): Promise<AcceptResult> {
  const { machine } = host;
  const { scopes, ids, approvalsFile, note, usesBranchBaselines, confirm } = options;
  const directory = host.dataDirectory();
  const file = approvalsFile === undefined ? undefined : openApprovalsFile(machine, approvalsFile);
  const isPartial = ids.length > 0 || scopes.under !== undefined;
  // Read the alarms before scanning. An alarm that is raised after this point is not the one that the user is
  // answering.
  const alarms = readAlarms(host);

  const initial = loadBaselineEvenIfCorrupt(directory);
  const corrupt = initial instanceof CorruptBaseline ? initial : undefined;
  const lost = initial ? undefined : findLostBaseline(host);
  const replacement = lost && createEmptyBaseline(lost.wasDeep);
  const toUsableBaseline = (loaded: BaselineLoadResult): Baseline | undefined => {
    if (!(loaded instanceof CorruptBaseline)) return loaded ?? replacement;
    // Only accepting everything may replace a corrupt baseline.
    if (isPartial || file) throw loaded;
    return undefined;
  };
  const baseline = toUsableBaseline(initial);

  const prefersDeepFolders = impliesDeepScan(file?.approvals, scopes.deep);
  const keepsFinding = file || alarms.byScope.size > 0 ? () => true : createNeedsSummaryTest(baseline);
  const request: ScanRequest = {
    scopes,
    baseline,
    recoveredDepths: corrupt?.depths,
    keepsFinding,
    prefersDeepFolders,
  };
  const scanned = await scanSelectedScopes(host, request, observer);
  const { scan } = scanned;
  requirePatternsInScopes(machine, scopes, scan);
  const assessor = await loadAssessor(scan);
  assessor.addSummaries(baseline);
  const approvalMatcher = file && (await createApprovalMatcher(file.approvals, scan));
  if (approvalMatcher) observer.onApprovalsMatched(approvalMatcher.unmatched);
  const findPending = createPendingChangeFinder(host, scanned, {
    scopes,
    baseline,
    approvalMatcher,
    usesBranchBaselines,
  });

  const shownIds = listShownChanges(alarms, scan);
  const acceptsOnlyShown = shownIds && ids.length === 0 && !file;
  /** Splits the requested changes into those that may be accepted, and those that an open alarm did not show. */
  const selectChanges = (pending: PendingChanges): { acceptable: Change[]; unseen: Change[] } => {
    const requested = ids.length > 0 ? selectChangesByEntryId(host, ids, pending.selected, scan) : pending.selected;
    const seen = acceptsOnlyShown ? findCoveredChanges(shownIds, pending.diffs) : new Set(requested);
    return {
      acceptable: requested.filter((change) => seen.has(change) && pending.approved?.has(change) !== false),
      unseen: requested.filter((change) => !seen.has(change)),
    };
  };
  const describe = async (ranked: Change[], { before }: PendingChanges, evidence: EvidenceOptions): Promise<Change[]> =>
    (await addEvidence(ranked, { snapshot: before }, scan, evidence)).map(createDigestMasker(host, [scan]).maskChange);

  const hidden =
    baseline && scopes.skip?.length
      ? await findSkippedHighRisk(host, { ...request, baseline }, { skipped: scan, shownIds: shownIds ?? [] }, observer)
      : [];
  if (confirm && hidden.length > 0 && !(await confirm(async () => hidden)))
    throw new UserError("--skip would hide a change of high risk. Nothing was accepted");

  // The question comes before the lock is taken, since the user may take long to answer.
  let declinedIds = new Set<string>();
  if (confirm && !acceptsOnlyShown) {
    const pending = findPending(baseline);
    const shown = findCoveredChanges(shownIds ?? [], pending.diffs);
    const neverShown = selectChanges(pending).acceptable.filter((change) => !shown.has(change));
    const risky = assessor.rankChanges(neverShown, pending.before).filter(isHighRisk);
    if (risky.length > 0 && !(await confirm((evidence) => describe(risky, pending, evidence))))
      declinedIds = new Set(risky.map(({ entry }) => entry.id));
  }

  const { result, warning: saveWarning } = editBaseline(host, (latest, save) => {
    const pending = findPending(toUsableBaseline(latest));
    const { acceptable, unseen } = selectChanges(pending);
    const accepted = acceptable.filter(({ entry }) => !declinedIds.has(entry.id));
    const updated = pending.accept(accepted, createAcceptance(machine.userName(), note), { rewritesAllScopes: true });
    // Accepting only some of a file's entries does not accept that version of the file.
    const withFile = file && !isPartial ? acceptApprovalsFile(machine, file, updated) : undefined;
    if (withFile?.fileChange) requireShownVersion(withFile.fileChange, shownIds ?? []);
    save(withFile?.baseline ?? updated);
    const declinedCount = acceptable.length - accepted.length;
    return { pending, accepted, unseen, declinedCount, fileChange: withFile?.fileChange };
  });

  const { pending, accepted, unseen, declinedCount, fileChange } = result;
  const acceptedSet = new Set(accepted);
  const stillPending = pending.all.filter((change) => !acceptedSet.has(change));
  const hasChosenDepth = scopes.deep !== undefined;
  const warnings = [
    saveWarning,
    corrupt && !hasChosenDepth ? describeRecoveredDepth(corrupt, scan) : undefined,
    lost && describeLostBaseline(lost, hasChosenDepth),
  ];
  const ranked = assessor.rankChanges(fileChange ? [...accepted, fileChange] : accepted, pending.before);
  return {
    baselinePath: baselinePath(directory),
    scan,
    accepted: ranked.map(createDigestMasker(host, [scan]).maskChange),
    hidden,
    describeAccepted: (evidence) => describe(ranked, pending, evidence),
    declinedCount,
    isFirstBaseline: !initial || corrupt !== undefined,
    pendingCount: stillPending.length,
    unseenCount: unseen.length,
    describeUnseen: (evidence) => describe(assessor.rankChanges(unseen, pending.before), pending, evidence),
    isDeepByApprovals: prefersDeepFolders && !hasChosenDepth,
    missingFolders: scanned.selection.missing,
    warnings: warnings.filter((warning) => warning !== undefined),
    alarmUpdate: { diffs: pending.diffs, pending: stillPending, shown: unseen, isDecision: true },
  };
}
