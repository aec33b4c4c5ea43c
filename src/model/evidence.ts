// The details that are shown with a change to help the user decide on it. They are never stored.
import type { Safe } from "./safe.ts";

export interface Evidence {
  /** `"name": value` for each field that differs and that the entry's line does not show. */
  values?: Safe[];
  /** If the line is truncated: excerpts around the differences in the part that it leaves out. */
  windows?: Window[];
  /** The excerpts show every difference. */
  isComplete?: boolean;
  /** The number of the first line that differs in the entry's file. */
  firstLine?: number;
  /** The full command, if the line is truncated and a patch was requested. */
  fullLine?: Safe;
  /** A diff of the old text against the new. */
  patch?: Patch;
  /** For a script or a watched folder: how many lines the change adds and removes. Absent if that is unknown. */
  lineCounts?: { added: number; removed: number };
  /**
   * For an edit of a few lines to a script: those lines, each starting with `+` or `-`, and no context. If the old text
   * is unknown, a line that starts with `~` counts the removed ones.
   */
  smallEdit?: Safe[];
  /** The commits or the plugin update that made the change. */
  history?: History;
  /** The script has changed again since the scan, so the change no longer describes it. */
  isStale?: boolean;
}

/** An excerpt of a long command around one difference. */
export interface Window {
  /** The excerpt from the new command. */
  now: Safe;
  /** The matching excerpt from the old command. Absent if the old text is not available. */
  was?: Safe;
}

export interface Patch {
  /** A unified diff without file headers. A line that starts with `~` describes what is omitted at that point. */
  lines: Safe[];
  /** Sentences about the patch, such as why a part of it cannot be shown. */
  notes: Safe[];
  /** Changed text is left out, which a patch of the extent "whole" would show. */
  isCut?: true;
}

export interface Commit {
  /** The abbreviated commit hash. */
  hash: string;
  author: Safe;
  date: Safe;
  subject: Safe;
}

/** Where a change came from. */
export interface History {
  /** The commits that made the change, newest first. */
  commits: Commit[];
  /** The number of further commits that are not listed. */
  moreCommits: number;
  /** The file's current contents are not committed. */
  isUncommitted: boolean;
  /** The commit that contains the accepted text, if that commit is not on the current branch. */
  acceptedCommit?: string;
  /** For a plugin: its old and new version. `from` is absent if the plugin is new or its old version is unknown. */
  versions?: { from?: Safe; to: Safe };
}
