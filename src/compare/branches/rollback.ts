// Detects a rollback: a branch with its own accepted state now matches another branch's, and must still raise an alarm.
// Otherwise whoever can write to the checkout could put back a hook that was rejected, or take away a guard.

import { join, relativeIfInside } from "../../machine/paths.ts";
import { sha256 } from "../../machine/sha256.ts";
import type { BranchBaseline, BranchFolder } from "../../model/baseline.ts";
import type { Change } from "../../model/change.ts";
import type { Entry } from "../../model/entry.ts";
import type { StoredScope } from "../../model/snapshot.ts";
import { pathFrom } from "../../scan/entries/sources.ts";
import type { ScannedCheckout } from "./checkouts.ts";
import { matchesHead } from "./committed.ts";
import { localAmong } from "./local.ts";

/** The same in every checkout of the repository. */
function digestOf(root: string, folder: string, entries: readonly Entry[]): string {
  return sha256(JSON.stringify([relativeIfInside(root, folder), entries.map(({ key }) => key).sort()])).slice(0, 32);
}

/** A folder that was accepted without `--deep` is the same as one with it, if their default entries are. */
function digestsOf({ root, scope, entries }: BranchFolder): string[] {
  return [entries, entries.filter(({ deep }) => !deep)].map((some) => digestOf(root, scope.id, some));
}

/** The list for a branch whose state, `old`, is replaced by these folders. */
export function replacedAfter(old: BranchBaseline | undefined, folders: readonly BranchFolder[]): string[] {
  const current = new Set(folders.flatMap(digestsOf));
  const before = old?.folders.map(({ root, scope, entries }) => digestOf(root, scope.id, entries)) ?? [];
  return [...new Set([...(old?.replaced ?? []), ...before])].filter((digest) => !current.has(digest));
}

function isReplaced(visit: ScannedCheckout, { replaced }: BranchBaseline, other: readonly StoredScope[]): boolean {
  const local = localAmong(
    visit,
    other.flatMap(({ entries }) => entries),
  );
  return other
    .map((one) => ({ ...one, root: visit.tree.root, entries: one.entries.filter((entry) => !local.has(entry)) }))
    .some((folder) => digestsOf(folder).some((digest) => replaced.includes(digest)));
}

/** Whether the files behind these changes are as they are in the commit that is checked out. */
function isCommitted({ machine, tree: { root } }: ScannedCheckout, changes: readonly Change[]): boolean {
  const inRoot = pathFrom(machine, root);
  const paths = new Set<string>();
  for (const { change, entry, files } of changes) {
    const path = inRoot(entry.source);
    // A file outside the checkout comes and goes with the hook that names it, but no commit can have edited it.
    if (path === undefined && change === "CHANGED") return false;
    if (path === undefined) continue;
    const names = files ? Object.values(files).flat() : entry.files?.map(({ name }) => name);
    for (const one of names?.map((name) => (path ? join(path, name) : name)) ?? [path]) paths.add(one);
  }
  return matchesHead(machine, root, [...paths]);
}

/** `other` is a state that the checkout matches, and `changes` are what the checkout differs by from its branch's `own`. */
export function isRollback(
  visit: ScannedCheckout,
  own: BranchBaseline,
  other: readonly StoredScope[],
  changes: readonly Change[],
): boolean {
  return isReplaced(visit, own, other) || !isCommitted(visit, changes);
}
