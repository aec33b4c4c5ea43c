// Groups the scanned folders by git checkout, and looks up the branch baselines of each checkout's repository.
import { type Checkout, openCheckout } from "../../machine/git/checkout.ts";
import type { Machine } from "../../machine/machine.ts";
import { isAbsolute, relativeIfInside } from "../../machine/paths.ts";
import { createWorkTreeFinder, type WorkTree } from "../../machine/work-tree.ts";
import { memo } from "../../memo.ts";
import type { BranchBaseline, BranchFolder, Repository } from "../../model/baseline.ts";
import type { Coverage, ScannedScope, ScannedSnapshot } from "../../model/snapshot.ts";

/** The folder scopes that were scanned in one checkout. `checkout` keeps the branch that they were scanned on. */
export interface ScannedCheckout {
  machine: Machine;
  tree: WorkTree;
  checkout: Checkout;
  scopes: ScannedScope[];
}

/** Folders that are not in a git checkout are left out. */
export function groupByCheckout(machine: Machine, { scopes }: ScannedSnapshot): ScannedCheckout[] {
  const findWorkTree = createWorkTreeFinder(machine);
  const byTree = new Map<WorkTree, ScannedScope[]>();
  for (const scanned of scopes) {
    const tree = scanned.scope.kind === "folder" ? findWorkTree(scanned.scope.id) : undefined;
    if (tree) memo(byTree, tree, () => []).push(scanned);
  }
  return [...byTree].flatMap(([tree, treeScopes]) => {
    const checkout = openCheckout(machine, tree.root);
    return checkout ? [{ machine, tree, checkout, scopes: treeScopes }] : [];
  });
}

/**
 * Returns the baselines of the branches that still exist: the current branch's first, then the rest from newest to
 * oldest. Returns undefined if the repository was not accepted with `--repo`.
 */
export function listBranchBaselines(
  repositories: readonly Repository[],
  checkout: Checkout,
): BranchBaseline[] | undefined {
  const branchBaselines = repositories.find(({ id }) => id === checkout.repository)?.branchBaselines;
  const rankCurrentBranch = ({ branch }: BranchBaseline): number => Number(branch === checkout.branch());
  return branchBaselines
    ?.filter(({ branch }) => checkout.has(branch))
    .reverse()
    .sort((a, b) => rankCurrentBranch(b) - rankCurrentBranch(a));
}

/** Indexes folders by their path from the root of the checkout in which they were accepted. */
export function indexByRelativePath(folders: readonly BranchFolder[]): Map<string | undefined, BranchFolder> {
  return new Map(folders.map((folder) => [relativeIfInside(folder.root, folder.scope.id), folder]));
}

/**
 * Returns a lookup for the scan options that a folder inherits from its repository. The folder is deep if any branch
 * accepted it, or the checkout's root, as deep. Its skip patterns are the current branch's, or else the newest's.
 */
export function createBranchOptionsLookup(
  machine: Machine,
  repositories: readonly Repository[],
): (id: string) => Pick<Coverage, "deep" | "skip"> | undefined {
  const findWorkTree = createWorkTreeFinder(machine);
  const cache = new Map<string, ReturnType<typeof indexByRelativePath>[]>();
  const getBranchFolders = (root: string) =>
    memo(cache, root, () => {
      const checkout = openCheckout(machine, root);
      return ((checkout && listBranchBaselines(repositories, checkout)) ?? []).map(({ folders }) =>
        indexByRelativePath(folders),
      );
    });
  return (id) => {
    const root = isAbsolute(id) ? findWorkTree(id)?.root : undefined;
    if (root === undefined) return undefined;
    const findInBranches = (folder: string): BranchFolder[] =>
      getBranchFolders(root).flatMap((foldersByPath) => foldersByPath.get(relativeIfInside(root, folder)) ?? []);
    const versions = findInBranches(id);
    const folders = [...versions, ...findInBranches(root)];
    const skip = versions[0]?.coverage.skip;
    return folders.length > 0 ? { deep: folders.some(({ coverage }) => coverage.deep), skip } : undefined;
  };
}
