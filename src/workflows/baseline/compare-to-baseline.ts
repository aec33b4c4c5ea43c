// How a scan stands against the baseline, for every command that compares the two.

import type { Context } from "../../cli/invocation/command.ts";
import { annotateAcceptedElsewhere } from "../../compare/accepted-elsewhere.ts";
import type { ScannedCheckout } from "../../compare/branches/checkouts.ts";
import { inheritAcceptance } from "../../compare/inherit-acceptance.ts";
import { type UpgradeDiff, upgradingCompare } from "../../compare/upgrade/upgrade.ts";
import { sha256 } from "../../machine/sha256.ts";
import type { Baseline } from "../../model/baseline.ts";
import type { Change, ScopeDiff } from "../../model/change.ts";
import type { StoredScope, StoredSnapshot } from "../../model/snapshot.ts";
import type { Scan } from "../../scan/scan.ts";
import { addMatched, loadMatched, type Matched } from "../../store/matched.ts";

export interface Standing {
  /** What the scan is compared with, which in a remembered repository is one of its states. */
  before: StoredSnapshot;
  diffs: ScopeDiff[];
  /** Ends the upgrade's marks for the scopes that have none of these changes. Gives false if that cannot be stored. */
  noteMatches(reported: readonly Change[]): boolean;
}

export interface Comparer {
  visits: ScannedCheckout[];
  against(baseline: Baseline): Standing;
}

/** Gives a function that names an accepted scope in matched.json. Each branch's state of a folder has its own name. */
function scopeNamer({ repositories }: Baseline): (accepted: StoredScope) => string {
  const branches = new Map(
    repositories.flatMap(({ states }) =>
      states.flatMap(({ branch, folders }) => folders.map(({ coverage }) => [coverage, branch] as const)),
    ),
  );
  return ({ scope, coverage }) => sha256(JSON.stringify([scope.id, branches.get(coverage)])).slice(0, 32);
}

/** The branches are looked at now, so a later switch changes nothing. Without `hasRepositories`, none of that is loaded. */
export async function comparerFor(context: Context, scan: Scan, hasRepositories: boolean): Promise<Comparer> {
  const { machine } = context;
  const visits = hasRepositories ? (await import("../../compare/branches/checkouts.ts")).visitsOf(machine, scan) : [];
  const states = visits.length > 0 ? await import("../../compare/branches/effective-baseline.ts") : undefined;
  return {
    visits,
    against(baseline) {
      const data = context.dataDirectory();
      const [matched, nameOf] = [loadMatched(data), scopeNamer(baseline)];
      const compare = upgradingCompare(scan, (accepted) => matched.get(nameOf(accepted)));
      const before = states?.effectiveBaseline(baseline, visits, scan, compare) ?? baseline;
      const diffs: UpgradeDiff[] = annotateAcceptedElsewhere(
        machine,
        baseline,
        inheritAcceptance(baseline, compare(before, scan)),
      );
      const noteMatches = (reported: readonly Change[]): boolean => {
        const isReported = new Set(reported);
        const more: Matched = new Map();
        for (const { upgrade, after, changes } of diffs) {
          const isReadInFull = after.coverage.deep || !upgrade?.from.coverage.deep;
          if (upgrade && isReadInFull && !changes.some((change) => isReported.has(change)))
            more.set(nameOf(upgrade.from), upgrade.notes);
        }
        return more.size === 0 || addMatched(data, more);
      };
      return { before, diffs, noteMatches };
    },
  };
}
