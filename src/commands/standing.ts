// How a scan stands against the baseline, for every command that compares the two.
import { compare } from "../entries/compare.ts";
import { withLent } from "../entries/lending.ts";
import type { Visit } from "../entries/repositories/visits.ts";
import { withTwins } from "../entries/twins.ts";
import type { ScopeDiff } from "../model/change.ts";
import type { Remembered } from "../model/remembered.ts";
import type { Snapshot } from "../model/snapshot.ts";
import type { Context } from "./command.ts";

export interface Standing {
  /** What the scan is compared with, which in a remembered repository is one of its states. */
  before: Snapshot;
  diffs: ScopeDiff[];
}

export interface Comparer {
  visits: Visit[];
  against(baseline: Remembered): Standing;
}

/** The branches are looked at now, so a later switch changes nothing. Without `hasRepositories`, none of that is loaded. */
export async function comparerFor({ machine }: Context, scan: Snapshot, hasRepositories: boolean): Promise<Comparer> {
  const visits = hasRepositories ? (await import("../entries/repositories/visits.ts")).visitsOf(machine, scan) : [];
  // A state is chosen for all the folders of a checkout together.
  for (const { tree, scopes } of visits) for (const { scope } of scopes) machine.recording?.tie(scope.id, tree.root);
  const states = visits.length > 0 ? await import("../entries/repositories/in-force.ts") : undefined;
  return {
    visits,
    against(baseline) {
      const before = states?.inForce(baseline, visits, scan) ?? baseline;
      return { before, diffs: withTwins(machine, baseline, withLent(baseline, compare(before, scan))) };
    },
  };
}
