// Locates a work tree's git folder and its submodules.

import type { Machine } from "../../../machine/machine.ts";
import { join } from "../../../machine/paths.ts";
import { findCommonGitFolder, locateGitFolder } from "../../../machine/work-tree.ts";
import type { ReadContext } from "../../api/read-context.ts";
import { listIndexedSubmodules } from "../../shared/git-index.ts";

export interface GitFolders {
  /** The work tree's own git folder. */
  gitFolder: string;
  /** The git folder that all linked worktrees share. */
  commonFolder: string;
}

export function resolveRepository(machine: Machine, folder: string): GitFolders | undefined {
  const gitFolder = machine.files.real(folder);
  return gitFolder === undefined ? undefined : { gitFolder, commonFolder: findCommonGitFolder(machine, gitFolder) };
}

/** Finds the repository of a work tree, whose `.git` is either the git folder or a file that points to it. */
export function findWorkTreeRepository(machine: Machine, root: string): GitFolders | undefined {
  const folder = locateGitFolder(machine, root);
  return folder === undefined ? undefined : resolveRepository(machine, folder);
}

/** Lists `topRoot`, if it is the root of a work tree, and the work trees of its submodules at any depth. */
export function listWorkTrees(context: ReadContext, topRoot: string): string[] {
  const [roots, seen]: [string[], Set<string>] = [[], new Set()];
  const queue = [topRoot];
  for (const root of queue) {
    const repository = findWorkTreeRepository(context.machine, root);
    if (!repository || seen.has(repository.gitFolder)) continue;
    seen.add(repository.gitFolder);
    roots.push(root);
    for (const path of listIndexedSubmodules(context, repository.gitFolder)) queue.push(join(root, path));
  }
  return roots;
}
