// Locates a work tree's git folder and its submodules.

import type { LimitReached } from "../../machine/errors.ts";
import type { Machine } from "../../machine/machine.ts";
import { join } from "../../machine/paths.ts";
import { commonFolderOf, locateGitFolder } from "../../machine/work-tree.ts";
import type { ReadContext } from "../api/read-context.ts";
import { trackedIn } from "../shared/git-index.ts";

const SUBMODULES = /^.+(?=\/$)/;

export interface Repository {
  /** The work tree's own git folder. */
  own: string;
  /** The git folder that all linked worktrees share. */
  common: string;
}

export function repositoryIn(machine: Machine, folder: string): Repository | undefined {
  const own = machine.files.real(folder);
  return own === undefined ? undefined : { own, common: commonFolderOf(machine, own) };
}

/** Finds the repository of a work tree, whose `.git` is either the git folder or a file that points to it. */
export function repositoryOf(machine: Machine, root: string): Repository | undefined {
  const folder = locateGitFolder(machine, root);
  return folder === undefined ? undefined : repositoryIn(machine, folder);
}

/** Lists the submodules in the index. `git status` enters each of them, even if `.gitmodules` does not list it. */
export function submodulesIn(
  context: ReadContext,
  gitFolder: string,
  onLimit?: (limit: LimitReached) => void,
): string[] {
  return trackedIn(context, gitFolder, SUBMODULES, onLimit);
}

/** Lists `top`, if it is the root of a work tree, and the work trees of its submodules at any depth. */
export function workTreesFrom(context: ReadContext, top: string): string[] {
  const [roots, seen]: [string[], Set<string>] = [[], new Set()];
  const queue = [top];
  for (const root of queue) {
    const repository = repositoryOf(context.machine, root);
    if (!repository || seen.has(repository.own)) continue;
    seen.add(repository.own);
    roots.push(root);
    for (const path of submodulesIn(context, repository.own)) queue.push(join(root, path));
  }
  return roots;
}
