// The options that `diff` and `log` share.

export interface RevisionOptions {
  /** Any folder in the repository, as typed. */
  folder: string;
  /** The revisions or the range, in git's syntax. */
  revisions: string[];
  /** Overrides the depth that the baseline stores for the folder. */
  deep?: boolean;
  /** Glob patterns of scripts to leave out, as typed. */
  skip: readonly string[];
}
