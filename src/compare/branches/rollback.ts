// Detects a rollback: a branch that has its own baseline now matches another branch's, and must still raise an alarm.
//
// For example, a bad hook was accepted on `main` and `old`, and then removed and accepted again on `main` only. Putting
// the hook back on `main` matches the baseline of `old`. Without this check, anyone who can write to the checkout could
// restore a rejected hook, or remove a protective one, unnoticed.

import { join, relativeIfInside } from "../../machine/paths.ts";
import { sha256 } from "../../machine/sha256.ts";
import type { BranchBaseline, BranchFolder } from "../../model/baseline.ts";
import type { Change } from "../../model/change.ts";
import type { Entry } from "../../model/entry.ts";
import type { StoredScope } from "../../model/snapshot.ts";
import { createSourceRelativizer } from "../../scan/entries/sources.ts";
import type { ScannedCheckout } from "./checkouts.ts";
import { findLocalEntries } from "./local-entries.ts";
import { matchesHead } from "./matches-head.ts";

/** Digests a folder's entries by key and relative path, so the result is the same in every checkout. */
function digestFolder(root: string, folder: string, entries: readonly Entry[]): string {
  return sha256(JSON.stringify([relativeIfInside(root, folder), entries.map(({ key }) => key).sort()])).slice(0, 32);
}

/** Digests a folder with and without its deep entries, so that it also matches a version accepted without `--deep`. */
function digestAtBothDepths({ root, scope, entries }: BranchFolder): string[] {
  return [entries, entries.filter(({ deep }) => !deep)].map((subset) => digestFolder(root, scope.id, subset));
}

/** Returns a branch's `replacedDigests` after `folders` replace its baseline `old`. */
export function updateReplacedDigests(old: BranchBaseline | undefined, folders: readonly BranchFolder[]): string[] {
  const current = new Set(folders.flatMap(digestAtBothDepths));
  const before = old?.folders.map(({ root, scope, entries }) => digestFolder(root, scope.id, entries)) ?? [];
  return [...new Set([...(old?.replacedDigests ?? []), ...before])].filter((digest) => !current.has(digest));
}

/** Whether any folder of `matched` equals a version that this branch once had and has since replaced. */
function isReplaced(
  scanned: ScannedCheckout,
  { replacedDigests }: BranchBaseline,
  matched: readonly StoredScope[],
): boolean {
  const local = findLocalEntries(
    scanned,
    matched.flatMap(({ entries }) => entries),
  );
  return matched
    .map((stored) => ({
      ...stored,
      root: scanned.tree.root,
      entries: stored.entries.filter((entry) => !local.has(entry)),
    }))
    .some((folder) => digestAtBothDepths(folder).some((digest) => replacedDigests.includes(digest)));
}

/** Whether the files of these changes have the same contents as in the checked-out commit. */
function isCommitted({ machine, tree: { root } }: ScannedCheckout, changes: readonly Change[]): boolean {
  const relativeToRoot = createSourceRelativizer(machine, root);
  const paths = new Set<string>();
  for (const { change, entry, files } of changes) {
    const path = relativeToRoot(entry.source);
    // A file outside the checkout is added and removed with the hook that names it, but no commit can have edited it.
    if (path === undefined && change === "CHANGED") return false;
    if (path === undefined) continue;
    const names = files ? Object.values(files).flat() : entry.files?.map(({ name }) => name);
    for (const filePath of names?.map((name) => (path ? join(path, name) : name)) ?? [path]) paths.add(filePath);
  }
  return matchesHead(machine, root, [...paths]);
}

/**
 * The checkout differs from its own branch's baseline by `changes`, but matches the baseline `matched`. That is a
 * rollback if the branch has replaced those entries before, or if the changes are uncommitted, unlike after a merge.
 */
export function isRollback(
  scanned: ScannedCheckout,
  currentBaseline: BranchBaseline,
  matched: readonly StoredScope[],
  changes: readonly Change[],
): boolean {
  return isReplaced(scanned, currentBaseline, matched) || !isCommitted(scanned, changes);
}
