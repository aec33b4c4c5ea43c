// The result of comparing two snapshots.
import type { Entry, ScannedEntry, StoredEntry } from "./entry.ts";
import type { Evidence } from "./evidence.ts";
import type { Assessment } from "./risk.ts";
import type { Safe } from "./safe.ts";
import type { ScannedScope } from "./snapshot.ts";

/** One entry that was added, removed or changed. */
export interface Change {
  change: "ADDED" | "REMOVED" | "CHANGED";
  /** The entry to show: `now`, or `old` for REMOVED. */
  entry: Entry;
  /** The entry in the later snapshot. Absent for REMOVED. */
  now?: ScannedEntry;
  /** The earlier entry, from the baseline or (in `diff` and `log`) an earlier revision. Absent for ADDED. */
  old?: StoredEntry;
  /** For CHANGED: the names of the fields that differ, such as `command` or `matcher`. */
  differs?: Safe[];
  /** For ADDED: another folder in which an identical entry has been accepted. This is only a hint for the user. */
  acceptedIn?: Safe;
  /** For ADDED or CHANGED: an older scanner accepted the scope, so the upgrade may have caused the change. */
  newlyWatched?: true;
  /** For REMOVED: an older scanner accepted the entry, and the current one may simply no longer watch it. */
  noLongerWatched?: true;
  /** In `log`: the merge commit itself made this change. None of its parents has the result. */
  byMerge?: true;
  /** For CHANGED: the environment variables and headers that differ. Absent if the old entry did not store them. */
  envAndHeaders?: Record<"added" | "removed" | "changed", Safe[]>;
  /** For a CHANGED watched folder: the files that differ. */
  files?: Change["envAndHeaders"];
  /** For CHANGED: a script has moved from `old.source`, and its contents are the same. */
  isMoved?: true;
  /** The change's risk and its new signals. They are added once the changes to report are known. */
  assessment?: Assessment;
  /** Further detail for the user, such as a patch. It is added just before the change is printed. */
  evidence?: Evidence;
}

/** The result of comparing one scope with its earlier version. */
export interface ScopeDiff {
  /** The scope in the later snapshot. */
  after: ScannedScope;
  /** The differences to report. */
  changes: Change[];
  /** The entries that count as unchanged, each with its earlier version. */
  unchanged: [old: StoredEntry, now: ScannedEntry][];
  /** New entries that only restrict a tool (`quietWhen` is "added"). They are not reported. */
  addedRestrictions: ScannedEntry[];
  /** Earlier entries that are missing but not reported, because the scan could not have seen them. */
  suppressedRemovals: StoredEntry[];
}

/**
 * What can happen to a change during `watch`, in the order in which one rescan reports it. The change was undone, was
 * accepted, is no longer watched (after `--skip`, for example), or is new.
 */
export const WATCH_EVENT_KINDS = ["gone", "accepted", "unwatched", "appeared"] as const;

/** Something that `watch` saw happen to a change. */
export interface WatchEvent {
  /** The time of the rescan that noticed the event. */
  at: Safe;
  /** What happened to the change. JSON output calls this field `state`. */
  kind: (typeof WATCH_EVENT_KINDS)[number];
  change: Change;
  /** The change was already pending when `watch` started. */
  atStart?: true;
}
