// The results of the `find` and `log` commands.
import type { Change } from "./change.ts";
import type { ScannedEntry } from "./entry.ts";
import type { Commit } from "./evidence.ts";
import type { Safe } from "./safe.ts";

/** An entry that contains the text that was searched for. */
export interface SearchHit {
  entry: ScannedEntry;
  /** Where the text was found, if the entry's printed lines do not show it. */
  notes: Safe[];
  /** For a match in a git revision: the repository, and the branches and tags that have the entry. */
  repository?: Safe;
  branches?: Safe[];
  tags?: Safe[];
}

/** A commit that `log` lists, with the changes that it made. */
export interface LoggedCommit extends Commit {
  /** The full commit hash. */
  id: string;
  /** The committer date, while `date` is the author date. Whoever makes a commit can set both freely. */
  committerDate: Safe;
  isMerge: boolean;
  /** The changes from the commit's first parent. */
  changes: Change[];
}
