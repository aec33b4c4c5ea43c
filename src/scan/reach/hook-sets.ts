// Tracks the set of hooks that reach each script. Scripts that the same hooks reach share one set, so the cost grows
// with hooks plus scripts, not with hooks times scripts.
import { memo } from "../../memo.ts";
import type { HookRef } from "../../model/entry.ts";
import { compareEntries } from "../entries/order.ts";
import type { FindingWithEntry } from "../entries/to-entry.ts";

// A report lists every pair of a hook and a script. Past these counts in a scope, scripts list only a few hooks.
const MAX_MERGED_HOOKS = 50_000_000;
const MAX_LISTED_PAIRS = 5_000_000;
const TRUNCATED_SET_SIZE = 20;

export interface HookSet {
  /** Sorted like entries, so the hook that runs earliest is first. */
  hooks: FindingWithEntry[];
  /** More hooks reach the script than are listed. */
  isTruncated?: boolean;
}

/** Returns a function that merges hook sets and reuses its earlier results. Create one for each scope. */
export function createHookSetMerger(): (sets: HookSet[]) => HookSet {
  const setIds = new Map<HookSet, number>();
  const merged = new Map<string, HookSet>();
  let remaining = MAX_MERGED_HOOKS;
  const merge = (sets: HookSet[]): HookSet => {
    for (const { hooks } of sets) remaining -= hooks.length;
    const maxHooks = remaining < 0 ? TRUNCATED_SET_SIZE : Number.POSITIVE_INFINITY;
    const union = new Set(sets.flatMap(({ hooks }) => hooks.slice(0, maxHooks)));
    const isTruncated = union.size > maxHooks || sets.some((set) => set.isTruncated || set.hooks.length > maxHooks);
    const superset = isTruncated ? undefined : sets.find(({ hooks }) => hooks.length === union.size);
    return (
      superset ?? { hooks: [...union].sort((a, b) => compareEntries(a.entry, b.entry)).slice(0, maxHooks), isTruncated }
    );
  };
  return (sets) => {
    if (sets[0] && sets.length === 1) return sets[0];
    const key = sets.map((set) => memo(setIds, set, () => setIds.size)).join();
    return memo(merged, key, () => merge(sets));
  };
}

/** Returns a function that converts a hook set to an entry's `reachedBy`. Create one for each scope. */
export function createHookSetLister(): (set: HookSet) => { reachedBy: readonly HookRef[]; isTruncated: boolean } {
  const refsById = new Map<string, HookRef>();
  const lists = new Map<HookSet, HookRef[]>();
  const toHookRef = ({ entry: { id, event, source } }: FindingWithEntry): HookRef =>
    memo(refsById, id, () => ({ id, event, source }));
  let remaining = MAX_LISTED_PAIRS;
  return (set) => {
    remaining -= set.hooks.length;
    if (remaining < 0 && set.hooks.length > TRUNCATED_SET_SIZE)
      return { reachedBy: [...new Set(set.hooks.slice(0, TRUNCATED_SET_SIZE).map(toHookRef))], isTruncated: true };
    return {
      reachedBy: memo(lists, set, () => [...new Set(set.hooks.map(toHookRef))]),
      isTruncated: set.isTruncated === true,
    };
  };
}
