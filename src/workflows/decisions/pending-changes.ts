// Finds the changes that await a decision, and builds the baseline in which some of them are accepted.

import type { ApprovalMatcher } from "../../approvals/approvals.ts";
import { groupByCheckout } from "../../compare/branches/checkouts.ts";
import { addAcceptedScopes } from "../../compare/branches/update-baseline.ts";
import { listChanges } from "../../compare/compare.ts";
import { UserError } from "../../machine/errors.ts";
import type { Approval } from "../../model/approvals.ts";
import type { Baseline } from "../../model/baseline.ts";
import type { Change, ScopeDiff } from "../../model/change.ts";
import type { Acceptance } from "../../model/entry.ts";
import type { StoredSnapshot } from "../../model/snapshot.ts";
import { applyAccepted, createEmptyBaseline } from "../../store/apply-accepted.ts";
import { compareToBaseline } from "../baseline/compare-to-baseline.ts";
import type { Host } from "../host.ts";
import { resolveSearchRoots, type ScopeOptions } from "../scopes/options.ts";
import type { ScopesScan } from "../scopes/scan-scopes.ts";
import { createUnderFilter } from "../scopes/under-filter.ts";
import { createConcurrentEditGuard } from "./concurrent-edits.ts";

export interface PendingChanges {
  /** The snapshot that the scan was compared with. */
  before: StoredSnapshot;
  diffs: ScopeDiff[];
  all: Change[];
  /** The changes that pass the `under` filter. */
  selected: Change[];
  /** The changes that a team's approvals cover. Undefined if no approvals were given. */
  approved?: Map<Change, Approval>;
  /** Returns the baseline with `chosen` accepted. `rewritesAllScopes` also stores the scopes that have none of them. */
  accept(chosen: readonly Change[], acceptance: Acceptance, options: { rewritesAllScopes: boolean }): Baseline;
}

export interface PendingOptions {
  scopes: ScopeOptions;
  /** The baseline as it was when the scan started. */
  baseline: Baseline | undefined;
  approvalMatcher?: ApprovalMatcher;
  /** Turns branch baselines on or off for the scanned repositories. */
  usesBranchBaselines?: boolean;
}

/**
 * Returns a function that finds the pending changes against a baseline. Another run can change the baseline at any
 * time, so callers pass the one that they load under the lock.
 */
export function createPendingChangeFinder(
  host: Host,
  { scan, transientScopes }: ScopesScan,
  { scopes: options, baseline: initial, approvalMatcher, usesBranchBaselines }: PendingOptions,
): (latest: Baseline | undefined) => PendingChanges {
  const { machine } = host;
  const checkouts = groupByCheckout(machine, scan);
  const searchRoots = resolveSearchRoots(machine, options);
  const requireNoConcurrentEdit = createConcurrentEditGuard(machine, {
    baseline: initial,
    searchRoots,
    checkouts,
    usesBranchBaselines,
  });
  return (latest) => {
    const baseline = latest ?? createEmptyBaseline();
    const { before, diffs } = compareToBaseline(host, scan, baseline, checkouts);
    const { includesEntry, includesWholeScope } = createUnderFilter(machine, options.under, [scan, before]);
    const all = listChanges(diffs);
    const selected = all.filter(({ entry }) => includesEntry(entry));
    const approved = approvalMatcher?.findApproved(diffs);

    const accept: PendingChanges["accept"] = (chosen, acceptance, { rewritesAllScopes }) => {
      const chosenSet = new Set(chosen);
      // An approved entry keeps its original reviewer, so that the next export does not change its lines.
      const getAcceptance = (change: Change): Acceptance =>
        acceptance.note ? acceptance : (approved?.get(change)?.accepted ?? acceptance);
      const needsSaving = ({ after: { scope }, changes }: ScopeDiff): boolean =>
        changes.some((change) => chosenSet.has(change)) ||
        (rewritesAllScopes && includesWholeScope(scope) && !transientScopes.has(scope.id));
      const diffsToSave = diffs.filter(needsSaving);
      const scopesToSave = diffsToSave.map(({ after }) => after);
      requireNoConcurrentEdit(latest, scopesToSave);
      if (usesBranchBaselines && !checkouts.some(({ scopes }) => scopesToSave.some((scope) => scopes.includes(scope))))
        throw new UserError("--repo needs a folder in a git repository");
      return addAcceptedScopes(
        { ...baseline, roots: [...new Set([...baseline.roots, ...searchRoots])] },
        checkouts,
        applyAccepted(diffsToSave, acceptance, (change) => (chosenSet.has(change) ? getAcceptance(change) : undefined)),
        usesBranchBaselines,
      );
    };
    return { before, diffs, all, selected, approved, accept };
  };
}
