/**
 * The version of what is watched and how it is hashed. Raise it when either changes after a release, so that what an
 * older scanner accepted goes through the upgrade rule. docs/baseline.md describes that rule.
 */
export const SCANNER_VERSION = 3;

/** Whether an older scanner made an entry, or a scope's coverage. */
export function isOlder({ scanner }: { scanner: number }): boolean {
  return scanner < SCANNER_VERSION;
}
