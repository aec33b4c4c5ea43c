import type { Safe } from "../../model/safe.ts";
import type { Scope, SkipPattern } from "../../model/snapshot.ts";
import type { FindingWithEntry } from "./to-entry.ts";

/** One scope's findings and entries while the scan is still running, before they become part of a snapshot. */
export interface ScopeScan {
  scope: Scope;
  deep: boolean;
  skips: SkipPattern[];
  found: FindingWithEntry[];
  /** The parent folders and subfolders that another scope owns, named as in `Entry.nearbyFolder`. */
  foldersOwnedElsewhere: Safe[];
  /** The sources of the scripts that this scope reaches and another scope owns. */
  scriptsOwnedElsewhere?: Safe[];
}
