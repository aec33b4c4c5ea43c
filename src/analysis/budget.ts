// How much work following one hook may take. Each hook has a share of its own, which no other can use up, and may
// draw on a reserve: what the scope was given to start with, and what earlier hooks left over.
import { MAX_FOLLOWED_FILES } from "../machine/machine.ts";
import { FIRST_RULES, type Rules } from "../model/rules.ts";

const STEPS_PER_HOOK = 3_000_000;
const STEPS_TO_SHARE = 15_000_000;
const LEAST_SHARE = 1000;

export interface Budget {
  steps: number;
  /** Scripts that no earlier hook has loaded. */
  files: number;
}

/** Calls `follow` with a hook's budget, and takes back what it leaves. */
export type Budgeted = <T>(follow: (budget: Budget) => T) => T;

export function budgetsFor(hooks: number, rules: Rules): Budgeted {
  if (rules === FIRST_RULES) {
    const forAll = { steps: STEPS_PER_HOOK, files: MAX_FOLLOWED_FILES };
    return (follow) => follow(forAll);
  }
  const share = Math.max(LEAST_SHARE, Math.floor(STEPS_TO_SHARE / Math.max(hooks, 1)));
  let reserve = STEPS_PER_HOOK;
  return (follow) => {
    const steps = Math.min(STEPS_PER_HOOK, share + reserve);
    const budget = { steps, files: MAX_FOLLOWED_FILES };
    const result = follow(budget);
    reserve += share - steps + Math.max(0, budget.steps);
    return result;
  };
}
