// Applies `accept` and `forget` to the baseline's scopes and to its branch baselines.
import { dirname, join, relativeIfInside } from "../../machine/paths.ts";
import type { Baseline, BranchFolder } from "../../model/baseline.ts";
import type { StoredScope } from "../../model/snapshot.ts";
import { scopesById } from "../../scan/scopes.ts";
import { byPlace, type ScannedCheckout, statesFor } from "./checkouts.ts";
import { localAmong, withIgnored } from "./local.ts";
import { replacedAfter } from "./rollback.ts";

/**
 * Returns the baseline with the newly accepted scopes. Each also replaces its folder in the current branch's baseline.
 * `tracksBranches` is true for `--repo`, false for `--no-repo`, and undefined to leave each repository as it is.
 */
export function withAccepted(
  baseline: Baseline,
  visits: readonly ScannedCheckout[],
  accepted: StoredScope[],
  remembers: boolean | undefined,
): Baseline {
  const fresh = scopesById({ scopes: accepted });
  const scopes = new Map([...scopesById(baseline), ...fresh]);
  let { repositories } = baseline;
  for (const visit of visits) {
    const { checkout } = visit;
    const taken = visit.scopes.flatMap(({ scope }) => fresh.get(scope.id) ?? []);
    const states = statesFor(repositories, checkout) ?? (remembers ? [] : undefined);
    if (!states || taken.length === 0) continue;
    repositories = repositories.filter(({ id }) => id !== checkout.repository);
    if (remembers === false) continue;
    const folders = taken.map((one): BranchFolder => {
      const entries = withIgnored(visit, one.entries);
      const local = localAmong(visit, entries);
      scopes.set(one.scope.id, { ...one, entries, coverage: { ...one.coverage, isInStates: true } });
      return { ...one, root: checkout.root, entries: entries.filter((entry) => !local.has(entry)) };
    });
    const branch = checkout.branch();
    // Folders that were not scanned are copied from this branch's baseline or, on a new branch, from the newest one.
    const read = byPlace(folders);
    const unread = states[0]?.folders.filter(({ root, scope }) => !read.has(relativeIfInside(root, scope.id))) ?? [];
    const others = states.filter((state) => state.branch !== branch).reverse();
    const all = [...folders, ...unread];
    const replaced = replacedAfter(
      states.find((state) => state.branch === branch),
      all,
    );
    repositories = [
      ...repositories,
      { id: checkout.repository, states: [...others, { branch, folders: all, replaced }] },
    ];
  }
  return { ...baseline, scopes: [...scopes.values()], repositories };
}

/**
 * Returns the baseline without these scopes. They are removed from the branch baselines too, or their entries would
 * still count as accepted. Forgetting a main checkout removes all the branch baselines of its repository.
 */
export function withoutScopes(
  { scopes, repositories, roots, approvals }: Baseline,
  ids: ReadonlySet<string>,
): Baseline {
  const isKept = ({ scope }: StoredScope): boolean => !ids.has(scope.id);
  const gitFolders = new Set([...ids].map((id) => join(id, ".git")));
  const left = repositories.map(({ id, states }) => {
    const kept = states.map((state) => ({ ...state, folders: state.folders.filter(isKept) }));
    return { id, states: gitFolders.has(id) ? [] : kept.filter(({ folders }) => folders.length > 0) };
  });
  return {
    scopes: scopes.filter(isKept),
    repositories: left.filter(({ states }) => states.length > 0),
    roots: roots.filter((root) => !ids.has(root)),
    approvals: approvals?.filter(({ paths }) => !paths.some((path) => ids.has(dirname(path)))),
  };
}
