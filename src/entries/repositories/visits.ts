// The checkouts that a run has read, and the states that their repositories have.
import { type Checkout, checkoutAt } from "../../machine/git/checkout.ts";
import type { Machine } from "../../machine/machine.ts";
import { isAbsolute, within } from "../../machine/paths.ts";
import { type WorkTree, workTreesOn } from "../../machine/work-tree.ts";
import { memo } from "../../memo.ts";
import type { Repository, State, StateFolder } from "../../model/remembered.ts";
import type { Coverage, ScopeSnapshot, Snapshot } from "../../model/snapshot.ts";

/** The folders that were read in one checkout. It goes on naming the branch that they were read on. */
export interface Visit {
  machine: Machine;
  tree: WorkTree;
  checkout: Checkout;
  scopes: ScopeSnapshot[];
}

export function visitsOf(machine: Machine, { scopes }: Snapshot): Visit[] {
  const workTreeOf = workTreesOn(machine);
  const byTree = new Map<WorkTree, ScopeSnapshot[]>();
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
export function statesFor(repositories: readonly Repository[], checkout: Checkout): State[] | undefined {
  const states = repositories.find(({ id }) => id === checkout.repository)?.states;
  const isOwn = ({ branch }: State): number => Number(branch === checkout.branch());
  return states
    ?.filter(({ branch }) => checkout.has(branch))
    .reverse()
    .sort((a, b) => isOwn(b) - isOwn(a));
}

/** The one that is at the same place in its checkout as the folder `id` is under `root`. */
export function sameFolder(folders: readonly StateFolder[], root: string, id: string): StateFolder | undefined {
  return folders.find((folder) => within(folder.root, folder.scope.id) === within(root, id));
}

/** Gives what a folder has from its repository: it is deep if any branch is, there or at the root, and skips as its branch does. */
export function choicesIn(
  machine: Machine,
  repositories: readonly Repository[],
): (id: string) => Pick<Coverage, "deep" | "skip"> | undefined {
  const workTreeOf = workTreesOn(machine);
  return (id) => {
    const root = isAbsolute(id) ? workTreeOf(id)?.root : undefined;
    const checkout = root === undefined ? undefined : checkoutAt(machine, root);
    if (!checkout) return undefined;
    const folders = (statesFor(repositories, checkout) ?? []).flatMap((state) =>
      [id, checkout.root].flatMap((place) => sameFolder(state.folders, checkout.root, place) ?? []),
    );
    const skip = sameFolder(folders, checkout.root, id)?.coverage.skip;
    return folders.length > 0 ? { deep: folders.some(({ coverage }) => coverage.deep), skip } : undefined;
  };
}
