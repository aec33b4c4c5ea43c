import { compareEntries } from "../entries/order.ts";
import { safe } from "../entries/safe.ts";
import type { Change, ScopeDiff } from "../model/change.ts";
import type { Acceptance } from "../model/entry.ts";
import type { Remembered } from "../model/remembered.ts";
import { RULES } from "../model/rules.ts";
import type { ScopeSnapshot } from "../model/snapshot.ts";
import { NOTE_LENGTH } from "./stored.ts";

export function acceptanceBy(user: string, note?: string): Acceptance {
  return { at: safe(new Date().toISOString()), by: safe(user), note: note ? safe(note, NOTE_LENGTH) : undefined };
}

/** A baseline always has the user's scope, even when nothing is taken into it. */
export function emptyBaseline(): Remembered {
  const user: ScopeSnapshot = {
    scope: { kind: "user", id: "user" },
    entries: [],
    coverage: { deep: false, rules: RULES },
  };
  return { scopes: [user], repositories: [], roots: [] };
}

/**
 * The scopes as they are to be remembered. A change that `acceptanceOf` gives nothing for stays as it was remembered.
 * `accepted` is for what is taken in without being a change.
 */
export function takeIn(
  diffs: ScopeDiff[],
  accepted: Acceptance,
  acceptanceOf: (change: Change) => Acceptance | undefined,
): ScopeSnapshot[] {
  return diffs.map(({ after, changes, same, tightened, unseen }) => {
    const { scope, coverage } = after;
    const { deep, usersGaps, skip } = coverage;
    const entries = [
      ...same.map(([old, now]) => ({ ...now, accepted: old.accepted })),
      ...tightened.map((now) => ({ ...now, accepted })),
      ...unseen,
      ...changes.flatMap((change) => {
        const own = acceptanceOf(change);
        return (own ? change.now && { ...change.now, accepted: own } : change.old) ?? [];
      }),
    ];
    // What is newly watched stays so until it is accepted.
    const pending = changes.filter((change) => change.newlyWatched && !acceptanceOf(change));
    const rules = pending.reduce((least, { entry }) => Math.min(least, (entry.since ?? least) - 1), coverage.rules);
    const inDepth = entries.filter((entry) => deep || !entry.deep).sort(compareEntries);
    return { scope, entries: inDepth, coverage: { deep, rules, usersGaps, skip } };
  });
}
