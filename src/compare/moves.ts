// Reports a script or a watched folder that only moved as one CHANGED, in place of a REMOVED and an ADDED.
//
// This is the last step of a comparison. The steps before it drop or keep a removal and an addition for separate
// reasons, such as a gap or another folder's acceptance, and neither may take the other with it.
import type { Change, ScopeDiff } from "../model/change.ts";
import type { Entry } from "../model/entry.ts";
import { type PairingKey, pairBy } from "./pairing.ts";
import type { EntryPair } from "./suppressed-removals.ts";

/** Where several files have the same contents, those that have kept their names are paired first. */
const MOVE_KEYS: readonly PairingKey[] = [
  ({ event, name, hash, source }) => JSON.stringify([event, name, hash, source.split("/").findLast(Boolean)]),
  ({ event, name, hash }) => JSON.stringify([event, name, hash]),
];

function pairMovesInScope(changes: Change[]): Change[] {
  // If an upgrade may explain a change, the file need not have come or gone.
  const scripts = changes.filter(
    ({ entry, newlyWatched, noLongerWatched }) => entry.type === "script" && !newlyWatched && !noLongerWatched,
  );
  let removed = scripts.flatMap(({ old, now }) => (old && !now ? old : []));
  let added = scripts.flatMap(({ old, now }) => (now && !old ? now : []));
  const pairs: EntryPair[] = [];
  for (const key of MOVE_KEYS) [removed, added] = pairBy(key, removed, added, pairs);
  const paired = new Set<Entry>(pairs.flat());
  return [
    ...changes.filter(({ entry }) => !paired.has(entry)),
    ...pairs.map(([old, now]): Change => ({ change: "CHANGED", entry: now, now, old, differs: [], isMoved: true })),
  ];
}

export function pairMoves<Diff extends ScopeDiff>(diffs: Diff[]): Diff[] {
  return diffs.map((diff) => (diff.changes.length > 1 ? { ...diff, changes: pairMovesInScope(diff.changes) } : diff));
}
