// Adds a hint to an ADDED entry if an identical one is accepted in another folder, such as another clone of the
// project. The entry is still reported.
import type { Machine } from "../machine/machine.ts";
import { join, relativeIfInside } from "../machine/paths.ts";
import { memo } from "../memo.ts";
import type { Change, ScopeDiff } from "../model/change.ts";
import type { Entry } from "../model/entry.ts";
import type { StoredSnapshot } from "../model/snapshot.ts";
import { toSourceName } from "../readers/api/read-context.ts";
import { toSafePath } from "../redact/safe.ts";
import { computeEntryId } from "../scan/entries/to-entry.ts";

export function annotateAcceptedElsewhere(machine: Machine, baseline: StoredSnapshot, diffs: ScopeDiff[]): ScopeDiff[] {
  if (!diffs.some(({ changes }) => changes.some(({ change }) => change === "ADDED"))) return diffs;
  // The accepted ids and keys, by hash and then by folder.
  const byHash = new Map<string, Map<string, Set<string | undefined>>>();
  for (const { scope, entries } of baseline.scopes) {
    for (const { hash, id, key } of scope.kind === "folder" ? entries : []) {
      const folders = memo(byHash, hash, () => new Map<string, Set<string | undefined>>());
      memo(folders, scope.id, () => new Set())
        .add(id)
        .add(key);
    }
  }
  const findAcceptingFolder = (entry: Entry, scopeId: string): string | undefined => {
    const { source, hash, id, key } = entry;
    // The entry's id in another folder can be computed only if none of its inputs was redacted or truncated.
    const canRecomputeId = computeEntryId(scopeId, source, entry, hash) === id;
    const relativePath = relativeIfInside(toSourceName(machine, scopeId), source);
    for (const [folder, idsAndKeys] of byHash.get(hash) ?? []) {
      const otherSource = relativePath === undefined ? source : toSourceName(machine, join(folder, relativePath));
      if (
        folder !== scopeId &&
        (idsAndKeys.has(key ?? id) ||
          (canRecomputeId && idsAndKeys.has(computeEntryId(folder, otherSource, entry, hash))))
      )
        return folder;
    }
    return undefined;
  };
  return diffs.map((diff) => {
    const { kind, id } = diff.after.scope;
    const annotate = (change: Change): Change => {
      const folder = kind === "folder" && change.change === "ADDED" ? findAcceptingFolder(change.entry, id) : undefined;
      return folder === undefined ? change : { ...change, acceptedIn: toSafePath(folder) };
    };
    return { ...diff, changes: diff.changes.map(annotate) };
  });
}
