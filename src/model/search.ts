// What `find` and `log` give.
import type { Change } from "./change.ts";
import type { ScannedEntry } from "./entry.ts";
import type { Commit } from "./evidence.ts";
import type { Safe } from "./safe.ts";

/** An entry that has the text. */
export interface Hit {
  entry: ScannedEntry;
  /** Where the text is, when the entry's lines do not show that. */
  notes: Safe[];
  /** For one that is on branches or tags. */
  repository?: Safe;
  branches?: Safe[];
  tags?: Safe[];
}

export interface LoggedCommit extends Commit {
  id: string;
  /** The committer's date. `date` is the author's, and whoever makes a commit chooses both. */
  committed: Safe;
  isMerge: boolean;
  /** Against its first parent. */
  changes: Change[];
}
