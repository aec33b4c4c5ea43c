import { compareEntries } from "../entries/order.ts";
import { safe } from "../entries/safe.ts";
import type { Change, ScopeDiff } from "../model/change.ts";
import type { Acceptance } from "../model/entry.ts";
import type { ScopeSnapshot } from "../model/snapshot.ts";
import { NOTE_LENGTH } from "./stored.ts";

export function acceptanceBy(user: string, note?: string): Acceptance {
  return { at: safe(new Date().toISOString()), by: safe(user), note: note ? safe(note, NOTE_LENGTH) : undefined };
}

/** The scopes as they are to be remembered. A change that `isTaken` refuses stays as it was remembered. */
export function takeIn(
  diffs: ScopeDiff[],
  accepted: Acceptance,
  isTaken: (change: Change) => boolean,
): ScopeSnapshot[] {
  return diffs.map(({ after, changes, same, tightened, unseen }) => {
    const { scope, coverage } = after;
    const { deep, usersGaps, skip } = coverage;
    const entries = [
      ...same.map(([old, now]) => ({ ...now, accepted: old.accepted })),
      ...tightened.map((now) => ({ ...now, accepted })),
      ...unseen,
      ...changes.flatMap((change) => (isTaken(change) ? change.now && { ...change.now, accepted } : change.old) ?? []),
    ];
    // What is newly watched stays so until it is accepted.
    const pending = changes.filter((change) => change.newlyWatched && !isTaken(change));
    const rules = pending.reduce((least, { entry }) => Math.min(least, (entry.since ?? least) - 1), coverage.rules);
    const inDepth = entries.filter((entry) => deep || !entry.deep).sort(compareEntries);
    return { scope, entries: inDepth, coverage: { deep, rules, usersGaps, skip } };
  });
}
