// Looks up the options that the baseline stores for a scope: its depth, and the scripts that it skips.

import { createBranchOptionsLookup } from "../../compare/branches/checkouts.ts";
import type { LocalMachine } from "../../machine/local-machine.ts";
import { ancestors } from "../../machine/paths.ts";
import type { Baseline } from "../../model/baseline.ts";
import { indexScopesById } from "../../scan/scopes.ts";

export interface StoredOptions {
  deep: boolean;
  /** No depth is stored for this scope, so `deep` is the user scope's. */
  inheritsUserDepth: boolean;
  skip: readonly string[];
}

/**
 * Returns a function from a scope's id to its options. A scope that is not in the baseline inherits them from its
 * repository. Failing that, it has the depth of the nearest search root above it, or else that of the user scope.
 * `namedRoots` are this run's search roots, and `recoveredDepths` stand in for a corrupt baseline.
 */
export function createStoredOptionsLookup(
  machine: LocalMachine,
  baseline: Baseline | undefined,
  namedRoots: readonly string[] = [],
  recoveredDepths?: Map<string, boolean>,
): (id: string) => StoredOptions {
  const stored = indexScopesById(baseline);
  const getRepositoryOptions = baseline?.repositories.length
    ? createBranchOptionsLookup(machine, baseline.repositories)
    : undefined;
  const roots = new Set([...namedRoots, ...(baseline?.roots ?? [])]);
  const getDepth = (id: string): boolean | undefined => stored.get(id)?.coverage.deep ?? recoveredDepths?.get(id);
  const getRootDepth = (id: string): boolean | undefined => {
    const root = ancestors(id).find((folder) => roots.has(folder) && stored.has(folder));
    return root === undefined ? root : getDepth(root);
  };
  return (id) => {
    const deep = getDepth(id) ?? getRepositoryOptions?.(id)?.deep ?? getRootDepth(id);
    const skip = stored.get(id)?.coverage.skip ?? getRepositoryOptions?.(id)?.skip ?? [];
    return { deep: deep ?? getDepth("user") ?? false, inheritsUserDepth: deep === undefined, skip };
  };
}
