// Lets a folder inherit acceptance from a parent folder or subfolder.
//
// Which scope owns a file depends on the scopes that a run scans. `app/.claude/settings.json` belongs to `app/docs` if
// only that is scanned, and to `app` if both are. An entry that was accepted in one need not be accepted in the other.
import { relativeIfInside } from "../machine/paths.ts";
import type { Change, ScopeDiff } from "../model/change.ts";
import type { Entry, ScannedEntry, StoredEntry } from "../model/entry.ts";
import type { StoredSnapshot } from "../model/snapshot.ts";
import { idOf } from "../scan/entries/to-entry.ts";
import { scopesById } from "../scan/scopes.ts";

function lendTo(diff: ScopeDiff, baseline: StoredSnapshot, isRemembered: boolean): ScopeDiff {
  const { id: here } = diff.after.scope;
  const related = baseline.scopes.filter(
    ({ scope: { kind, id } }) => kind === "folder" && (relativeIfInside(id, here) ?? relativeIfInside(here, id)),
  );
  const byId = new Map(related.flatMap(({ entries }) => entries.map((old) => [old.id, old])));
  const acceptedAs = (now: ScannedEntry): Entry | undefined =>
    related.map(({ scope }) => byId.get(idOf(scope.id, now.source, now, now.hash))).find(Boolean);
  const lent = new Map<Change, [old: StoredEntry, now: ScannedEntry]>();
  const lend = (mayHave: (old: StoredEntry, now: ScannedEntry) => boolean): void => {
    for (const change of diff.changes) {
      const old = change.now && acceptedAs(change.now);
      if (!old || !change.now || !mayHave(old, change.now)) continue;
      lent.set(change, [old, change.now]);
      byId.delete(old.id);
    }
  };
  // A folder that is in the baseline decides on its own files, even if another scope has accepted an older copy.
  lend((old, now) => now.nearbyFolder !== undefined || (old.nearbyFolder !== undefined && !isRemembered));
  // The scripts that those hooks reach inherit acceptance too.
  const hooks = new Set([...lent.values()].map(([, now]) => now.id));
  lend((_old, { reachedBy }) => reachedBy?.some(({ id }) => hooks.has(id)) === true);
  return {
    ...diff,
    changes: diff.changes.filter((change) => !lent.has(change)),
    same: [...diff.same, ...lent.values()],
  };
}

/** Returns the diffs, in which entries that a parent folder or subfolder has accepted count as unchanged. */
export function inheritAcceptance(baseline: StoredSnapshot, diffs: ScopeDiff[]): ScopeDiff[] {
  const remembered = scopesById(baseline);
  return diffs.map((diff) => {
    const { kind, id } = diff.after.scope;
    return kind === "folder" && diff.changes.length > 0 ? lendTo(diff, baseline, remembered.has(id)) : diff;
  });
}
