// Taking changes into the baseline, for `accept` and `review`.
import { inForce, withAccepted } from "../baseline/states.ts";
import { takeIn } from "../baseline/take-in.ts";
import { changesOf, compare } from "../entries/compare.ts";
import { withTwins } from "../entries/twins.ts";
import type { Change, ScopeDiff } from "../model/change.ts";
import type { Acceptance } from "../model/entry.ts";
import type { Remembered } from "../model/remembered.ts";
import { RULES } from "../model/rules.ts";
import type { ScopeSnapshot, Snapshot } from "../model/snapshot.ts";
import type { Context } from "./command.ts";
import type { Survey } from "./survey.ts";
import { narrowedBy } from "./under.ts";

export interface Pending {
  /** What the scan is compared with. */
  before: Snapshot;
  /** Those that `--under` leaves, and how many it does not. */
  changes: Change[];
  outside: number;
  /** The baseline once those of the changes are in it that `isTaken` picks. */
  taking(isTaken: (change: Change) => boolean, accepted: Acceptance): Remembered;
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

export function pendingIn(context: Context, loaded: Remembered | undefined, { scan, checked }: Survey): Pending {
  const { machine, args } = context;
  const baseline = loaded ?? emptyBaseline();
  const before = inForce(machine, baseline, scan);
  const diffs = withTwins(machine, baseline, compare(before, scan));
  const { picks, covers } = narrowedBy(context, scan, before);
  const all = changesOf(diffs);
  const changes = all.filter(({ entry }) => picks(entry));
  const remembers = args.flags.has("--repo") ? true : args.flags.has("--no-repo") ? false : undefined;
  return {
    before,
    changes,
    outside: all.length - changes.length,
    taking(isTaken, accepted) {
      const taken = new Set(changes.filter(isTaken));
      // A folder that is only in the list of those checked stays there until it has something to accept.
      const isTouched = ({ after: { scope }, changes: own }: ScopeDiff): boolean =>
        own.some((change) => taken.has(change)) || (covers(scope) && !checked.includes(scope.id));
      const scopes = takeIn(diffs.filter(isTouched), accepted, (change) => taken.has(change));
      return withAccepted(machine, baseline, scopes, remembers);
    },
  };
}
