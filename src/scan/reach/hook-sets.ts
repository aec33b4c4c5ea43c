// The sets of hooks that reach scripts. Scripts that the same hooks reach share one set, so that their cost is the
// sum of hooks and scripts, and not the product.
import { memo } from "../../memo.ts";
import type { HookRef } from "../../model/entry.ts";
import { compareEntries } from "../entries/order.ts";
import type { FindingWithEntry } from "../entries/to-entry.ts";

// A report spells every pair out. Past these counts in one scope, a script names only its first few hooks.
const MOST_MERGED = 50_000_000;
const MOST_NAMED = 5_000_000;
const FEW = 20;

export interface Reachers {
  /** The earliest first. */
  hooks: FindingWithEntry[];
  /** There are more. */
  isCut?: boolean;
}

/** Gives a function that merges sets, for one scope. */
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

/** Gives a function that lists a set as entries hold it, for one scope. */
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
