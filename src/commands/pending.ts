// The changes that are waiting for a decision, and the baseline once some are taken, for `accept` and `review`.

import { takeIn } from "../baseline/take-in.ts";
import { changesOf } from "../entries/compare.ts";
import { withAccepted } from "../entries/repositories/updating.ts";
import { Stop } from "../machine/errors.ts";
import type { Change, ScopeDiff } from "../model/change.ts";
import type { Acceptance } from "../model/entry.ts";
import type { Remembered } from "../model/remembered.ts";
import { RULES } from "../model/rules.ts";
import type { ScopeSnapshot, Snapshot } from "../model/snapshot.ts";
import type { Context } from "./command.ts";
import { comparerFor } from "./standing.ts";
import type { Survey } from "./survey.ts";
import { narrowedBy } from "./under.ts";

export interface Pending {
  /** What the scan is compared with. */
  before: Snapshot;
  /** Those that `--under` leaves, and how many it does not. */
  changes: Change[];
  outside: number;
  /** The baseline with some of `changes` in it. `replacesAll` also rewrites the scopes that have none of those. */
  taking(chosen: readonly Change[], accepted: Acceptance, replacesAll: boolean): Remembered;
}

/** A baseline always has the user's scope, even when `--under` takes nothing into it. */
function emptyBaseline(): Remembered {
  const user: ScopeSnapshot = {
    scope: { kind: "user", id: "user" },
    entries: [],
    coverage: { deep: false, rules: RULES },
  };
  return { scopes: [user], repositories: [] };
}

/** Gives what is pending against a baseline, which another run may have changed since the survey. */
export async function pendingAfter(
  context: Context,
  { scan, checked }: Survey,
): Promise<(loaded: Remembered | undefined) => Pending> {
  const { flags } = context.args;
  const { visits, against } = await comparerFor(context, scan, true);
  const remembers = flags.has("--repo") ? true : flags.has("--no-repo") ? false : undefined;
  return (loaded) => {
    const baseline = loaded ?? emptyBaseline();
    const { before, diffs } = against(baseline);
    const { picks, covers } = narrowedBy(context, scan, before);
    const all = changesOf(diffs);
    const changes = all.filter(({ entry }) => picks(entry));
    const taking: Pending["taking"] = (chosen, accepted, replacesAll) => {
      const taken = new Set(chosen);
      // A folder that is only in the list of those checked stays there until it has something to accept.
      const isTouched = ({ after: { scope }, changes: own }: ScopeDiff): boolean =>
        own.some((change) => taken.has(change)) || (replacesAll && covers(scope) && !checked.includes(scope.id));
      const touched = diffs.filter(isTouched);
      if (remembers && !visits.some(({ scopes }) => touched.some(({ after }) => scopes.includes(after))))
        throw new Stop("--repo needs a folder in a git repository");
      return withAccepted(
        baseline,
        visits,
        takeIn(touched, accepted, (change) => taken.has(change)),
        remembers,
      );
    };
    return { before, changes, outside: all.length - changes.length, taking };
  };
}
