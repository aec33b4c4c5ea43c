import type { Baseline } from "../model/baseline.ts";
import type { Change, ScopeDiff } from "../model/change.ts";
import type { Acceptance } from "../model/entry.ts";
import { SCANNER_VERSION } from "../model/scanner-version.ts";
import type { StoredScope } from "../model/snapshot.ts";
import { safe } from "../redact/safe.ts";
import { compareEntries } from "../scan/entries/order.ts";
import { NOTE_LENGTH } from "./stored.ts";

export function acceptanceBy(user: string, note?: string): Acceptance {
  return { at: safe(new Date().toISOString()), by: safe(user), note: note ? safe(note, NOTE_LENGTH) : undefined };
}

/** A baseline always has the user's scope, even when nothing is taken into it. */
export function emptyBaseline(deep = false): Baseline {
  const user: StoredScope = {
    scope: { kind: "user", id: "user" },
    entries: [],
    coverage: { deep, scanner: SCANNER_VERSION },
  };
  return { scopes: [user], repositories: [], roots: [] };
}

/**
 * The scopes as they are to be remembered. A change that `acceptanceOf` gives nothing for stays as it was remembered.
 * `accepted` is for what is taken in without being a change.
 */
export function applyAccepted(
  diffs: ScopeDiff[],
  accepted: Acceptance,
  acceptanceOf: (change: Change) => Acceptance | undefined,
): StoredScope[] {
  return diffs.map(({ after, changes, same, tightened, unseen }) => {
    const { scope, coverage } = after;
    const { deep, usersGaps, skip } = coverage;
    const entries = [
      ...same.map(([old, now]) => ({ ...now, accepted: old.accepted })),
      ...tightened.map((now) => ({ ...now, accepted })),
      ...unseen,
      ...changes.flatMap((change) => {
        const own = acceptanceOf(change);
        if (!own) return change.old ?? [];
        // A script that only an older scanner watched can be CHANGED one last time.
        return change.now?.scanner === SCANNER_VERSION ? { ...change.now, accepted: own } : [];
      }),
    ];
    // The scope counts as an older scanner's while a change that the upgrade may have caused is pending.
    const isUpgrading = changes.some((one) => (one.newlyWatched || one.noLongerWatched) && !acceptanceOf(one));
    const scanner = isUpgrading ? SCANNER_VERSION - 1 : SCANNER_VERSION;
    const inDepth = entries.filter((entry) => deep || !entry.deep).sort(compareEntries);
    return { scope, entries: inDepth, coverage: { deep, scanner, usersGaps, skip } };
  });
}
