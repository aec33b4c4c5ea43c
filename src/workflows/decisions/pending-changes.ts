// The changes that are waiting for a decision, and the baseline once some are taken, for `accept` and `review`.

import type { Context } from "../../cli/invocation/command.ts";
import { withAccepted } from "../../compare/branches/updating.ts";
import { changesOf } from "../../compare/compare.ts";
import { UserError } from "../../machine/errors.ts";
import type { Approval } from "../../model/approvals.ts";
import type { Baseline } from "../../model/baseline.ts";
import type { Change, ScopeDiff } from "../../model/change.ts";
import type { Acceptance } from "../../model/entry.ts";
import type { StoredSnapshot } from "../../model/snapshot.ts";
import { applyAccepted, emptyBaseline } from "../../store/apply-accepted.ts";
import type { Approver } from "../approvals/approver.ts";
import { comparerFor } from "../baseline/compare-to-baseline.ts";
import type { Survey } from "../scopes/scan-scopes.ts";
import { rootsNamed } from "../scopes/select-folders.ts";
import { choiceGuard } from "../scopes/stored-options.ts";
import { narrowedBy } from "../scopes/under-filter.ts";

export interface Pending {
  /** What the scan is compared with. */
  before: StoredSnapshot;
  diffs: ScopeDiff[];
  /** The changes that `--under` selects, and all of them. */
  changes: Change[];
  all: Change[];
  /** Those that a file of approvals answers for. */
  approved?: Map<Change, Approval>;
  /** The baseline with some of `changes` in it. `replacesAll` also rewrites the scopes that have none of those. */
  taking(chosen: readonly Change[], accepted: Acceptance, replacesAll: boolean): Baseline;
}

/** Gives what is pending against a baseline, which another run may have changed since the survey was made with `first`. */
export async function pendingAfter(
  context: Context,
  first: Baseline | undefined,
  { scan, passing }: Survey,
  approver?: Approver,
): Promise<(loaded: Baseline | undefined) => Pending> {
  const { flags } = context.args;
  const { visits, against } = await comparerFor(context, scan, true);
  const approvedAmong = await approver?.pickerFor(scan);
  const remembers = flags.has("--repo") ? true : flags.has("--no-repo") ? false : undefined;
  const requireSameChoices = await choiceGuard(context, first, visits, remembers);
  return (loaded) => {
    const baseline = loaded ?? emptyBaseline();
    const { before, diffs } = against(baseline);
    const { picks, covers } = narrowedBy(context, scan, before);
    const all = changesOf(diffs);
    const changes = all.filter(({ entry }) => picks(entry));
    const approved = approvedAmong?.(diffs);
    const taking: Pending["taking"] = (chosen, accepted, replacesAll) => {
      const taken = new Set(chosen);
      // An approval keeps its reviewer, so that the next export leaves its lines as they are.
      const acceptanceOf = (change: Change): Acceptance =>
        accepted.note ? accepted : (approved?.get(change)?.accepted ?? accepted);
      const isTouched = ({ after: { scope }, changes: own }: ScopeDiff): boolean =>
        own.some((change) => taken.has(change)) || (replacesAll && covers(scope) && !passing.has(scope.id));
      const touched = diffs.filter(isTouched);
      requireSameChoices(
        loaded,
        touched.map(({ after }) => after),
      );
      if (remembers && !visits.some(({ scopes }) => touched.some(({ after }) => scopes.includes(after))))
        throw new UserError("--repo needs a folder in a git repository");
      return withAccepted(
        { ...baseline, roots: [...new Set([...baseline.roots, ...rootsNamed(context)])] },
        visits,
        applyAccepted(touched, accepted, (change) => (taken.has(change) ? acceptanceOf(change) : undefined)),
        remembers,
      );
    };
    return { before, diffs, changes, all, approved, taking };
  };
}
