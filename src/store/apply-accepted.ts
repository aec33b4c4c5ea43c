// Computes the scopes to store in the baseline once some or all of their changes are accepted.

import type { Baseline } from "../model/baseline.ts";
import type { Change, ScopeDiff } from "../model/change.ts";
import type { Acceptance } from "../model/entry.ts";
import { SCANNER_VERSION } from "../model/scanner-version.ts";
import type { StoredScope } from "../model/snapshot.ts";
import { toSafeText } from "../redact/safe.ts";
import { compareEntries } from "../scan/entries/order.ts";
import { MAX_NOTE_LENGTH } from "./decode.ts";

export function createAcceptance(user: string, note?: string): Acceptance {
  return {
    at: toSafeText(new Date().toISOString()),
    by: toSafeText(user),
    note: note ? toSafeText(note, MAX_NOTE_LENGTH) : undefined,
  };
}

/** Creates a baseline with no entries. It has the user scope, which every baseline must have. */
export function createEmptyBaseline(deep = false): Baseline {
  const user: StoredScope = {
    scope: { kind: "user", id: "user" },
    entries: [],
    coverage: { deep, scannerVersion: SCANNER_VERSION },
  };
  return { scopes: [user], repositories: [], roots: [] };
}

/**
 * Returns the new contents of each compared scope. `getAcceptance` returns undefined for a change that is not accepted,
 * and its old entry is then kept. `accepted` is recorded on new entries that only restrict, and so are not changes.
 */
export function applyAccepted(
  diffs: ScopeDiff[],
  accepted: Acceptance,
  getAcceptance: (change: Change) => Acceptance | undefined,
): StoredScope[] {
  return diffs.map(({ after, changes, unchanged, addedRestrictions, suppressedRemovals }) => {
    const { scope, coverage } = after;
    const { deep, userGapIds, skip } = coverage;
    const entries = [
      ...unchanged.map(([old, now]) => ({ ...now, accepted: old.accepted })),
      ...addedRestrictions.map((now) => ({ ...now, accepted })),
      ...suppressedRemovals,
      ...changes.flatMap((change) => {
        const acceptance = getAcceptance(change);
        if (!acceptance) return change.old ?? [];
        // A script that only an older scanner watched can be reported as CHANGED once. Accepting that drops it.
        return change.now?.scannerVersion === SCANNER_VERSION ? { ...change.now, accepted: acceptance } : [];
      }),
    ];
    // Keep an older scanner version on the scope while a change that the upgrade may have caused is pending.
    const isUpgrading = changes.some(
      (change) => (change.newlyWatched || change.noLongerWatched) && !getAcceptance(change),
    );
    const scannerVersion = isUpgrading ? SCANNER_VERSION - 1 : SCANNER_VERSION;
    const entriesAtDepth = entries.filter((entry) => deep || !entry.deep).sort(compareEntries);
    return { scope, entries: entriesAtDepth, coverage: { deep, scannerVersion, userGapIds, skip } };
  });
}
