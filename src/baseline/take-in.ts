import { compareEntries } from "../entries/entry.ts";
import { type Acceptance, type Baseline, remember } from "./baseline.ts";
import type { Change, ScopeDiff } from "./compare.ts";

/** Replaces the scopes that were read. A change that `isTaken` refuses stays as it was remembered. */
export function takeIn(
  baseline: Baseline,
  diffs: ScopeDiff[],
  accepted: Acceptance,
  isTaken: (change: Change) => boolean,
): void {
  for (const { scanned, changes, same, unseen } of diffs) {
    const { scope, deep } = scanned;
    const entries = [
      ...same.map(([old, now]) => remember(now, old.accepted)),
      ...unseen,
      ...changes.flatMap((change) => {
        const kept = isTaken(change) ? change.now && remember(change.now, accepted) : change.old;
        return kept ? [kept] : [];
      }),
    ];
    const inDepth = entries.filter(({ entry }) => deep || !entry.deep);
    baseline.set(scope.id, { scope, deep, entries: inDepth.sort((a, b) => compareEntries(a.entry, b.entry)) });
  }
}
