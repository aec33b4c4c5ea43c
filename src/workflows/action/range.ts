// Chooses the two revisions to compare for an event, and checks that the checkout has all of both.
//
// The revisions are named by GitHub's ids for them, not by HEAD. So a checkout of something else either has the right
// commits or is refused, and a branch that has moved since the event cannot stand in for the commit that is judged.

import { UserError } from "../../machine/errors.ts";
import { abbreviateCommit } from "../../machine/git/commit-ids.ts";
import { lacksObjects } from "../../machine/git/partial-clone/completeness.ts";
import { queryGit } from "../../machine/git/process/run-git.ts";
import { findObjectId, getEmptyTree, isShallow, openRepository, readParentIds } from "../../machine/git/revisions.ts";
import type { LocalMachine } from "../../machine/local-machine.ts";
import { join } from "../../machine/paths.ts";
import type { MergeGroupEvent, PullRequestEvent, PushEvent, WorkflowEvent } from "./event.ts";

export interface Range {
  /** A commit, or the empty tree. */
  base: string;
  tip: string;
  /** Says what `base` is, in fixed words. */
  baseName: string;
  /** Says why `base` is not the commit that the event names. */
  warning?: string;
}

function findCommit(top: string, revision: string): string | undefined {
  return findObjectId(top, revision, "commit");
}

function createShallowError(missing: string, depth: 0 | 2): UserError {
  return new UserError(
    `the checkout is too shallow: it lacks ${missing}; set fetch-depth: ${depth} in actions/checkout`,
  );
}

function requireOwnCommit(top: string, id: string, description: string): void {
  if (findCommit(top, id)) return;
  const advice = "remove the ref and repository settings from actions/checkout";
  throw new UserError(`the checkout lacks ${description}, ${abbreviateCommit(id)}; ${advice}`);
}

/**
 * Compares GitHub's merge with its first parent, which is the base as it is now. Comparing the branch with the commit
 * at which it began would miss an edit to a script that the base has started to run since then.
 */
function choosePullRequestRange(top: string, { merge, head }: PullRequestEvent): Range {
  requireOwnCommit(top, merge, "GitHub's merge of this pull request into its base");
  const [base, merged] = readParentIds(top, merge);
  if (base === undefined || merged !== head)
    throw new UserError(
      `this run's commit ${abbreviateCommit(merge)} is not a merge of the pull request's last commit ${abbreviateCommit(head)}; ` +
        "GitHub's merge may be out of date, so push again, or close and reopen the pull request",
    );
  if (!findCommit(top, base)) throw createShallowError("the base branch's commit", 2);
  return { base, tip: merge, baseName: "the base branch" };
}

/** A queue that rebases adds several commits, and one that squashes adds no merge, so no fixed depth is enough. */
function chooseMergeGroupRange(top: string, { base, head }: MergeGroupEvent): Range {
  requireOwnCommit(top, head, "the merge queue's commit");
  if (!findCommit(top, base)) throw createShallowError("the commit that the merge queue builds on", 0);
  return { base, tip: head, baseName: "the merge queue's base" };
}

/** Compares a branch or tag that has no earlier commit with the point at which it leaves the default branch. */
function chooseForkPointRange(top: string, tip: string, defaultBranch: string): Range {
  const defaultTip = findCommit(top, `refs/remotes/origin/${defaultBranch}`);
  if (!defaultTip || isShallow(top)) throw createShallowError(`the history of the default branch, ${defaultBranch}`, 0);
  const base = queryGit(top, "merge-base", defaultTip, tip);
  return base
    ? { base, tip, baseName: "the last commit that it shares with the default branch" }
    : { base: getEmptyTree(top), tip, baseName: "an empty tree, since it shares no commit with the default branch" };
}

function choosePushRange(top: string, { before, after: tip, getRefs }: PushEvent): Range {
  requireOwnCommit(top, tip, "the pushed commit");
  const base = before && findCommit(top, before);
  if (base) return { base, tip, baseName: "the commit before the push" };
  if (before && isShallow(top)) throw createShallowError("the commit before the push", 0);

  const { ref, defaultBranch } = getRefs();
  const isDefaultBranch = ref === `refs/heads/${defaultBranch}`;
  if (before === undefined)
    return isDefaultBranch
      ? { base: getEmptyTree(top), tip, baseName: "an empty tree, since the default branch is new" }
      : chooseForkPointRange(top, tip, defaultBranch);

  const problem = `a force push replaced ${abbreviateCommit(before)}, which is not in the checkout`;
  if (isDefaultBranch)
    throw new UserError(
      `${problem}, so there is nothing to compare with; to see what the push changed, run gledach-snare diff ${before} ${tip} --deep in a clone that has both`,
    );
  return {
    ...chooseForkPointRange(top, tip, defaultBranch),
    warning: `${problem}, so this result shows what differs from the default branch and not what the push changed`,
  };
}

function openCheckout(machine: LocalMachine): string {
  if (machine.files.kind(join(machine.cwd(), ".git")) === undefined)
    throw new UserError(
      "the workspace has no git repository; run actions/checkout before this step, without its path setting, " +
        "on a runner that has git",
    );
  return openRepository(machine.cwd()).top;
}

export function chooseRange(machine: LocalMachine, event: WorkflowEvent): Range {
  const top = openCheckout(machine);
  const range =
    event.name === "pull_request"
      ? choosePullRequestRange(top, event)
      : event.name === "merge_group"
        ? chooseMergeGroupRange(top, event)
        : choosePushRange(top, event);
  // `diff` goes on without some missing files, with a warning. A gate must not, since nobody reads a run that passes.
  if (lacksObjects(top, [range.base, range.tip]))
    throw new UserError(
      "the checkout is partial: it lacks files of the commits to compare; " +
        "remove the filter and sparse-checkout settings from actions/checkout",
    );
  return range;
}
