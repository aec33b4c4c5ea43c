// The baseline: everything that the user has accepted. docs/internals.md describes how it is stored.
import type { AcceptedApprovals } from "./approvals.ts";
import type { StoredScope, StoredSnapshot } from "./snapshot.ts";

export interface Baseline extends StoredSnapshot {
  /** The repositories that have a baseline for each branch, because `accept --repo` was run in them. */
  repositories: Repository[];
  /** The real paths that `accept -r` was run on. `--all` searches below them for new projects. */
  roots: string[];
  /** The approvals files that `accept --approved` has read. */
  approvals?: AcceptedApprovals[];
}

export interface Repository {
  /** The real path of the repository's git folder, which all its worktrees share. */
  id: string;
  /** One baseline for each branch, with the most recently accepted last. */
  branchBaselines: BranchBaseline[];
}

/** The entries last accepted on one branch, except those local to a checkout, such as in `settings.local.json`. */
export interface BranchBaseline {
  /** The branch's name. A detached HEAD has a name that is specific to its checkout. */
  branch: string;
  /** The folder scopes that were accepted on the branch. */
  folders: BranchFolder[];
  /** Digests of what was accepted earlier in this branch's folders. Returning to one is reported as a rollback. */
  replacedDigests: string[];
}

/** One folder scope in a branch baseline. */
export interface BranchFolder extends StoredScope {
  /** The root of the checkout (the main one or a worktree) in which the folder was accepted. */
  root: string;
}
