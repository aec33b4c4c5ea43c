// The `review` workflow: scan once, accept changes one at a time, and scan again to catch edits made in the meantime.

import { computeChangeId, selectChangesById } from "../../compare/change-ids.ts";
import type { EvidenceOptions } from "../../evidence/evidence.ts";
import { createEvidenceFinder } from "../../evidence/evidence.ts";
import type { Change } from "../../model/change.ts";
import { createAcceptance } from "../../store/apply-accepted.ts";
import { loadBaseline, throwIfCorrupt } from "../../store/store.ts";
import type { AlarmUpdate } from "../baseline/alarms.ts";
import { loadBaselineUnlessLost } from "../baseline/lost-baseline.ts";
import { editBaseline } from "../baseline/save-baseline.ts";
import type { Host } from "../host.ts";
import { createDigestMasker } from "../reports/mask-digests.ts";
import { createNeedsSummaryTest, loadAssessor, rankChanges } from "../reports/rank.ts";
import type { ScopeOptions } from "../scopes/options.ts";
import { type ScanObserver, scanSelectedScopes } from "../scopes/scan-scopes.ts";
import { createPendingChangeFinder } from "./pending-changes.ts";

export interface Review {
  /** The pending changes. Pass each through `maskChange` before printing it. */
  changes: Change[];
  hasBaseline: boolean;
  missingFolders: string[];
  addEvidence(changes: readonly Change[], options: EvidenceOptions): Promise<Change[]>;
  maskChange(change: Change): Change;
  /**
   * Saves the decision at once, so that it survives a quit or a kill. Changes that are no longer pending do not count.
   */
  accept(changes: Change[], note: string | undefined): { acceptedCount: number; warning?: string };
}

export interface ReviewOutcome {
  pendingCount: number;
  /** The changes that appeared during the review, with their digests masked. */
  newChanges: Change[];
  /** The update to record once `newChanges` has been printed. */
  alarmUpdate: AlarmUpdate;
}

export async function startReview(host: Host, scopes: ScopeOptions, observer: ScanObserver): Promise<Review> {
  const baseline = loadBaselineUnlessLost(host);
  const scanned = await scanSelectedScopes(host, { scopes, baseline, keepsFinding: () => true }, observer);
  const findPending = createPendingChangeFinder(host, scanned, { scopes, baseline });
  const { before, selected } = findPending(baseline);
  const assessor = await loadAssessor(scanned.scan);
  // The changes are ranked first, so that they get the full analysis, as they did in `check`.
  const changes = assessor.rankChanges(selected, before);
  assessor.addSummaries(baseline);
  const userName = host.machine.userName();
  return {
    changes,
    hasBaseline: baseline !== undefined,
    missingFolders: scanned.selection.missing,
    addEvidence: async (changes, options) =>
      changes.map(await createEvidenceFinder(changes, { snapshot: before }, scanned.scan, options)),
    maskChange: createDigestMasker(host, [scanned.scan]).maskChange,
    accept(changes, note) {
      const { result, warning } = editBaseline(host, (latest, save) => {
        const pending = findPending(throwIfCorrupt(latest));
        const accepted = selectChangesById(changes.map(computeChangeId), pending.selected);
        save(pending.accept(accepted, createAcceptance(userName, note), { rewritesAllScopes: false }));
        return accepted.length;
      });
      return { acceptedCount: result, warning };
    },
  };
}

/** Scans again. `initial` are the changes that the review started with, and `shown` those that the user got to see. */
export async function finishReview(
  host: Host,
  scopes: ScopeOptions,
  { initial, shown }: { initial: Change[]; shown: Change[] },
  observer: ScanObserver,
): Promise<ReviewOutcome> {
  const baseline = loadBaseline(host.dataDirectory());
  const scanned = await scanSelectedScopes(
    host,
    { scopes, baseline, keepsFinding: createNeedsSummaryTest(baseline) },
    observer,
  );
  const { before, diffs, selected, all } = createPendingChangeFinder(host, scanned, { scopes, baseline })(baseline);
  const known = new Set(selectChangesById(initial.map(computeChangeId), selected));
  const newChanges = selected.filter((change) => !known.has(change));
  const shownAndPending = selectChangesById(shown.map(computeChangeId), selected);
  return {
    pendingCount: selected.length,
    newChanges: (await rankChanges(newChanges, before, scanned.scan)).map(
      createDigestMasker(host, [scanned.scan]).maskChange,
    ),
    alarmUpdate: { diffs, pending: all, shown: [...shownAndPending, ...newChanges], isDecision: true },
  };
}
