// What accepting and forgetting do to the baseline's scopes and to its repositories' states.
import { dirname, join, relativeIfInside } from "../../machine/paths.ts";
import type { Baseline, BranchFolder } from "../../model/baseline.ts";
import type { StoredScope } from "../../model/snapshot.ts";
import { scopesById } from "../../scan/scopes.ts";
import { byPlace, type ScannedCheckout, statesFor } from "./checkouts.ts";
import { localAmong, withIgnored } from "./local.ts";
import { replacedAfter } from "./rollback.ts";

/**
 * The baseline with the scopes that an accept has made, each of which also replaces its part of its branch's state.
 * `remembers` says whether to start or to stop remembering their repositories.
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
    // The folders that were not read stay as this branch had them or, on a new one, as they were last accepted.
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

/** What was accepted in a folder goes from the states too, or it would go on being quiet. A main checkout takes all of them along. */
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
