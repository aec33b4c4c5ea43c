// What has happened between one set of changes and the next.
import type { Change, Sighting } from "../model/change.ts";
import type { Safe } from "../model/safe.ts";
import type { Snapshot } from "../model/snapshot.ts";

/** A hook that is written twice is two changes. */
function byIdentity(changes: readonly Change[]): Map<string, Change> {
  const counts = new Map<string, number>();
  return new Map(
    changes.map((change) => {
      const { now, old } = change;
      const identity = [change.change, now?.id, now?.hash, old?.id, old?.hash].join();
      counts.set(identity, (counts.get(identity) ?? 0) + 1);
      return [`${identity} ${counts.get(identity)}`, change];
    }),
  );
}

/** `accepted` is the baseline, if that has been written since. What has ended comes first. */
export function sightingsBetween(
  before: readonly Change[],
  after: readonly Change[],
  at: Safe,
  accepted: Snapshot | undefined,
): Sighting[][] {
  const [then, now] = [byIdentity(before), byIdentity(after)];
  const entries = accepted?.scopes.flatMap((scope) => scope.entries) ?? [];
  // A worktree is accepted along with another, where the same entry has another id.
  const known = new Set(entries.flatMap(({ id, key }) => [id, key ?? id]));
  const isAccepted = ({ now, entry }: Change): boolean =>
    accepted !== undefined && (now ? known.has(now.id) || known.has(now.key ?? now.id) : !known.has(entry.id));
  const ended = [...then].flatMap(([identity, change]) => (now.has(identity) ? [] : [change]));
  const states = {
    gone: ended.filter((change) => !isAccepted(change)),
    accepted: ended.filter(isAccepted),
    appeared: [...now].flatMap(([identity, change]) => (then.has(identity) ? [] : [change])),
  };
  return (["gone", "accepted", "appeared"] as const)
    .map((state) => states[state].map((change) => ({ at, state, change })))
    .filter((sightings) => sightings.length > 0);
}
