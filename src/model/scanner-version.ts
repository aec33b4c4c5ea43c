/**
 * The version of what is watched and how it is hashed. Raise it when either changes after a release, so that what an
 * older scanner accepted goes through the upgrade rule. docs/baseline.md describes that rule.
 */
export const SCANNER_VERSION = 3;
