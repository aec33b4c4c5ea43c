// Works out which changes appeared or ended between two rescans of `watch`.
import { memo } from "../memo.ts";
import { type Change, type ScopeDiff, WATCH_EVENT_KINDS, type WatchEvent } from "../model/change.ts";
import type { Safe } from "../model/safe.ts";
import type { ScopeSnapshot, StoredScope, StoredSnapshot } from "../model/snapshot.ts";
import { compareEntries } from "../scan/entries/order.ts";
import { indexScopesById } from "../scan/scopes.ts";
import { createEntrySkipFilter } from "../scan/skip-patterns.ts";

/** One scope's pending changes, by identity. `copies` is how many entries with the change's id the scan found. */
export type WatchedChanges = Map<string, { change: Change; copies: number }>;

export interface Rescan {
  /** The time of the rescan. */
  at: Safe;
  /** This is the scan with which `watch` starts. */
  isFirst: boolean;
  /** The baseline that the scanned scopes were compared with. */
  before: StoredSnapshot;
  diffs: readonly ScopeDiff[];
  /** For a scope that was not scanned: true if it is no longer selected, and false if it no longer exists. */
  isDropped(id: string): boolean;
}

function createEntryCounter(scope: ScopeSnapshot | undefined): (id: string) => number {
  const counts = new Map<string, number>();
  for (const { id } of scope?.entries ?? []) counts.set(id, (counts.get(id) ?? 0) + 1);
  return (id) => counts.get(id) ?? 0;
}

function indexPendingChanges({ changes, after }: ScopeDiff): WatchedChanges {
  const countCopies = createEntryCounter(changes.length > 0 ? after : undefined);
  // A hook that is written twice makes two identical changes, so each gets a sequence number.
  const byIdentity = new Map<string, Change[]>();
  return new Map(
    changes.map((change) => {
      const { now, old, entry } = change;
      const identity = [change.change, now?.id, now?.hash, old?.id, old?.hash].join();
      return [
        `${identity} ${memo(byIdentity, identity, () => []).push(change)}`,
        { change, copies: countCopies(entry.id) },
      ];
    }),
  );
}

/** Returns a function that tells why an earlier change in this scope is no longer pending. */
function createEndingClassifier({ after, changes }: ScopeDiff, accepted: StoredScope | undefined) {
  const [countCopies, countAcceptedCopies] = [createEntryCounter(after), createEntryCounter(accepted)];
  const isSkipped = createEntrySkipFilter(after.coverage.appliedSkips ?? []);
  const changedIds = new Set(changes.map(({ entry }) => entry.id));
  return ({ entry, now }: Change, copies: number): WatchEvent["kind"] => {
    if ((entry.deep && !after.coverage.deep) || isSkipped(entry)) return "unwatched";
    const isSameOnDisk = countCopies(entry.id) === copies && !changedIds.has(entry.id);
    // A removal also ends if a gap now hides the entry, so it counts as accepted only if the baseline dropped it.
    return isSameOnDisk && (now || countAcceptedCopies(entry.id) <= copies) ? "accepted" : "gone";
  };
}

/** Returns the events, in one batch for each kind, and the pending changes by scope id to pass to the next call. */
export function computeWatchEvents(
  earlier: ReadonlyMap<string, WatchedChanges>,
  { at, isFirst, before, diffs, isDropped }: Rescan,
): { batches: WatchEvent[][]; next: Map<string, WatchedChanges> } {
  const accepted = indexScopesById(before);
  const scanned = new Map(diffs.map((diff) => [diff.after.scope.id, diff]));
  const next = new Map<string, WatchedChanges>();
  const events: WatchEvent[] = [];
  for (const [id, diff] of scanned) {
    const pending = indexPendingChanges(diff);
    if (pending.size > 0) next.set(id, pending);
    for (const [identity, { change }] of pending)
      if (!earlier.get(id)?.has(identity)) events.push({ at, kind: "appeared", change, atStart: isFirst || undefined });
  }
  for (const [id, pending] of earlier) {
    const diff = scanned.get(id);
    const classifyEnding = diff
      ? createEndingClassifier(diff, accepted.get(id))
      : () => (isDropped(id) ? "unwatched" : "gone");
    for (const [identity, { change, copies }] of pending)
      if (!next.get(id)?.has(identity)) events.push({ at, kind: classifyEnding(change, copies), change });
  }
  events.sort((a, b) => compareEntries(a.change.entry, b.change.entry));
  const batches = WATCH_EVENT_KINDS.map((kind) => events.filter((event) => event.kind === kind));
  return { batches: batches.filter((batch) => batch.length > 0), next };
}
