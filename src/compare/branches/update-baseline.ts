// Applies `accept` and `forget` to the baseline's scopes and to its branch baselines.
import { dirname, join, relativeIfInside } from "../../machine/paths.ts";
import type { Baseline, BranchFolder, Repository } from "../../model/baseline.ts";
import type { StoredScope } from "../../model/snapshot.ts";
import { indexScopesById } from "../../scan/scopes.ts";
import { indexByRelativePath, listBranchBaselines, type ScannedCheckout } from "./checkouts.ts";
import { findLocalEntries, markGitIgnored } from "./local-entries.ts";
import { updateReplacedDigests } from "./rollback.ts";

/**
 * Returns the baseline with the newly accepted scopes. Each also replaces its folder in the current branch's baseline.
 * `usesBranchBaselines` is true for `--repo`, false for `--no-repo`, and undefined to leave each repository as it is.
 */
export function addAcceptedScopes(
  baseline: Baseline,
  checkouts: readonly ScannedCheckout[],
  accepted: StoredScope[],
  usesBranchBaselines: boolean | undefined,
): Baseline {
  const acceptedById = indexScopesById({ scopes: accepted });
  const scopes = new Map([...indexScopesById(baseline), ...acceptedById]);
  let { repositories } = baseline;
  for (const scanned of checkouts) {
    const { checkout } = scanned;
    const acceptedHere = scanned.scopes.flatMap(({ scope }) => acceptedById.get(scope.id) ?? []);
    const branchBaselines = listBranchBaselines(repositories, checkout) ?? (usesBranchBaselines ? [] : undefined);
    if (!branchBaselines || acceptedHere.length === 0) continue;
    repositories = repositories.filter(({ id }) => id !== checkout.repository);
    if (usesBranchBaselines === false) continue;
    const folders = acceptedHere.map((stored): BranchFolder => {
      const entries = markGitIgnored(scanned, stored.entries);
      const local = findLocalEntries(scanned, entries);
      scopes.set(stored.scope.id, { ...stored, entries, coverage: { ...stored.coverage, usesBranchBaselines: true } });
      return { ...stored, root: checkout.root, entries: entries.filter((entry) => !local.has(entry)) };
    });
    const branch = checkout.branch();
    // Folders that were not scanned are copied from this branch's baseline or, on a new branch, from the newest one.
    const scannedFolders = indexByRelativePath(folders);
    const unscannedFolders =
      branchBaselines[0]?.folders.filter(({ root, scope }) => !scannedFolders.has(relativeIfInside(root, scope.id))) ??
      [];
    const otherBranches = branchBaselines.filter((branchBaseline) => branchBaseline.branch !== branch).reverse();
    const allFolders = [...folders, ...unscannedFolders];
    const replacedDigests = updateReplacedDigests(
      branchBaselines.find((branchBaseline) => branchBaseline.branch === branch),
      allFolders,
    );
    repositories = [
      ...repositories,
      {
        id: checkout.repository,
        branchBaselines: [...otherBranches, { branch, folders: allFolders, replacedDigests }],
      },
    ];
  }
  return { ...baseline, scopes: [...scopes.values()], repositories };
}

/**
 * Returns the baseline without these scopes. They are removed from the branch baselines too, or their entries would
 * still count as accepted. Forgetting a main checkout removes all the branch baselines of its repository.
 */
export function removeScopes({ scopes, repositories, roots, approvals }: Baseline, ids: ReadonlySet<string>): Baseline {
  const isKept = ({ scope }: StoredScope): boolean => !ids.has(scope.id);
  const gitFolders = new Set([...ids].map((id) => join(id, ".git")));
  const remaining = repositories.map(({ id, branchBaselines }): Repository => {
    const kept = branchBaselines.map((branchBaseline) => ({
      ...branchBaseline,
      folders: branchBaseline.folders.filter(isKept),
    }));
    return { id, branchBaselines: gitFolders.has(id) ? [] : kept.filter(({ folders }) => folders.length > 0) };
  });
  return {
    scopes: scopes.filter(isKept),
    repositories: remaining.filter(({ branchBaselines }) => branchBaselines.length > 0),
    roots: roots.filter((root) => !ids.has(root)),
    approvals: approvals?.filter(({ paths }) => !paths.some((path) => ids.has(dirname(path)))),
  };
}
