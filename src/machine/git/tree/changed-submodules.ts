// Finds the submodules that are at different commits in two revisions.
import type { TreeWithSubmodules } from "./submodules.ts";

export interface ChangedSubmodule {
  path: string;
  /** `old` or `now` is absent if that revision has no submodule at the path. */
  old?: SubmoduleSide;
  now?: SubmoduleSide;
}

interface SubmoduleSide {
  commit: string;
  isRead: boolean;
}

/** Includes nested submodules, each after the one that contains it. Unchanged submodules are not opened. */
export function findChangedSubmodules(before: TreeWithSubmodules, after: TreeWithSubmodules): ChangedSubmodule[] {
  const changed = new Map<string, ChangedSubmodule>();
  const [oldCommits, newCommits] = [new Map<string, string>(), new Map<string, string>()];
  const parents = new Set([""]);
  for (const parent of parents) {
    const [oldChildren, newChildren] = [before.getSubmoduleCommits(parent), after.getSubmoduleCommits(parent)];
    for (const [path, commit] of oldChildren) oldCommits.set(path, commit);
    for (const [path, commit] of newChildren) newCommits.set(path, commit);
    for (const path of new Set([...oldChildren.keys(), ...newChildren.keys()])) {
      if (oldCommits.get(path) === newCommits.get(path)) continue;
      parents.add(path);
      changed.set(path, {
        path,
        old: describeSide(before, path, oldCommits.get(path)),
        now: describeSide(after, path, newCommits.get(path)),
      });
    }
  }
  return [...changed.values()];
}

function describeSide(tree: TreeWithSubmodules, path: string, commit: string | undefined): SubmoduleSide | undefined {
  return commit === undefined ? commit : { commit, isRead: tree.isReadable(path) };
}
