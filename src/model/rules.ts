/** The number of a set of rules for what is watched and how it is hashed. docs/baseline.md says when it is raised. */
export type Rules = number;

export const FIRST_RULES: Rules = 1;
export const SECOND_RULES: Rules = 2;

/** Today's. */
export const RULES: Rules = SECOND_RULES;
