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
export function changedSubmodules(before: TreeWithSubmodules, after: TreeWithSubmodules): ChangedSubmodule[] {
  const changed = new Map<string, ChangedSubmodule>();
  const [olds, nows] = [new Map<string, string>(), new Map<string, string>()];
  const tops = new Set([""]);
  for (const top of tops) {
    const [oldInside, nowInside] = [before.submodulesOf(top), after.submodulesOf(top)];
    for (const [path, commit] of oldInside) olds.set(path, commit);
    for (const [path, commit] of nowInside) nows.set(path, commit);
    for (const path of new Set([...oldInside.keys(), ...nowInside.keys()])) {
      if (olds.get(path) === nows.get(path)) continue;
      tops.add(path);
      changed.set(path, { path, old: sideOf(before, path, olds.get(path)), now: sideOf(after, path, nows.get(path)) });
    }
  }
  return [...changed.values()];
}

function sideOf(tree: TreeWithSubmodules, path: string, commit: string | undefined): SubmoduleSide | undefined {
  return commit === undefined ? commit : { commit, isRead: tree.isRead(path) };
}
