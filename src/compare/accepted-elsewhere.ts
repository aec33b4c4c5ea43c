// Adds a hint to an ADDED entry if an identical one is accepted in another folder, such as another clone of the
// project. The entry is still reported.
import type { Machine } from "../machine/machine.ts";
import { join, relativeIfInside } from "../machine/paths.ts";
import { memo } from "../memo.ts";
import type { Change, ScopeDiff } from "../model/change.ts";
import type { Entry } from "../model/entry.ts";
import type { StoredSnapshot } from "../model/snapshot.ts";
import { sourceOf } from "../readers/api/read-context.ts";
import { safePath } from "../redact/safe.ts";
import { idOf } from "../scan/entries/to-entry.ts";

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
  const twinOf = (entry: Entry, here: string): string | undefined => {
    const { source, hash, id, key } = entry;
    // The entry's id in another folder can be computed only if none of its inputs was redacted or truncated.
    const isWhole = idOf(here, source, entry, hash) === id;
    const inside = relativeIfInside(sourceOf(machine, here), source);
    for (const [folder, known] of byHash.get(hash) ?? []) {
      const there = inside === undefined ? source : sourceOf(machine, join(folder, inside));
      if (folder !== here && (known.has(key ?? id) || (isWhole && known.has(idOf(folder, there, entry, hash)))))
        return folder;
    }
    return undefined;
  };
  return diffs.map((diff) => {
    const { kind, id } = diff.after.scope;
    const marked = (change: Change): Change => {
      const folder = kind === "folder" && change.change === "ADDED" ? twinOf(change.entry, id) : undefined;
      return folder === undefined ? change : { ...change, acceptedIn: safePath(folder) };
    };
    return { ...diff, changes: diff.changes.map(marked) };
  });
}
