// The checkouts that a run has read, and the states that their repositories have.
import { type Checkout, checkoutAt } from "../../machine/git/checkout.ts";
import type { Machine } from "../../machine/machine.ts";
import { isAbsolute, relativeIfInside } from "../../machine/paths.ts";
import { type WorkTree, workTreesOn } from "../../machine/work-tree.ts";
import { memo } from "../../memo.ts";
import type { BranchBaseline, BranchFolder, Repository } from "../../model/baseline.ts";
import type { Coverage, ScannedScope, ScannedSnapshot } from "../../model/snapshot.ts";

/** The folders that were read in one checkout. It goes on naming the branch that they were read on. */
export interface ScannedCheckout {
  machine: Machine;
  tree: WorkTree;
  checkout: Checkout;
  scopes: ScannedScope[];
}

export function visitsOf(machine: Machine, { scopes }: ScannedSnapshot): ScannedCheckout[] {
  const workTreeOf = workTreesOn(machine);
  const byTree = new Map<WorkTree, ScannedScope[]>();
  for (const one of scopes) {
    const tree = one.scope.kind === "folder" ? workTreeOf(one.scope.id) : undefined;
    if (tree) memo(byTree, tree, () => []).push(one);
  }
  return [...byTree].flatMap(([tree, inTree]) => {
    const checkout = checkoutAt(machine, tree.root);
    return checkout ? [{ machine, tree, checkout, scopes: inTree }] : [];
  });
}

/** Those whose branch is still there: this branch's first, then the newest. Absent when the repository is not remembered. */
export function statesFor(repositories: readonly Repository[], checkout: Checkout): BranchBaseline[] | undefined {
  const states = repositories.find(({ id }) => id === checkout.repository)?.states;
  const isOwn = ({ branch }: BranchBaseline): number => Number(branch === checkout.branch());
  return states
    ?.filter(({ branch }) => checkout.has(branch))
    .reverse()
    .sort((a, b) => isOwn(b) - isOwn(a));
}

/** By each folder's path in the checkout that it was accepted in. */
export function byPlace(folders: readonly BranchFolder[]): Map<string | undefined, BranchFolder> {
  return new Map(folders.map((folder) => [relativeIfInside(folder.root, folder.scope.id), folder]));
}

/** Gives what a folder has from its repository: it is deep if any branch is, there or at the root, and skips as its branch does. */
export function choicesIn(
  machine: Machine,
  repositories: readonly Repository[],
): (id: string) => Pick<Coverage, "deep" | "skip"> | undefined {
  const workTreeOf = workTreesOn(machine);
  const known = new Map<string, ReturnType<typeof byPlace>[]>();
  const statesAt = (root: string) =>
    memo(known, root, () => {
      const checkout = checkoutAt(machine, root);
      return ((checkout && statesFor(repositories, checkout)) ?? []).map(({ folders }) => byPlace(folders));
    });
  return (id) => {
    const root = isAbsolute(id) ? workTreeOf(id)?.root : undefined;
    if (root === undefined) return undefined;
    const inStates = (folder: string): BranchFolder[] =>
      statesAt(root).flatMap((state) => state.get(relativeIfInside(root, folder)) ?? []);
    const own = inStates(id);
    const folders = [...own, ...inStates(root)];
    const skip = own[0]?.coverage.skip;
    return folders.length > 0 ? { deep: folders.some(({ coverage }) => coverage.deep), skip } : undefined;
  };
}
