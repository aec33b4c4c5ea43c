// Tells a scanned entry from a stored one.

import type { Entry, ScannedEntry } from "../../model/entry.ts";

/**
 * Returns the entry if it comes from a scan. Use this for the old side of a change, which is a stored entry in `check`
 * and a scanned one in `diff` and `log`.
 */
export function asScanned(entry: Entry): ScannedEntry | undefined {
  return "isScanned" in entry ? (entry as ScannedEntry) : undefined;
}
