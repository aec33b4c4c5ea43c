/**
 * The version of what is watched and how it is hashed. Raise it when either changes after a release, so that entries
 * which an older scanner accepted are compared by the upgrade rule in docs/internals.md.
 */
export const SCANNER_VERSION = 3;
