// Implements `find --branches`, which searches every branch and tag of the scanned folders' repositories.

import { UserError } from "../../machine/errors.ts";
import { ObjectStore } from "../../machine/git/objects/object-store.ts";
import { withGitProcesses } from "../../machine/git/process/sync-process.ts";
import { openRepository } from "../../machine/git/revisions.ts";
import type { LocalMachine } from "../../machine/local-machine.ts";
import type { SearchHit } from "../../model/search.ts";
import { formatList } from "../../output/phrases.ts";
import { toSafePath } from "../../redact/safe.ts";
import { findRepositoryRoot } from "../../scan/discovery.ts";
import { listFolderIds } from "../../scan/scopes.ts";
import { searchBranches } from "../../search/branches.ts";
import type { EntryMatcher } from "../../search/matcher.ts";
import type { ScopesScan } from "../scopes/scan-scopes.ts";
import { listReplacementWarnings } from "./replacement-warnings.ts";

/** A finished search of the disk, which the search of the branches extends. */
export interface BranchSearchStart extends ScopesScan {
  machine: LocalMachine;
  matcher: EntryMatcher;
  hits: SearchHit[];
}

export interface BranchSearchCounts {
  treeCount: number;
  /** How many repositories have been searched. The worktrees of one repository count once. */
  repositoryCount: number;
  /** How many work trees and bare repositories there are to search. */
  rootCount: number;
}

export interface BranchSearch extends BranchSearchCounts {
  /** The hits on disk, followed by those that are only on branches. */
  hits: SearchHit[];
  /** The repositories in which something could not be read. */
  incompleteRepositories: string[];
  warnings: string[];
}

/** A hit that is both on disk and on branches of the same repository is returned once, with the branches' names. */
export async function searchAllBranches(
  { machine, scan, selection, hits: diskHits, matcher }: BranchSearchStart,
  onProgress: (counts: BranchSearchCounts) => void,
): Promise<BranchSearch> {
  const folders = listFolderIds(scan);
  const rootsByScope = new Map(
    [...folders, ...selection.repositories].map((folder) => [toSafePath(folder), findRepositoryRoot(machine, folder)]),
  );
  const roots = [...new Set(rootsByScope.values())].filter((root) => root !== undefined).sort();
  const hits = diskHits.map((hit) => ({ ...hit }));
  const incompleteRepositories: string[] = [];
  const warnings: string[] = [];
  const searched = new Set<string>();
  let treeCount = 0;
  const getCounts = (): BranchSearchCounts => ({ treeCount, repositoryCount: searched.size, rootCount: roots.length });

  function mergeHits(root: string, branchHits: readonly SearchHit[]): void {
    const byKey = new Map(
      hits.flatMap((hit) => (rootsByScope.get(hit.entry.scope) === root ? [[hit.entry.key, hit]] : [])),
    );
    for (const hit of branchHits) {
      const { repository, branches, tags } = hit;
      const onDisk = byKey.get(hit.entry.key);
      if (onDisk) Object.assign(onDisk, { repository, branches, tags });
      else hits.push(hit);
    }
  }

  async function searchRepository(root: string, objects: ObjectStore): Promise<void> {
    openRepository(root);
    // Worktrees share their branches, so each git folder is searched once.
    const gitFolder = machine.files.real(objects.gitFolder()) ?? root;
    if (searched.has(gitFolder)) return;
    searched.add(gitFolder);
    const result = await searchBranches({ objects, localMachine: machine }, matcher, () => {
      treeCount++;
      onProgress(getCounts());
    });
    mergeHits(root, result.hits);
    for (const { source, cause } of result.unsearched)
      warnings.push(`${source} on a branch of ${root} was not searched in full: ${cause}`);
    for (const [cause, names] of result.failures)
      warnings.unshift(`${formatList(names, 5)} in ${root} could not be searched: ${cause}`);
    warnings.unshift(...listReplacementWarnings(objects));
    if (result.failures.size + result.unsearched.length > 0) incompleteRepositories.push(root);
  }

  await withGitProcesses(async (startGit) => {
    for (const root of roots) {
      const objects = new ObjectStore(startGit, root);
      try {
        await searchRepository(root, objects);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        warnings.unshift(`the branches of ${root} could not be searched: ${error.message}`);
        incompleteRepositories.push(root);
      } finally {
        objects.close();
      }
    }
  });
  return { hits, incompleteRepositories, warnings, ...getCounts() };
}
