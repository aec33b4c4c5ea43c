// Compares a scan with the baseline, allowing for branch baselines and for entries that an older scanner stored.

import { annotateAcceptedElsewhere } from "../../compare/accepted-elsewhere.ts";
import { groupByCheckout, type ScannedCheckout } from "../../compare/branches/checkouts.ts";
import { effectiveBaseline } from "../../compare/branches/effective-baseline.ts";
import { inheritAcceptance } from "../../compare/inherit-acceptance.ts";
import { pairMoves } from "../../compare/moves.ts";
import { createUpgradingCompare, type UpgradeDiff } from "../../compare/upgrade/upgrade.ts";
import { sha256 } from "../../machine/sha256.ts";
import type { Baseline } from "../../model/baseline.ts";
import type { Change, ScopeDiff } from "../../model/change.ts";
import type { StoredScope, StoredSnapshot } from "../../model/snapshot.ts";
import type { Scan } from "../../scan/scan.ts";
import { addMatchedScopes, loadMatchedScopes, type MatchedScopes } from "../../store/matched-scopes.ts";
import type { Host } from "../host.ts";

export interface BaselineComparison {
  /** The snapshot that the scan was compared with. In a repository accepted with `--repo`, it has a branch baseline. */
  before: StoredSnapshot;
  diffs: ScopeDiff[];
  /**
   * Records which scopes from an older scanner have none of the reported changes, so that later changes in them are no
   * longer attributed to the upgrade. Returns false if the record cannot be written.
   */
  recordUpgradedScopes(reported: readonly Change[]): boolean;
}

/**
 * Returns a function that computes a stored scope's key in matched.json. A folder has a different key on each branch.
 */
function createScopeKeyLookup({ repositories }: Baseline): (stored: StoredScope) => string {
  const branches = new Map(
    repositories.flatMap(({ branchBaselines }) =>
      branchBaselines.flatMap(({ branch, folders }) => folders.map(({ coverage }) => [coverage, branch] as const)),
    ),
  );
  return ({ scope, coverage }) => sha256(JSON.stringify([scope.id, branches.get(coverage)])).slice(0, 32);
}

/**
 * `checkouts` tells which branch each scanned folder is on. By default that is read now, if the baseline has branch
 * baselines. A caller that compares again later passes the checkouts, so that a branch switch meanwhile has no effect.
 */
export function compareToBaseline(
  { machine, dataDirectory }: Host,
  scan: Scan,
  baseline: Baseline,
  checkouts: ScannedCheckout[] = baseline.repositories.length > 0 ? groupByCheckout(machine, scan) : [],
): BaselineComparison {
  const directory = dataDirectory();
  const matched = loadMatchedScopes(directory);
  const getScopeKey = createScopeKeyLookup(baseline);
  const compare = createUpgradingCompare(scan, (stored) => matched.get(getScopeKey(stored)));
  const before = checkouts.length > 0 ? effectiveBaseline(baseline, checkouts, scan, compare) : baseline;
  const diffs: UpgradeDiff[] = annotateAcceptedElsewhere(
    machine,
    baseline,
    pairMoves(inheritAcceptance(baseline, compare(before, scan))),
  );

  function recordUpgradedScopes(reported: readonly Change[]): boolean {
    const reportedSet = new Set(reported);
    const newlyMatched: MatchedScopes = new Map();
    for (const { upgrade, after, changes } of diffs) {
      const isReadInFull = after.coverage.deep || !upgrade?.from.coverage.deep;
      if (upgrade && isReadInFull && !changes.some((change) => reportedSet.has(change)))
        newlyMatched.set(getScopeKey(upgrade.from), upgrade.records);
    }
    return newlyMatched.size === 0 || addMatchedScopes(directory, newlyMatched);
  }
  return { before, diffs, recordUpgradedScopes };
}
