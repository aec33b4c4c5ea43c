// Lets a folder inherit acceptance from a parent folder or subfolder.
//
// Which scope owns a file depends on the scopes that a run scans. `app/.claude/settings.json` belongs to `app/docs` if
// only that is scanned, and to `app` if both are. Accepting the entry in one scope also counts for the other.
import { relativeIfInside } from "../machine/paths.ts";
import type { Change, ScopeDiff } from "../model/change.ts";
import type { ScannedEntry, StoredEntry } from "../model/entry.ts";
import type { StoredSnapshot } from "../model/snapshot.ts";
import { computeEntryId } from "../scan/entries/to-entry.ts";
import { indexScopesById } from "../scan/scopes.ts";

function inheritInScope(diff: ScopeDiff, baseline: StoredSnapshot, isInBaseline: boolean): ScopeDiff {
  const { id: scopeId } = diff.after.scope;
  const related = baseline.scopes.filter(
    ({ scope: { kind, id } }) => kind === "folder" && (relativeIfInside(id, scopeId) ?? relativeIfInside(scopeId, id)),
  );
  const byId = new Map(related.flatMap(({ entries }) => entries.map((old) => [old.id, old])));
  const findAccepted = (now: ScannedEntry): StoredEntry | undefined =>
    related.map(({ scope }) => byId.get(computeEntryId(scope.id, now.source, now, now.hash))).find(Boolean);
  const inherited = new Map<Change, [old: StoredEntry, now: ScannedEntry]>();
  const inheritWhere = (mayInherit: (old: StoredEntry, now: ScannedEntry) => boolean): void => {
    for (const change of diff.changes) {
      const old = change.now && findAccepted(change.now);
      if (!old || !change.now || !mayInherit(old, change.now)) continue;
      inherited.set(change, [old, change.now]);
      byId.delete(old.id);
    }
  };
  // A folder that is in the baseline decides on its own files, even if another scope has accepted an older copy.
  inheritWhere((old, now) => now.nearbyFolder !== undefined || (old.nearbyFolder !== undefined && !isInBaseline));
  // The scripts that those hooks reach inherit acceptance too.
  const inheritedHookIds = new Set([...inherited.values()].map(([, now]) => now.id));
  inheritWhere((_old, { reachedBy }) => reachedBy?.some(({ id }) => inheritedHookIds.has(id)) === true);
  return {
    ...diff,
    changes: diff.changes.filter((change) => !inherited.has(change)),
    unchanged: [...diff.unchanged, ...inherited.values()],
  };
}

/** Returns the diffs, in which entries that a parent folder or subfolder has accepted count as unchanged. */
export function inheritAcceptance(baseline: StoredSnapshot, diffs: ScopeDiff[]): ScopeDiff[] {
  const storedScopes = indexScopesById(baseline);
  return diffs.map((diff) => {
    const { kind, id } = diff.after.scope;
    return kind === "folder" && diff.changes.length > 0 ? inheritInScope(diff, baseline, storedScopes.has(id)) : diff;
  });
}
