// How much work following one hook may take. Every hook has the same budget, and only a crowd of costly ones can lower
// it, so that they cannot make a scan endless. Each pays from a share of its own, which no other can use up, and then
// from a reserve: five whole budgets, and the shares that earlier hooks left over.
import { MAX_FOLLOWED_FILES } from "../machine/machine.ts";

const STEPS_PER_HOOK = 3_000_000;
const STEPS_TO_SHARE = 6_000_000;
const RESERVE = 5 * STEPS_PER_HOOK;
const LEAST_SHARE = 1000;

export interface Budget {
  steps: number;
  /** Scripts that no earlier hook has loaded. */
  files: number;
}

/** Calls `follow` with a hook's budget, and takes back what it leaves. */
export type Budgeted = <T>(follow: (budget: Budget) => T) => T;

export function budgetsFor(hooks: number): Budgeted {
  const share = Math.max(LEAST_SHARE, Math.floor(STEPS_TO_SHARE / Math.max(hooks, 1)));
  let reserve = RESERVE;
  return (follow) => {
    const steps = Math.min(STEPS_PER_HOOK, share + reserve);
    const budget = { steps, files: MAX_FOLLOWED_FILES };
    const result = follow(budget);
    reserve += share - steps + Math.max(0, budget.steps);
    return result;
  };
}
