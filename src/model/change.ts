// What differs between two snapshots.
import type { Entry, ScannedEntry, StoredEntry } from "./entry.ts";
import type { Evidence } from "./evidence.ts";
import type { Safe } from "./safe.ts";
import type { ScannedScope } from "./snapshot.ts";

export interface Change {
  change: "ADDED" | "REMOVED" | "CHANGED";
  /** `now`, or `old` when it is removed. */
  entry: Entry;
  now?: ScannedEntry;
  /** From the baseline or, in `diff` and `log`, from the scan of an earlier revision. */
  old?: StoredEntry;
  /** For CHANGED: the names of what differs. */
  differs?: Safe[];
  /** For ADDED: another folder in which the very same entry is accepted. */
  acceptedIn?: Safe;
  /** For ADDED or CHANGED: an older scanner accepted the scope, and may not have watched this. */
  newlyWatched?: true;
  /** For REMOVED: an older scanner accepted it, and this one may no longer watch it. */
  noLongerWatched?: true;
  /** In a merge: what it gives is in none of the commits that were merged. */
  byMerge?: true;
  /** For CHANGED: the variables and headers that differ, where the old entry's are known. */
  members?: Record<"added" | "removed" | "changed", Safe[]>;
  /** For a CHANGED neighbourhood: the files that differ. */
  files?: Change["members"];
  evidence?: Evidence;
}

export interface ScopeDiff {
  after: ScannedScope;
  changes: Change[];
  same: [old: StoredEntry, now: ScannedEntry][];
  /** New entries that only restrict, and so are no change. */
  tightened: ScannedEntry[];
  /** Earlier entries that the later snapshot could not have seen. */
  unseen: StoredEntry[];
}

/** In the order in which one look tells them. */
export const WATCH_EVENT_KINDS = ["gone", "accepted", "unwatched", "appeared"] as const;

/** What `watch` saw happen to a change. */
export interface WatchEvent {
  at: Safe;
  state: (typeof WATCH_EVENT_KINDS)[number];
  change: Change;
  /** It was there when the watch began. */
  atStart?: true;
}
