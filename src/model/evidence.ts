// What a change is shown with, so that it can be decided on. None of it is ever stored.
import type { Safe } from "./safe.ts";

export interface Evidence {
  /** `"name": value` for each field that differs and is not in the line. */
  values?: Safe[];
  /** For a line that is cut: the places past the cut where it differs. */
  windows?: Window[];
  /** The windows leave out nothing that differs. */
  isComplete?: boolean;
  /** The first line of its file that differs. */
  firstLine?: number;
  /** All of a line that is cut. */
  whole?: Safe;
  patch?: Patch;
  history?: History;
  /** The script is no longer the one that was read. */
  isStale?: boolean;
}

export interface Window {
  now: Safe;
  /** Absent when the old text is not to be had. */
  was?: Safe;
}

export interface Patch {
  /** A unified diff without the names of the files. A line that starts with `~` says what is left out there. */
  lines: Safe[];
  notes: Safe[];
}

export interface Commit {
  hash: string;
  author: Safe;
  date: Safe;
  subject: Safe;
}

/** Where a change came from. */
export interface History {
  /** The newest first. */
  commits: Commit[];
  /** How many more there are. */
  more: number;
  /** The file as it is now is in no commit. */
  isUncommitted: boolean;
  /** The commit that has the accepted text, when that is not on this branch. */
  acceptedAt?: string;
  /** For a plugin. `from` is absent when it is new, or its old version is not known. */
  versions?: { from?: Safe; to: Safe };
}
