// src/compare/ works out what has changed between the baseline (or an earlier revision) and a scan.
//
// `compare` is the pure core: pairing.ts matches old entries with new ones, rules.ts tells whether a permission rule
// only became stricter, suppressed-removals.ts decides which missing entries may only be hidden, and differences.ts names
// the fields that changed. branches/ chooses the baseline for a git checkout, and upgrade/ handles a baseline that an older
// scanner wrote. Last, moves.ts merges the removal and the addition of a file that only moved.
//
// `check`, `watch`, `diff` and `log` all use `compare`. docs/internals.md has the rules for branches and upgrades.

import type { Change, ScopeDiff } from "../model/change.ts";
import type { ScannedEntry, StoredEntry } from "../model/entry.ts";
import type { ScannedSnapshot, StoredSnapshot } from "../model/snapshot.ts";
import { compareEntries } from "../scan/entries/order.ts";
import { indexScopesById } from "../scan/scopes.ts";
import { diffEnvAndHeaders, diffNamedDigests, listDifferingFields } from "./differences.ts";
import { pairEntries } from "./pairing.ts";
import { type EntryPair, findSuppressedRemovals, type PairedScope } from "./suppressed-removals.ts";

export type Compare = (before: StoredSnapshot, after: ScannedSnapshot) => ScopeDiff[];

/** Returns a diff for each scope of `after`. Other scopes of `before` were not scanned, so they are ignored. */
export function compare(before: StoredSnapshot, after: ScannedSnapshot): ScopeDiff[] {
  const beforeById = indexScopesById(before);
  const paired = after.scopes.map((scope) => pairEntries(beforeById.get(scope.scope.id), scope));
  reportGrownLimits(paired);
  for (const scope of paired) reportNewlyOverBudget(scope);
  const suppressed = findSuppressedRemovals(paired);
  return paired.map(({ after, unchanged, changed, added, missing, addedRestrictions, deepOnly }): ScopeDiff => {
    const changes: Change[] = [
      ...added.map((now): Change => ({ change: "ADDED", entry: now, now })),
      ...changed.map(([old, now]) => describeChange(old, now)),
      ...missing.filter((old) => !suppressed.has(old)).map((old): Change => ({ change: "REMOVED", entry: old, old })),
    ];
    return {
      after,
      changes,
      unchanged,
      addedRestrictions,
      suppressedRemovals: [...deepOnly, ...missing.flatMap((old) => suppressed.get(old) ?? [])],
    };
  });
}

/** Builds the CHANGED change for a pair of entries. */
export function describeChange(old: StoredEntry, now: ScannedEntry): Change {
  return {
    change: "CHANGED",
    entry: now,
    now,
    old,
    differs: listDifferingFields(old, now),
    envAndHeaders: diffEnvAndHeaders(old, now),
    files: now.files && diffNamedDigests(old.files, now.files),
  };
}

/** Returns the changes of all the scopes as one sorted list. */
export function listChanges(diffs: ScopeDiff[]): Change[] {
  return diffs.flatMap(({ changes }) => changes).sort((a, b) => compareEntries(a.entry, b.entry));
}

/** An analysis limit is accepted only for the hooks that had hit it. If another hook hits it too, it is CHANGED. */
function reportGrownLimits(scopes: PairedScope[]): void {
  const limitIds = new Set(
    scopes
      .flatMap(({ after }) => after.coverage.gaps ?? [])
      .flatMap(({ id, hides }) => (hides === "reach" ? [id] : [])),
  );
  if (limitIds.size === 0) return;
  const newIds = new Map(scopes.flatMap(({ unchanged }) => unchanged.map(([old, now]) => [old.id, now.id])));
  const hasGrown = ([old, now]: EntryPair): boolean => {
    if (!limitIds.has(now.id) || !old.reachedBy) return false;
    const accepted = new Set(old.reachedBy.map(({ id }) => newIds.get(id) ?? id));
    return now.reachedBy?.some(({ id }) => !accepted.has(id)) ?? false;
  };
  for (const scope of scopes) {
    scope.changed = scope.changed.concat(scope.unchanged.filter(hasGrown));
    scope.unchanged = scope.unchanged.filter((pair) => !hasGrown(pair));
  }
}

/**
 * Reports a hook that newly exceeds its analysis budget as CHANGED, unless its scope already has an added or changed
 * entry. Otherwise an unwatched file could use up the budget, and so hide a new script without any alarm.
 */
function reportNewlyOverBudget(scope: PairedScope): void {
  if (scope.added.length + scope.changed.length > 0) return;
  const isNewlyOverBudget = ([old, now]: EntryPair): boolean => now.isOverBudget === true && !old.isOverBudget;
  scope.changed = scope.unchanged.filter(isNewlyOverBudget);
  if (scope.changed.length > 0) scope.unchanged = scope.unchanged.filter((pair) => !isNewlyOverBudget(pair));
}
