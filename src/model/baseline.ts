// All that the baseline holds.
import type { AcceptedApprovals } from "./approvals.ts";
import type { StoredScope, StoredSnapshot } from "./snapshot.ts";

export interface Baseline extends StoredSnapshot {
  /** Those that `accept --repo` was run in. */
  repositories: Repository[];
  /** The real paths that `accept -r` was run on, below which `--all` searches. */
  roots: string[];
  /** The files that `accept --approved` has read. */
  approvals?: AcceptedApprovals[];
}

export interface Repository {
  /** The real path of its git folder. */
  id: string;
  /** The one accepted last comes last. */
  states: BranchBaseline[];
}

/** What was last accepted on one branch, without what is local to a checkout. */
export interface BranchBaseline {
  branch: string;
  folders: BranchFolder[];
  /** Digests of what this branch has had in its folders before. Those are never quiet on it again. */
  replaced: string[];
}

export interface BranchFolder extends StoredScope {
  /** The checkout that it was accepted in. */
  root: string;
}
