import type { Safe } from "../../model/safe.ts";
import type { Scope, Skip } from "../../model/snapshot.ts";
import type { FindingWithEntry } from "./to-entry.ts";

/** What has been found in one scope, while a scan is still running. */
export interface ScopeScan {
  scope: Scope;
  deep: boolean;
  skips: Skip[];
  found: FindingWithEntry[];
  /** The parent folders and subfolders that another scope covers, named as in `Entry.nearbyFolder`. */
  foldersOwnedElsewhere: Safe[];
  /** The sources of the scripts that this scope reaches and another scope owns. */
  scriptsOwnedElsewhere?: Safe[];
}
