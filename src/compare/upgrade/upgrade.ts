// src/compare/upgrade/ compares a scan with scopes that an older scanner accepted. No code here depends on a particular
// version. An entry that can be proved equal is unchanged (rehash.ts, regroup.ts, unreached-scripts.ts). Any other is
// reported, and marked if the upgrade may be the cause. "Upgrades" in docs/internals.md has the full rule.

import type { Baseline } from "../../model/baseline.ts";
import type { Change, ScopeDiff } from "../../model/change.ts";
import type { ScannedEntry, StoredEntry } from "../../model/entry.ts";
import type { ScannedSnapshot, ScopeSnapshot, StoredScope, StoredSnapshot } from "../../model/snapshot.ts";
import { isFromOlderScanner } from "../../scan/entries/scanner-version.ts";
import type { Scan } from "../../scan/scan.ts";
import { indexScopesById } from "../../scan/scopes.ts";
import { compare } from "../compare.ts";
import { listSwitchRecords, reportLostSwitches } from "./lost-switches.ts";
import { regroupScripts } from "./regroup.ts";
import { createIdUpdater, findRehashed } from "./rehash.ts";
import { trackUnreachedScripts, type UnreachedScripts } from "./unreached-scripts.ts";

/** Returns a scope's records from matched.json, or undefined if the current scanner has not yet found it to match. */
export type RecordsLookup = (accepted: StoredScope) => ReadonlySet<string> | undefined;

export interface UpgradeDiff extends ScopeDiff {
  /**
   * Present until the scope first matches. `from` is the accepted scope. `records` is what to write to matched.json
   * once it does: its dropped files, over-budget hooks and blocking switches.
   */
  upgrade?: { from: StoredScope; records: ReadonlySet<string> };
}

function hasOlderParts({ coverage, entries }: ScopeSnapshot): boolean {
  return isFromOlderScanner(coverage) || entries.some(isFromOlderScanner);
}

/** Whether any part of the baseline, including its branch baselines, comes from an older scanner. */
export function hasOlderScopes({ scopes, repositories }: Baseline): boolean {
  const branchFolders = repositories.flatMap(({ branchBaselines }) =>
    branchBaselines.flatMap(({ folders }) => folders),
  );
  return scopes.some(hasOlderParts) || branchFolders.some(hasOlderParts);
}

/** Whether a CHANGED could be caused by the new scanner alone, without any edit. */
function mayBeUnedited(
  { files }: Change,
  old: StoredEntry,
  now: ScannedEntry,
  withNewFields: ReadonlySet<ScannedEntry>,
): boolean {
  if (files) return files.changed.length + files.removed.length === 0;
  // The scanner decides which other names a script has, and how much of a broken file is unreadable.
  if (now.type === "script") return old.line === now.line;
  const differsOnlyInSwitches = now.blocking !== undefined && now.blocking.plainKey === old.key;
  return now.type === "unreadable" || withNewFields.has(now) || differsOnlyInSwitches;
}

/** Marks a change as `newlyWatched` or `noLongerWatched` if the upgrade may have caused it. */
function markUpgradeChange(change: Change, withNewFields: ReadonlySet<ScannedEntry>): Change {
  const { old, now } = change;
  if (old && !isFromOlderScanner(old)) return change;
  if (!now) return { ...change, noLongerWatched: true };
  return !old || mayBeUnedited(change, old, now, withNewFields) ? { ...change, newlyWatched: true } : change;
}

/**
 * Returns a function like `compare` that applies the upgrade rule. If the baseline has older entries, the scan must
 * have kept its raw findings.
 *
 * For example, a new release starts to read another settings file. A hook that was in it all along is ADDED with
 * `newlyWatched`, and still raises an alarm, because it could equally have been planted since the last check. The marks
 * stop once the scope is accepted or found to match.
 */
export function createUpgradingCompare(
  scan: Scan,
  getRecords: RecordsLookup,
): (before: StoredSnapshot, after: ScannedSnapshot) => UpgradeDiff[] {
  const { findings } = scan.raw;
  return (before, after) => {
    if (!before.scopes.some(hasOlderParts)) return compare(before, after);
    const accepted = indexScopesById(before);
    const pairs = after.scopes.flatMap((now) => {
      const old = accepted.get(now.scope.id);
      return old ? [{ old, now }] : [];
    });
    const { unchanged, withNewFields } = findRehashed(pairs, findings);
    const updateIds = createIdUpdater(unchanged);
    const unreachedByScope = new Map<string, UnreachedScripts>();
    const scopes = pairs.map(({ old, now }) => {
      const unreached = trackUnreachedScripts(scan, getRecords(old));
      unreachedByScope.set(old.scope.id, unreached);
      return {
        ...old,
        entries: regroupScripts(
          old.entries.map(updateIds).map(unreached.markOverBudget),
          now.entries,
          findings,
          unreached,
        ),
      };
    });
    return compare({ scopes }, after).map((compared): UpgradeDiff => {
      const { kind, id } = compared.after.scope;
      const [stored, unreached] = [accepted.get(id), unreachedByScope.get(id)];
      const recorded = stored && getRecords(stored);
      const diff = recorded ? reportLostSwitches(compared, recorded) : compared;
      const changes = unreached ? diff.changes.flatMap(unreached.reviseChange) : diff.changes;
      // A moved folder that was never accepted may come from a variable that the older scanner did not support.
      const from = stored ?? (kind === "moved" ? accepted.get("user") : undefined);
      if (!from || !isFromOlderScanner(from.coverage) || getRecords(from)) return { ...diff, changes };
      const upgrade = stored &&
        unreached && { from, records: new Set([...unreached.records, ...listSwitchRecords(diff)]) };
      return { ...diff, changes: changes.map((change) => markUpgradeChange(change, withNewFields)), upgrade };
    });
  };
}
