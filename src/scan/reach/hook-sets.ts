// Tracks the set of hooks that reach each script. Scripts that the same hooks reach share one set, so the cost grows
// with hooks plus scripts, not with hooks times scripts.
import { memo } from "../../memo.ts";
import type { HookRef } from "../../model/entry.ts";
import { compareEntries } from "../entries/order.ts";
import type { FindingWithEntry } from "../entries/to-entry.ts";

// A report lists every pair of a hook and a script. Past these counts in one scope, a script lists only its first
// hooks.
const MOST_MERGED = 50_000_000;
const MOST_NAMED = 5_000_000;
const FEW = 20;

export interface Reachers {
  /** Sorted like entries, so the hook that runs earliest is first. */
  hooks: FindingWithEntry[];
  /** More hooks reach the script than are listed. */
  isCut?: boolean;
}

/** Returns a function that merges hook sets and reuses its earlier results. Create one for each scope. */
export function merger(): (sets: Reachers[]) => Reachers {
  const numbers = new Map<Reachers, number>();
  const merged = new Map<string, Reachers>();
  let left = MOST_MERGED;
  const merge = (sets: Reachers[]): Reachers => {
    for (const { hooks } of sets) left -= hooks.length;
    const most = left < 0 ? FEW : Number.POSITIVE_INFINITY;
    const all = new Set(sets.flatMap(({ hooks }) => hooks.slice(0, most)));
    const isCut = all.size > most || sets.some((set) => set.isCut || set.hooks.length > most);
    const whole = isCut ? undefined : sets.find(({ hooks }) => hooks.length === all.size);
    return whole ?? { hooks: [...all].sort((a, b) => compareEntries(a.entry, b.entry)).slice(0, most), isCut };
  };
  return (sets) => {
    if (sets[0] && sets.length === 1) return sets[0];
    const key = sets.map((set) => memo(numbers, set, () => numbers.size)).join();
    return memo(merged, key, () => merge(sets));
  };
}

/** Returns a function that converts a hook set to an entry's `reachedBy`. Create one for each scope. */
export function lister(): (set: Reachers) => { reachedBy: readonly HookRef[]; isCut: boolean } {
  const reachers = new Map<string, HookRef>();
  const lists = new Map<Reachers, HookRef[]>();
  const reacherOf = ({ entry: { id, event, source } }: FindingWithEntry): HookRef =>
    memo(reachers, id, () => ({ id, event, source }));
  let left = MOST_NAMED;
  return (set) => {
    left -= set.hooks.length;
    if (left < 0 && set.hooks.length > FEW)
      return { reachedBy: [...new Set(set.hooks.slice(0, FEW).map(reacherOf))], isCut: true };
    return { reachedBy: memo(lists, set, () => [...new Set(set.hooks.map(reacherOf))]), isCut: set.isCut === true };
  };
}
