// What has happened to the changes between one look of `watch` and the next.
import { memo } from "../memo.ts";
import { type Change, type ScopeDiff, WATCH_EVENT_KINDS, type WatchEvent } from "../model/change.ts";
import type { Safe } from "../model/safe.ts";
import type { ScopeSnapshot, StoredScope, StoredSnapshot } from "../model/snapshot.ts";
import { compareEntries } from "../scan/entries/order.ts";
import { scopesById } from "../scan/scopes.ts";
import { skippedBy } from "../scan/skip-patterns.ts";

/** One scope's changes, each with how often its hook was there. */
export type Pending = Map<string, { change: Change; copies: number }>;

export interface Look {
  at: Safe;
  isFirst: boolean;
  /** What the scopes that were scanned were compared with, and the result. */
  before: StoredSnapshot;
  diffs: readonly ScopeDiff[];
  /** Whether a scope that was not scanned was left out by choice, and not because it has gone. */
  isDropped(id: string): boolean;
}

function counter(scope: ScopeSnapshot | undefined): (id: string) => number {
  const counts = new Map<string, number>();
  for (const { id } of scope?.entries ?? []) counts.set(id, (counts.get(id) ?? 0) + 1);
  return (id) => counts.get(id) ?? 0;
}

function pendingIn({ changes, after }: ScopeDiff): Pending {
  const copiesOf = counter(changes.length > 0 ? after : undefined);
  // A hook that is written twice is two changes.
  const alike = new Map<string, Change[]>();
  return new Map(
    changes.map((change) => {
      const { now, old, entry } = change;
      const identity = [change.change, now?.id, now?.hash, old?.id, old?.hash].join();
      return [`${identity} ${memo(alike, identity, () => []).push(change)}`, { change, copies: copiesOf(entry.id) }];
    }),
  );
}

/** Gives the function that says why one of a scope's changes is none any more. */
function endingsIn({ after, changes }: ScopeDiff, accepted: StoredScope | undefined) {
  const [copiesOf, acceptedCopiesOf] = [counter(after), counter(accepted)];
  const isSkipped = skippedBy(after.coverage.applied ?? []);
  const differing = new Set(changes.map(({ entry }) => entry.id));
  return ({ entry, now }: Change, copies: number): WatchEvent["state"] => {
    if ((entry.deep && !after.coverage.deep) || isSkipped(entry)) return "unwatched";
    const isStillSo = copiesOf(entry.id) === copies && !differing.has(entry.id);
    // What is missing may also have come to be hidden by a file that cannot be read.
    return isStillSo && (now || acceptedCopiesOf(entry.id) <= copies) ? "accepted" : "gone";
  };
}

/** `batches` has the sightings of each state together. */
export function sightingsAfter(
  earlier: ReadonlyMap<string, Pending>,
  { at, isFirst, before, diffs, isDropped }: Look,
): { batches: WatchEvent[][]; next: Map<string, Pending> } {
  const accepted = scopesById(before);
  const scanned = new Map(diffs.map((diff) => [diff.after.scope.id, diff]));
  const next = new Map<string, Pending>();
  const sightings: WatchEvent[] = [];
  for (const [id, diff] of scanned) {
    const pending = pendingIn(diff);
    if (pending.size > 0) next.set(id, pending);
    for (const [identity, { change }] of pending)
      if (!earlier.get(id)?.has(identity))
        sightings.push({ at, state: "appeared", change, atStart: isFirst || undefined });
  }
  for (const [id, pending] of earlier) {
    const diff = scanned.get(id);
    const endingOf = diff ? endingsIn(diff, accepted.get(id)) : () => (isDropped(id) ? "unwatched" : "gone");
    for (const [identity, { change, copies }] of pending)
      if (!next.get(id)?.has(identity)) sightings.push({ at, state: endingOf(change, copies), change });
  }
  sightings.sort((a, b) => compareEntries(a.change.entry, b.change.entry));
  const batches = WATCH_EVENT_KINDS.map((state) => sightings.filter((one) => one.state === state));
  return { batches: batches.filter((batch) => batch.length > 0), next };
}
